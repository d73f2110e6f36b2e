// Tensor ops from before there was a dialect for them.
// prints: 3
// prints: 5
// prints: 9
// prints: 14
// prints: 8
// prints: 4
#rows = affine_map<(i, j) -> (i, j)>

func @halves(%flat: tensor<?xf32>) -> tensor<2x?xf32> {
  %0 = linalg.tensor_reshape %flat [#rows] : tensor<?xf32> into tensor<2x?xf32>
  return %0 : tensor<2x?xf32>
}

func @main() {
  %c0 = constant 0 : index
  %c1 = constant 1 : index
  %six = constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
  %flat = tensor_cast %six : tensor<6xf32> to tensor<?xf32>
  %halves = call @halves(%flat) : (tensor<?xf32>) -> tensor<2x?xf32>
  %n = memref.dim %halves, %c1 : tensor<2x?xf32>
  vector.print %n : index
  %five = extract_element %halves[%c1, %c1] : tensor<2x?xf32>
  vector.print %five : f32

  %nine = constant 9.0 : f32
  %part = subtensor %six[1] [2] [1] : tensor<6xf32> to tensor<2xf32>
  %padded = linalg.pad_tensor %part low[1] high[0] {
  ^bb0(%i: index):
    linalg.yield %nine : f32
  } : tensor<2xf32> to tensor<3xf32>
  %first = tensor.extract %padded[%c0] : tensor<3xf32>
  vector.print %first : f32

  %matrix = linalg.tensor_expand_shape %six [[0, 1]] : tensor<6xf32> into tensor<2x3xf32>
  %zero = constant 0.0 : f32
  %empty = linalg.init_tensor [2, 2] : tensor<2x2xf32>
  %zeros = linalg.fill(%zero, %empty) : f32, tensor<2x2xf32> -> tensor<2x2xf32>
  %gram = linalg.matmul_transpose_b ins(%matrix, %matrix : tensor<2x3xf32>, tensor<2x3xf32>)
    outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %corner = tensor.extract %gram[%c0, %c0] : tensor<2x2xf32>
  vector.print %corner : f32

  %open = linalg.init_tensor [%n, 8] : tensor<?x?xf32>
  %width = dim %open, 1 : tensor<?x?xf32>
  vector.print %width : index

  %pair = tensor_from_elements %five, %nine : f32
  %out = linalg.init_tensor [2] : tensor<2xf32>
  %doubled = linalg.elemwise_binary {fun = #linalg.binary_fn<add>}
    ins(%part, %part : tensor<2xf32>, tensor<2xf32>) outs(%out : tensor<2xf32>) -> tensor<2xf32>
  %buffer = tensor_to_memref %doubled : memref<2xf32>
  %four = memref.load %buffer[%c0] : memref<2xf32>
  vector.print %four : f32
  return
}
