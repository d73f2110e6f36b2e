func.func @sigmoid_f32(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf_entry} {
  %s = "tf.Sigmoid"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %s : tensor<2xf32>
}
