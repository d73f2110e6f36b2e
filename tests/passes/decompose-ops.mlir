// pipeline: decompose-ops
// CHECK-NOT: linalg.softmax
// CHECK: math.exp
// CHECK-NOT: pack
// CHECK: linalg.transpose
// CHECK-NOT: transform
// run: [[5, 5], [0, -999]] -> [[0.5, 0.5], [1.0, 0.0]]; [[[0.5, 1.0], [0.5, 0.0]]]
func.func @f(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<1x2x2xf32>) {
  %matrix = tensor.empty() : tensor<2x2xf32>
  %soft = linalg.softmax dimension(1) ins(%x : tensor<2x2xf32>) outs(%matrix : tensor<2x2xf32>)
      -> tensor<2x2xf32>
  %tiles = tensor.empty() : tensor<1x2x2xf32>
  %packed = linalg.pack %soft inner_dims_pos = [0] inner_tiles = [2] into %tiles
      : tensor<2x2xf32> -> tensor<1x2x2xf32>
  %back = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [2] into %matrix
      : tensor<1x2x2xf32> -> tensor<2x2xf32>
  return %back, %packed : tensor<2x2xf32>, tensor<1x2x2xf32>
}
