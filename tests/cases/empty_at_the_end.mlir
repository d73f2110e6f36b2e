func.func @main(%a: tensor<2xi32>, %none: tensor<0xi32>, %b: tensor<?xi32>)
    -> (tensor<2xi32>, tensor<2xi32>) {
  %nine = arith.constant 9 : i32
  %joined = tensor.concat dim(0) %a, %none : (tensor<2xi32>, tensor<0xi32>) -> tensor<2xi32>
  %padded = tensor.pad %b low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<?xi32> to tensor<2xi32>
  return %joined, %padded : tensor<2xi32>, tensor<2xi32>
}
