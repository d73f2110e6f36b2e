func.func @main(%x: tensor<?xi32>, %sizes: tensor<2xi32>) -> tensor<?x?xi32> {
  %matrix = tensor.reshape %x(%sizes) : (tensor<?xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  return %matrix : tensor<?x?xi32>
}
