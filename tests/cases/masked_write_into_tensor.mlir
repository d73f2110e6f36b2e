func.func @main(%t: tensor<4xi32>, %lanes: vector<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %mask = vector.constant_mask [2] : vector<4xi1>
  %new = vector.transfer_write %lanes, %t[%c0], %mask : vector<4xi32>, tensor<4xi32>
  return %new, %t : tensor<4xi32>, tensor<4xi32>
}
