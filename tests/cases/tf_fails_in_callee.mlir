func.func private @divide(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32>
    attributes {no_inline} {
  %q = "tf.Div"(%x, %y) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %q : tensor<?xi32>
}

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %q = call @divide(%x, %y) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  %first = tensor.extract %q[%c0] : tensor<?xi32>
  return %first : i32
}
