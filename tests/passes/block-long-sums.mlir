// pipeline: block-long-sums
// CHECK: linalg.generic
// CHECK-COUNT-3: scf.for
// CHECK: arith.addf {{.*}} : f32
// run: ones; 0 -> 5000.0
func.func @f(%x: memref<5000xf16>, %sum: memref<f16>) -> memref<f16> {
  linalg.reduce { arith.addf } ins(%x : memref<5000xf16>) outs(%sum : memref<f16>) dimensions = [0]
  return %sum : memref<f16>
}
