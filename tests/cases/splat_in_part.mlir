func.func @main(%i: index, %j: index) -> (f32, f32) {
  %splat = arith.constant dense<1.5> : tensor<5000xf32>
  %two = arith.constant 2.0 : f32
  %changed = tensor.insert %two into %splat[%i] : tensor<5000xf32>
  %x = tensor.extract %changed[%i] : tensor<5000xf32>
  %y = tensor.extract %changed[%j] : tensor<5000xf32>
  return %x, %y : f32, f32
}
