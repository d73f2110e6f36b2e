// A matrix product of any size, lowered to plain loops.
// To see a schedule's gain, set both inputs to random:256x256 and choose `auto`.
!matrix = tensor<?x?xf32>

func.func @matmul(%a: !matrix, %b: !matrix) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : !matrix
  %n = tensor.dim %b, %c1 : !matrix
  %ka = tensor.dim %a, %c1 : !matrix
  %kb = tensor.dim %b, %c0 : !matrix
  %fits = arith.cmpi eq, %ka, %kb : index
  cf.assert %fits, "a needs as many columns as b has rows"
  %empty = tensor.empty(%m, %n) : !matrix
  %zeros = linalg.fill ins(%zero : f32)
      outs(%empty : !matrix) -> !matrix
  %c = linalg.matmul ins(%a, %b : !matrix, !matrix)
      outs(%zeros : !matrix) -> !matrix
  return %c : !matrix
}
