func.func @main(%x: tensor<?xi32>, %step: tensor<?xi32>, %turns: index) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %turns step %c1 iter_args(%sum = %x) -> tensor<?xi32> {
    %next = "tf.AddV2"(%sum, %step) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}
