// pipeline: sparse-pass-dense
// CHECK: func.func @f(%{{.*}}: tensor<2x2xf32>) -> tensor<2x2xf32>
// CHECK: sparse_tensor.convert
// run: [[0, 1], [2, 0]] -> [[0.0, 1.0], [2.0, 0.0]]
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @f(%x: tensor<2x2xf32, #csr>) -> tensor<2x2xf32, #csr> {
  return %x : tensor<2x2xf32, #csr>
}
