// pipeline: note-function-types, convert-to-llvm, reconcile-unrealized-casts
// CHECK: llvm.func @second
// CHECK-SAME: lowerdeck.earlier_types = [(memref<?xi32>) -> i32]
// run: [4, 5, 6] -> 5
func.func @second(%x: memref<?xi32>) -> i32 {
  %one = arith.constant 1 : index
  %y = memref.load %x[%one] : memref<?xi32>
  return %y : i32
}
