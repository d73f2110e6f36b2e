func.func @main(%s: tensor<3xi32>, %t: tensor<3xi32>) -> (memref<3xi32>, memref<3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9 : i32
  %a = memref.alloc() : memref<3xi32>
  scf.parallel (%i) = (%c0) to (%c3) step (%c1) {
    %changed = tensor.insert %nine into %s[%i] : tensor<3xi32>
    %first = tensor.extract %changed[%c0] : tensor<3xi32>
    memref.store %first, %a[%i] : memref<3xi32>
  }
  %b = memref.alloc() : memref<3xi32>
  affine.for %i = 0 to 3 {
    %changed = tensor.insert %nine into %t[%i] : tensor<3xi32>
    %first = tensor.extract %changed[%c0] : tensor<3xi32>
    affine.store %first, %b[%i] : memref<3xi32>
  }
  return %a, %b : memref<3xi32>, memref<3xi32>
}
