// pipeline: cpu-widen-halves
// CHECK: memref.alloc() {{.*}} : memref<f32>
// CHECK: arith.mulf {{.*}} : f32
// CHECK-NEXT: arith.addf {{.*}} : f32
// CHECK: arith.truncf
// CHECK: memref.dealloc
// In f16 the sum would stay at 2048.
// run: [2048, 1, 1]; [1, 1, 1] -> 2050.0
func.func @f(%x: memref<3xf16>, %y: memref<3xf16>) -> f16 {
  %sum = memref.alloca() : memref<f16>
  %zero = arith.constant 0.0 : f16
  memref.store %zero, %sum[] : memref<f16>
  linalg.dot {kernel.name = "dot"} ins(%x, %y : memref<3xf16>, memref<3xf16>) outs(%sum : memref<f16>)
  %result = memref.load %sum[] : memref<f16>
  return %result : f16
}
