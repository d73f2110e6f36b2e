!rows = !quant.uniform<i8:f32:0, {0.5:1, 2.0:-3}>
!unsigned = !quant.uniform<u16:f32, 0.25:8>
func.func @main(%m: tensor<2x3xf32>, %v: tensor<?xf32>) -> (tensor<2x3xf32>, tensor<?xf32>) {
  %q = quant.qcast %m : tensor<2x3xf32> to tensor<2x3x!rows>
  %m2 = quant.dcast %q : tensor<2x3x!rows> to tensor<2x3xf32>
  %u = quant.qcast %v : tensor<?xf32> to tensor<?x!unsigned>
  %v2 = quant.dcast %u : tensor<?x!unsigned> to tensor<?xf32>
  return %m2, %v2 : tensor<2x3xf32>, tensor<?xf32>
}
