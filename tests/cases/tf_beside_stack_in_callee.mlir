func.func private @through_memory(%x: i32, %at: index) -> i32 {
  %room = memref.alloca() : memref<1024xi32>
  linalg.fill ins(%x : i32) outs(%room : memref<1024xi32>)
  %y = memref.load %room[%at] : memref<1024xi32>
  return %y : i32
}

func.func @main(%x: tensor<2xi32>, %turns: index, %at: index) -> (tensor<2xi32>, i32) {
  %n = "tf.Neg"(%x) : (tensor<2xi32>) -> tensor<2xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %r = scf.for %i = %c0 to %turns step %c1 iter_args(%sum = %one) -> i32 {
    %next = arith.addi %sum, %one : i32
    %kept = func.call @through_memory(%next, %at) : (i32, index) -> i32
    scf.yield %kept : i32
  }
  return %n, %r : tensor<2xi32>, i32
}
