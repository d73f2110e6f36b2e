// prints: ( ( 0, 7, 10 ), ( 0, 15, 22 ) )
// prints: 54
// prints: ( 1, 2, 1, 2 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %square = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %padded = tensor.pad %square low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<2x2xf32> to tensor<2x3xf32>
  %v = vector.transfer_read %padded[%c0, %c0], %zero : tensor<2x3xf32>, vector<2x3xf32>
  vector.print %v : vector<2x3xf32>

  %start = tensor.from_elements %zero : tensor<f32>
  %total = linalg.reduce { arith.addf } ins(%square : tensor<2x2xf32>) outs(%start : tensor<f32>)
      dimensions = [0, 1]
  %sum = tensor.extract %total[] : tensor<f32>
  vector.print %sum : f32

  %row = tensor.extract_slice %a[0, 0] [1, 2] [1, 1] : tensor<2x2xf32> to tensor<2xf32>
  %both = tensor.concat dim(0) %row, %row : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %w = vector.transfer_read %both[%c0], %zero : tensor<4xf32>, vector<4xf32>
  vector.print %w : vector<4xf32>
  return
}
