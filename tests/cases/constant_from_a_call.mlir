func.func private @table() -> tensor<3xi32> {
  %table = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  return %table : tensor<3xi32>
}
func.func @main(%x: i32, %at: index) -> tensor<3xi32> {
  %table = call @table() : () -> tensor<3xi32>
  %changed = tensor.insert %x into %table[%at] : tensor<3xi32>
  return %changed : tensor<3xi32>
}
