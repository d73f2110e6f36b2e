!c = complex<f32>
func.func private @ctanh(%z: !c) -> !c {
  %w = complex.tanh %z : !c
  return %w : !c
}

func.func @main(%zs: tensor<1x!c>) -> tensor<1x!c> {
  %c0 = arith.constant 0 : index
  %z = tensor.extract %zs[%c0] : tensor<1x!c>
  %w = func.call @ctanh(%z) : (!c) -> !c
  %ws = tensor.from_elements %w : tensor<1x!c>
  return %ws : tensor<1x!c>
}
