// pipeline: tf-to-linalg
// error: Run `tf-broadcast` first
func.func @f(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Abs"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
