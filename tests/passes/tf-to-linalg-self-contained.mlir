// pipeline: tf-to-linalg{self-contained}
// The tf ops get their checks and the library's functions. The program's own ops do not.
// CHECK: cf.assert %{{.*}}, "integer division by zero"
// CHECK: func.call @exp_f32
// CHECK-NOT: cf.assert
// CHECK: arith.divsi
// CHECK-NEXT: math.exp
func.func @f(%n: tensor<2xi32>, %x: tensor<2xf32>, %m: i32, %y: f32)
    -> (tensor<2xi32>, tensor<2xf32>, i32, f32) {
  %0 = "tf.Div"(%n, %n) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %1 = "tf.Exp"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %2 = arith.divsi %m, %m : i32
  %3 = math.exp %y : f32
  return %0, %1, %2, %3 : tensor<2xi32>, tensor<2xf32>, i32, f32
}
