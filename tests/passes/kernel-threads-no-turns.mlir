// pipeline: kernel-threads
// A loop that ends before it starts has no turns.
// CHECK: call @lowerdeck_parallel_for
// run: -3; [1, 2] -> [1, 2]
func.func @f(%n: index, %x: memref<2xindex>) -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    memref.store %i, %x[%i] : memref<2xindex>
  }
  return %x : memref<2xindex>
}
