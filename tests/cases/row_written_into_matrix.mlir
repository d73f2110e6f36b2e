func.func @main(%t: tensor<2x3xi32>, %row: vector<3xi32>) -> (tensor<2x3xi32>, tensor<2x3xi32>) {
  %c0 = arith.constant 0 : index
  %new = vector.transfer_write %row, %t[%c0, %c0] : vector<3xi32>, tensor<2x3xi32>
  return %new, %t : tensor<2x3xi32>, tensor<2x3xi32>
}
