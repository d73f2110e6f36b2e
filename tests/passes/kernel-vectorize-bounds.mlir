// pipeline: kernel-vectorize{vector-bits=128 unroll=2}
// A loop by twos stays as it is, and one that ends before it starts still has no turns.
// CHECK: scf.for
// CHECK-NEXT: memref.store
// CHECK: vector.store
// run: 5; 2; [9, 9, 9, 9, 9, 9] -> [0, 9, 2, 9, 4, 9]
func.func @f(%from: index, %to: index, %x: memref<6xindex>) -> memref<6xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %from step %c2 {
    memref.store %i, %x[%i] : memref<6xindex>
  } {kernel.independent}
  scf.for %i = %from to %to step %c1 {
    memref.store %i, %x[%i] : memref<6xindex>
  } {kernel.independent}
  return %x : memref<6xindex>
}
