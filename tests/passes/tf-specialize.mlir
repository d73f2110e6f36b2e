// pipeline: tf-specialize{shapes=[2x3],[3]}, tf-broadcast, canonicalize
// The shapes differ for certain, so only the broadcasting path is left, and nothing is checked.
// CHECK: func.func @f(%{{.*}}: tensor<2x3xf32>, %{{.*}}: tensor<3xf32>)
// CHECK-NOT: cf.assert
// CHECK-NOT: scf.if
// CHECK: "tf.Sub"
// CHECK-NOT: "tf.Sub"
// run: [[1, 2, 3], [4, 5, 6]]; [1, 1, 2] -> [[0.0, 1.0, 1.0], [3.0, 4.0, 4.0]]
func.func @f(%x: tensor<*xf32>, %y: tensor<*xf32>) -> tensor<*xf32> attributes {tf_entry} {
  %0 = "tf.Sub"(%x, %y) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}
