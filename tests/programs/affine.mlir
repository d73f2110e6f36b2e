// prints: 30
// prints: 2
func.func @main() {
  %squares = memref.alloca() : memref<5xindex>
  affine.parallel (%i) = (0) to (5) {
    %square = arith.muli %i, %i : index
    affine.store %square, %squares[%i] : memref<5xindex>
  }
  %zero = arith.constant 0 : index
  %sum = affine.for %i = 0 to 5 iter_args(%so_far = %zero) -> index {
    %square = affine.load %squares[4 - %i] : memref<5xindex>
    %next = index.add %so_far, %square
    affine.yield %next : index
  }
  vector.print %sum : index
  %place:2 = affine.delinearize_index %sum into (5, 7) : index, index
  vector.print %place#1 : index
  return
}
