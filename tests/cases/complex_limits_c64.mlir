!c = complex<f32>
!list = tensor<13x!c>
func.func @main(%zs: !list) -> !list {
  %c0 = arith.constant 0 : index
  %z0 = tensor.extract %zs[%c0] : !list
  %w0 = complex.tan %z0 : !c
  %c1 = arith.constant 1 : index
  %z1 = tensor.extract %zs[%c1] : !list
  %w1 = complex.sin %z1 : !c
  %c2 = arith.constant 2 : index
  %z2 = tensor.extract %zs[%c2] : !list
  %w2 = complex.cos %z2 : !c
  %c3 = arith.constant 3 : index
  %z3 = tensor.extract %zs[%c3] : !list
  %w3 = complex.exp %z3 : !c
  %c4 = arith.constant 4 : index
  %z4 = tensor.extract %zs[%c4] : !list
  %w4 = complex.expm1 %z4 : !c
  %c5 = arith.constant 5 : index
  %z5 = tensor.extract %zs[%c5] : !list
  %w5 = complex.log %z5 : !c
  %c6 = arith.constant 6 : index
  %z6 = tensor.extract %zs[%c6] : !list
  %w6 = complex.log1p %z6 : !c
  %c7 = arith.constant 7 : index
  %z7 = tensor.extract %zs[%c7] : !list
  %w7 = complex.sqrt %z7 : !c
  %c8 = arith.constant 8 : index
  %z8 = tensor.extract %zs[%c8] : !list
  %w8 = complex.rsqrt %z8 : !c
  %c9 = arith.constant 9 : index
  %z9 = tensor.extract %zs[%c9] : !list
  %w9 = complex.sign %z9 : !c
  %c10 = arith.constant 10 : index
  %z10 = tensor.extract %zs[%c10] : !list
  %conj = complex.conj %z10 : !c
  %w10 = complex.div %z10, %conj : !c
  %c11 = arith.constant 11 : index
  %z11 = tensor.extract %zs[%c11] : !list
  %w11 = complex.pow %z11, %z11 : !c
  %c12 = arith.constant 12 : index
  %z12 = tensor.extract %zs[%c12] : !list
  %three = arith.constant 3 : i32
  %w12 = complex.powi %z12, %three : !c, i32
  %ws = tensor.from_elements %w0, %w1, %w2, %w3, %w4, %w5, %w6, %w7, %w8, %w9, %w10, %w11, %w12
      : !list
  return %ws : !list
}
