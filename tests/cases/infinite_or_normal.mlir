func.func @main(%x: tensor<6xf32>, %h: vector<2xf16>)
    -> (tensor<6xi1>, tensor<6xi1>, vector<2xi8>) {
  %infinite = math.isinf %x : tensor<6xf32>
  %normal = math.isnormal %x : tensor<6xf32>
  %half = math.isnormal %h : vector<2xf16>
  %bytes = arith.extui %half : vector<2xi1> to vector<2xi8>
  return %infinite, %normal, %bytes : tensor<6xi1>, tensor<6xi1>, vector<2xi8>
}
