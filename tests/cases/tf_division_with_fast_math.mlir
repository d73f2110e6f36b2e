func.func @main(%x: tensor<?xi16>, %y: tensor<?xi16>) -> tensor<?xi16> {
  %q = "tf.Div"(%x, %y) : (tensor<?xi16>, tensor<?xi16>) -> tensor<?xi16>
  return %q : tensor<?xi16>
}
