func.func @main(%t: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi1>) {
  %zeros = arith.subi %t, %t : tensor<?xi32>
  %same = arith.cmpi eq, %t, %t : tensor<?xi32>
  return %zeros, %same : tensor<?xi32>, tensor<?xi1>
}
