func.func @main(%x: tensor<2xi32>, %base: i32, %power: i32) -> (tensor<2xi32>, i32) {
  %p = "tf.Pow"(%x, %x) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %own = math.ipowi %base, %power : i32
  return %p, %own : tensor<2xi32>, i32
}
