// pipeline: hlo-to-tf
// The sign that a shift fills with is in an hlo op's name, and in a tf op's type.
// CHECK: "tf.Cast"{{.*}} -> tensor<*xui8>
// CHECK: "tf.RightShift"{{.*}} -> tensor<*xui8>
// CHECK-NOT: chlo.
// run: [-128, 64]; [1] -> [64, 32]
func.func @f(%x: tensor<*xi8>, %y: tensor<*xi8>) -> tensor<*xi8> {
  %0 = chlo.broadcast_shift_right_logical %x, %y : (tensor<*xi8>, tensor<*xi8>) -> tensor<*xi8>
  return %0 : tensor<*xi8>
}
