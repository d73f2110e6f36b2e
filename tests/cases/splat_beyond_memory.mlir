!vast = tensor<65536x65536xf32>
func.func @main(%i: index) -> f32 {
  %ones = arith.constant dense<1.0> : !vast
  %twos = arith.addf %ones, %ones : !vast
  %x = tensor.extract %twos[%i, %i] : !vast
  return %x : f32
}
