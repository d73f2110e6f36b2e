// pipeline: kernel-threads
// CHECK-NOT: scf.parallel
// CHECK: %[[TILE:.*]] = constant @f_tile
// CHECK: call @lowerdeck_parallel_for(%[[TILE]],
// CHECK: func.func private @f_tile(%{{.*}}: !llvm.ptr, %{{.*}}: index)
// CHECK: memref.store
// run: 3; 2.5 -> [2.5, 2.5, 2.5]
func.func @f(%n: index, %value: f64) -> memref<?xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = memref.alloc(%n) : memref<?xf64>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    memref.store %value, %y[%i] : memref<?xf64>
  }
  return %y : memref<?xf64>
}
