func.func private @thrice(%x: i32) -> (tensor<3xi32>, tensor<3xi32>, tensor<2xi32>) {
  %all = tensor.splat %x : tensor<3xi32>
  %part = tensor.extract_slice %all[0] [2] [1] : tensor<3xi32> to tensor<2xi32>
  return %all, %all, %part : tensor<3xi32>, tensor<3xi32>, tensor<2xi32>
}
func.func @main(%x: i32, %at: index) -> (tensor<3xi32>, tensor<3xi32>, tensor<2xi32>) {
  %zero = arith.constant 0 : i32
  %a, %b, %c = call @thrice(%x) : (i32) -> (tensor<3xi32>, tensor<3xi32>, tensor<2xi32>)
  %changed = tensor.insert %zero into %a[%at] : tensor<3xi32>
  return %changed, %b, %c : tensor<3xi32>, tensor<3xi32>, tensor<2xi32>
}
