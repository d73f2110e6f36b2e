// TOSA before its attributes became operands.
// prints: ( ( 20, 40 ), ( 30, 70 ) )
// prints: ( ( -1, -3 ), ( -2, -4 ) )
// prints: ( ( 15, 31 ), ( 21, 45 ) )
// prints: ( ( 0, 3 ), ( 0, 7 ) )
func @show(%t: tensor<2x2xf32>) {
  %c0 = constant 0 : index
  %pad = constant 0.0 : f32
  %v = vector.transfer_read %t[%c0, %c0], %pad {masked = [false, false]}
    : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %v : vector<2x2xf32>
  return
}

func @main() {
  %flat = "tosa.const"() {value = dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>} : () -> tensor<4xf32>
  %row = "tosa.const"() <{value = dense<[10.0, 20.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %x = "tosa.reshape"(%flat) {new_shape = [2, 2]} : (tensor<4xf32>) -> (tensor<2x2xf32>)
  %scaled = "tosa.mul"(%x, %row) {shift = 0 : i32}
    : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %clamped = tosa.clamp %scaled
    {min_int = 0 : i64, max_int = 9 : i64, min_fp = 20.0 : f32, max_fp = 70.0 : f32}
    : (tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%clamped) : (tensor<2x2xf32>) -> ()

  %order = constant dense<[1, 0]> : tensor<2xi32>
  %turned = "tosa.transpose"(%x, %order) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %negated = "tosa.negate"(%turned) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%negated) : (tensor<2x2xf32>) -> ()

  %layer = "tosa.fully_connected"(%x, %x, %row)
    : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  call @show(%layer) : (tensor<2x2xf32>) -> ()

  %sums = "tosa.reduce_sum"(%x) {axis = 1 : i64} : (tensor<2x2xf32>) -> tensor<2x1xf32>
  %padding = constant dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>
  %padded = "tosa.pad"(%sums, %padding) : (tensor<2x1xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>
  call @show(%padded) : (tensor<2x2xf32>) -> ()
  return
}
