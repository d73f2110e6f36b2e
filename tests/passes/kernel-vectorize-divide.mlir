// pipeline: kernel-vectorize{vector-bits=128 unroll=1}
// Integers divide as doubles, and exactly.
// CHECK: arith.divf %{{.*}} : vector<4xf64>
// run: [-2147483648, 2147483647, -7, 7]; [3, -1, 2, -7] -> [-715827882, -2147483647, -3, -1]
// run: [0, 49, -49, 2147483646]; [-5, 49, 7, 2147483647] -> [0, 1, -7, 0]
func.func @f(%x: memref<4xi32>, %y: memref<4xi32>) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %z = memref.alloc() : memref<4xi32>
  scf.for %i = %c0 to %c4 step %c1 {
    %dividend = memref.load %x[%i] : memref<4xi32>
    %divisor = memref.load %y[%i] : memref<4xi32>
    %quotient = arith.divsi %dividend, %divisor : i32
    memref.store %quotient, %z[%i] : memref<4xi32>
  } {kernel.independent}
  return %z : memref<4xi32>
}
