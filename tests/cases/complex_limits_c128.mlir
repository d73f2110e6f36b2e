!c = complex<f64>
!list = tensor<9x!c>
func.func @main(%zs: !list) -> !list {
  %c0 = arith.constant 0 : index
  %z0 = tensor.extract %zs[%c0] : !list
  %w0 = complex.tanh %z0 : !c
  %c1 = arith.constant 1 : index
  %z1 = tensor.extract %zs[%c1] : !list
  %w1 = complex.tan %z1 : !c
  %c2 = arith.constant 2 : index
  %z2 = tensor.extract %zs[%c2] : !list
  %w2 = complex.sin %z2 : !c
  %c3 = arith.constant 3 : index
  %z3 = tensor.extract %zs[%c3] : !list
  %w3 = complex.cos %z3 : !c
  %c4 = arith.constant 4 : index
  %z4 = tensor.extract %zs[%c4] : !list
  %w4 = complex.exp %z4 : !c
  %c5 = arith.constant 5 : index
  %z5 = tensor.extract %zs[%c5] : !list
  %w5 = complex.log %z5 : !c
  %c6 = arith.constant 6 : index
  %z6 = tensor.extract %zs[%c6] : !list
  %w6 = complex.sqrt %z6 : !c
  %c7 = arith.constant 7 : index
  %z7 = tensor.extract %zs[%c7] : !list
  %w7 = complex.sign %z7 : !c
  %c8 = arith.constant 8 : index
  %z8 = tensor.extract %zs[%c8] : !list
  %conj = complex.conj %z8 : !c
  %w8 = complex.div %z8, %conj : !c
  %ws = tensor.from_elements %w0, %w1, %w2, %w3, %w4, %w5, %w6, %w7, %w8
      : !list
  return %ws : !list
}
