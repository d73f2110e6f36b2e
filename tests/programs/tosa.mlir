// prints: ( 12, 16, 24, 28 )
// prints: ( 5, 6, 8, 9 )
// prints: ( 1, 3, 5, 7 )
func.func private @show(%x: tensor<1x2x2x1xf32>) {
  %four = tosa.const_shape {values = dense<4> : tensor<1xindex>} : () -> !tosa.shape<1>
  %flat = tosa.reshape %x, %four : (tensor<1x2x2x1xf32>, !tosa.shape<1>) -> tensor<4xf32>
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %row = vector.transfer_read %flat[%c0], %zero : tensor<4xf32>, vector<4xf32>
  vector.print %row : vector<4xf32>
  return
}

func.func @main() {
  %image = "tosa.const"() <{values = dense<[[[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]],
      [[7.0], [8.0], [9.0]]]]> : tensor<1x3x3x1xf32>}> : () -> tensor<1x3x3x1xf32>
  %ones = "tosa.const"() <{values = dense<1.0> : tensor<1x2x2x1xf32>}> : () -> tensor<1x2x2x1xf32>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %sums = tosa.conv2d %image, %ones, %zero, %zero, %zero {acc_type = f32,
      dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x3x3x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>)
      -> tensor<1x2x2x1xf32>
  call @show(%sums) : (tensor<1x2x2x1xf32>) -> ()
  %most = tosa.max_pool2d %image {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 1, 1>} : (tensor<1x3x3x1xf32>) -> tensor<1x2x2x1xf32>
  call @show(%most) : (tensor<1x2x2x1xf32>) -> ()
  %even = "tosa.const"() <{values = dense<[[[[0.0], [2.0]], [[4.0], [6.0]]]]>
      : tensor<1x2x2x1xf32>}> : () -> tensor<1x2x2x1xf32>
  %odd = tosa.add %even, %ones : (tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  call @show(%odd) : (tensor<1x2x2x1xf32>) -> ()
  return
}
