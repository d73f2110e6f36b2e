// prints: 4
// prints: ( 7, 0, 11 )
// prints: ( ( 2, 0, 4 ), ( 0, 0, 0 ), ( 6, 8, 0 ) )
#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %dense = arith.constant dense<[[1.0, 0.0, 2.0], [0.0, 0.0, 0.0], [3.0, 4.0, 0.0]]>
      : tensor<3x3xf64>
  %a = sparse_tensor.convert %dense : tensor<3x3xf64> to tensor<3x3xf64, #CSR>
  %entries = sparse_tensor.number_of_entries %a : tensor<3x3xf64, #CSR>
  vector.print %entries : index

  %x = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf64>
  %start = arith.constant dense<0.0> : tensor<3xf64>
  %y = linalg.matvec ins(%a, %x : tensor<3x3xf64, #CSR>, tensor<3xf64>)
      outs(%start : tensor<3xf64>) -> tensor<3xf64>
  %product = vector.transfer_read %y[%c0], %zero : tensor<3xf64>, vector<3xf64>
  vector.print %product : vector<3xf64>

  %empty = tensor.empty() : tensor<3x3xf64, #CSR>
  %sum = linalg.add ins(%a, %a : tensor<3x3xf64, #CSR>, tensor<3x3xf64, #CSR>)
      outs(%empty : tensor<3x3xf64, #CSR>) -> tensor<3x3xf64, #CSR>
  %plain = sparse_tensor.convert %sum : tensor<3x3xf64, #CSR> to tensor<3x3xf64>
  %rows = vector.transfer_read %plain[%c0, %c0], %zero : tensor<3x3xf64>, vector<3x3xf64>
  vector.print %rows : vector<3x3xf64>
  return
}
