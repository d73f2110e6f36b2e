// prints: ( -4, 3, 13, 127 )
// prints: ( -3.5, 0, 5, 62 )
// prints: ( ( 2, 4 ), ( 1, 2 ) )
// prints: 1.5
!q = !quant.uniform<i8:f32, 0.5:3>
!per_row = !quant.uniform<i8:f32:0, {1.0, 4.0}>
!clamped = !quant.uniform<i8<-100:127>:f32, 0.5:3>

func.func private @restore(%x: tensor<4x!q>) -> tensor<4xf32> {
  %real = quant.dcast %x : tensor<4x!q> to tensor<4xf32>
  return %real : tensor<4xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %byte = arith.constant 0 : i8
  %float = arith.constant 0.0 : f32

  %x = arith.constant dense<[-3.5, 0.0, 5.0, 62.0]> : tensor<4xf32>
  %q = quant.qcast %x : tensor<4xf32> to tensor<4x!q>
  %stored = quant.scast %q : tensor<4x!q> to tensor<4xi8>
  %bytes = vector.transfer_read %stored[%c0], %byte : tensor<4xi8>, vector<4xi8>
  vector.print %bytes : vector<4xi8>
  %back = call @restore(%q) : (tensor<4x!q>) -> tensor<4xf32>
  %floats = vector.transfer_read %back[%c0], %float : tensor<4xf32>, vector<4xf32>
  vector.print %floats : vector<4xf32>

  %m = arith.constant dense<[[2.0, 4.0], [4.0, 8.0]]> : tensor<2x2xf32>
  %rows = quant.qcast %m : tensor<2x2xf32> to tensor<2x2x!per_row>
  %row_bytes = quant.scast %rows : tensor<2x2x!per_row> to tensor<2x2xi8>
  %matrix = vector.transfer_read %row_bytes[%c0, %c0], %byte : tensor<2x2xi8>, vector<2x2xi8>
  vector.print %matrix : vector<2x2xi8>

  %scalar = arith.constant 1.5 : f32
  %one = quant.qcast %scalar : f32 to !clamped
  %same = quant.dcast %one : !clamped to f32
  vector.print %same : f32
  return
}
