// pipeline: tf-broadcast
// CHECK: cf.assert %{{.*}}, "incompatible shapes"
// CHECK: scf.if
// CHECK-NEXT: "tf.Mul"({{.*}}) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
// CHECK-NEXT: "tf.AddV2"({{.*}}) : (tensor<?xi32>, tensor<i32>) -> tensor<?xi32>
// CHECK: } else {
// CHECK: "tf.Mul"({{.*}}) : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
// CHECK-NEXT: "tf.AddV2"({{.*}}) : (tensor<?x?xi32>, tensor<i32>) -> tensor<?x?xi32>
// CHECK: tensor.reshape {{.*}} -> tensor<*xi32>
// run: [[1], [2]]; [10, 20]; 1 -> [[11, 21], [21, 41]]
func.func @f(%x: tensor<*xi32>, %y: tensor<*xi32>, %z: tensor<i32>) -> tensor<*xi32> {
  %0 = "tf.Mul"(%x, %y) : (tensor<*xi32>, tensor<*xi32>) -> tensor<*xi32>
  %1 = "tf.AddV2"(%0, %z) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi32>
  return %1 : tensor<*xi32>
}
