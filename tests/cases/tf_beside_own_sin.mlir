func.func @sin(%x: f64) -> f64 {
  %twice = arith.addf %x, %x : f64
  return %twice : f64
}

func.func @main(%x: tensor<2xf64>, %y: f64) -> (tensor<2xf64>, f64) {
  %s = "tf.Sin"(%x) : (tensor<2xf64>) -> tensor<2xf64>
  %own = call @sin(%y) : (f64) -> f64
  return %s, %own : tensor<2xf64>, f64
}
