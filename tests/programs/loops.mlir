// prints: 6
// prints: 8
// prints: 3
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %small = memref.alloc() : memref<4xindex>
  scf.forall (%i) in (4) {
    memref.store %i, %small[%i] : memref<4xindex>
  }
  %sum = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%c0) -> index {
    %element = memref.load %small[%i] : memref<4xindex>
    scf.reduce(%element : index) {
    ^bb0(%x: index, %y: index):
      %both = arith.addi %x, %y : index
      scf.reduce.return %both : index
    }
  }
  vector.print %sum : index
  %power = scf.while (%n = %c1) : (index) -> index {
    %below = arith.cmpi ult, %n, %sum : index
    scf.condition(%below) %n : index
  } do {
  ^bb0(%n: index):
    %twice = arith.addi %n, %n : index
    scf.yield %twice : index
  }
  vector.print %power : index
  %large = memref.realloc %small : memref<4xindex> to memref<6xindex>
  %matrix = memref.expand_shape %large [[0, 1]] output_shape [3, 2]
      : memref<6xindex> into memref<3x2xindex>
  %last = memref.load %matrix[%c1, %c1] : memref<3x2xindex>
  cf.br ^done(%last : index)
^done(%result: index):
  vector.print %result : index
  memref.dealloc %large : memref<6xindex>
  return
}
