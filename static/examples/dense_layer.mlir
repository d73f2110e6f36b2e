// max(x w + bias, 0). It is large enough for a schedule: the steps after
// `cpu-schedule` tile it for the threads, and `cpu-vectorize` makes its loops.
!x = tensor<256x512xf32>
!w = tensor<512x384xf32>
!bias = tensor<384xf32>
!y = tensor<256x384xf32>

func.func @dense_layer(%x: !x, %w: !w, %bias: !bias) -> !y {
  %empty = tensor.empty() : !y
  %start = linalg.broadcast ins(%bias : !bias) outs(%empty : !y)
      dimensions = [0]
  %sum = linalg.matmul ins(%x, %w : !x, !w) outs(%start : !y) -> !y
  %zero = arith.constant dense<0.0> : !y
  %y = arith.maximumf %sum, %zero : !y
  return %y : !y
}
