func.func @main(%x: tensor<2xi32>, %turns: index) -> (tensor<2xi32>, memref<7xi32>) {
  %n = "tf.Neg"(%x) : (tensor<2xi32>) -> tensor<2xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %bins = memref.alloc() : memref<7xi32>
  linalg.fill ins(%zero : i32) outs(%bins : memref<7xi32>)
  scf.parallel (%i) = (%c0) to (%turns) step (%c1) {
    %bin = arith.remui %i, %c7 : index
    %old = memref.load %bins[%bin] : memref<7xi32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %bins[%bin] : memref<7xi32>
  }
  return %n, %bins : tensor<2xi32>, memref<7xi32>
}
