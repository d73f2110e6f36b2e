// pipeline: tf-to-linalg, kernel-fuse
// A result that is used twice is fused too, and two results share the loop.
// CHECK-COUNT-2: tensor.empty
// CHECK-NOT: tensor.empty
// CHECK: linalg.generic
// CHECK: arith.negf
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: math.absf
// CHECK-NOT: linalg.generic
// run: [1, -2] -> [1.0, 4.0]; [1.0, 2.0]
func.func @f(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = "tf.Neg"(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %1 = "tf.Mul"(%0, %0) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %2 = "tf.Abs"(%0) : (tensor<?xf32>) -> tensor<?xf32>
  return %1, %2 : tensor<?xf32>, tensor<?xf32>
}
