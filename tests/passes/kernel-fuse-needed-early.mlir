// pipeline: tf-to-linalg, kernel-fuse
// The second op needs the whole of the first's result before it starts.
// CHECK-COUNT-2: linalg.generic
// run: [1, 2] -> [2, 4]
func.func @f(%x: tensor<2xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %0 = "tf.Neg"(%x) : (tensor<2xi32>) -> tensor<2xi32>
  %last = tensor.extract %0[%c1] : tensor<2xi32>
  %scalar = tensor.from_elements %last : tensor<i32>
  %1 = "tf.Mul"(%0, %scalar) : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
