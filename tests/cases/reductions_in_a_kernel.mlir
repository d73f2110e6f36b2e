func.func @main(%m: memref<2x3xi32>, %sums: memref<4xi32>) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %mask = vector.create_mask %c2, %i : vector<2x3xi1>
    %block = vector.mask %mask {
      vector.transfer_read %m[%c0, %c0], %zero : memref<2x3xi32>, vector<2x3xi32>
    } : vector<2x3xi1> -> vector<2x3xi32>
    %sum = vector.multi_reduction <add>, %block, %zero [0, 1] : vector<2x3xi32> to i32
    memref.store %sum, %sums[%i] : memref<4xi32>
  }
  return %sums : memref<4xi32>
}
