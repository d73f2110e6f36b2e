// pipeline: tf-to-linalg
// Halves compute in f32, and a scalar constant is no tensor.
// CHECK: %[[HALF:.*]] = arith.constant 5.000000e-01 : f16
// CHECK: linalg.generic {{.*}} ins(%{{[a-z0-9]*}} : tensor<2xf16>)
// CHECK: arith.extf %[[HALF]]
// CHECK: arith.mulf {{.*}} : f32
// CHECK: arith.truncf
// CHECK: linalg.generic
// CHECK: arith.fptoui
// CHECK-NOT: tf.
// run: [-3, 7] -> [0, 3]
func.func @f(%x: tensor<2xf16>) -> tensor<2xui8> {
  %half = "tf.Const"() {value = dense<0.5> : tensor<f16>} : () -> tensor<f16>
  %0 = "tf.Mul"(%x, %half) : (tensor<2xf16>, tensor<f16>) -> tensor<2xf16>
  %1 = "tf.Cast"(%0) : (tensor<2xf16>) -> tensor<2xui8>
  return %1 : tensor<2xui8>
}
