!row = tensor<1x2xf32>
!image = tensor<1x1x2x1xf16>
func.func @main(%high: !row, %low: !row, %image: !image)
    -> (tensor<1x1xf32>, tensor<1xi32>, !image) {
  %least = tosa.reduce_min %high {axis = 1 : i32, nan_mode = #tosa.nan_mode<IGNORE>}
      : (!row) -> tensor<1x1xf32>
  %where = tosa.argmax %low {axis = 1 : i32} : (!row) -> tensor<1xi32>
  %pooled = tosa.max_pool2d %image
      {kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 0>}
      : (!image) -> !image
  return %least, %where, %pooled : tensor<1x1xf32>, tensor<1xi32>, !image
}
