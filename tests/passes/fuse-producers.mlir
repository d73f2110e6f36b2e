// pipeline: fuse-producers{least-work=0}
// A transpose goes into the matmul, and a broadcast into the sum. The exponential stays out of the
// matmul, which would compute it for each column.
// CHECK: linalg.exp
// CHECK-NOT: linalg.transpose
// CHECK: "reduction"
// CHECK-NOT: linalg.broadcast
// CHECK: arith.subf
// run: [[0, 0], [0, 0]]; [[1, 2], [3, 4]]; [1, 2] -> [[2.0, 5.0], [2.0, 5.0]]
!m = tensor<2x2xf32>
func.func @f(%a: !m, %b: !m, %row: tensor<2xf32>) -> !m {
  %empty = tensor.empty() : !m
  %zeros = arith.constant dense<0.0> : !m
  %e = linalg.exp ins(%a : !m) outs(%empty : !m) -> !m
  %t = linalg.transpose ins(%b : !m) outs(%empty : !m) permutation = [1, 0]
  %c = linalg.matmul ins(%e, %t : !m, !m) outs(%zeros : !m) -> !m
  %rows = linalg.broadcast ins(%row : tensor<2xf32>) outs(%empty : !m) dimensions = [0]
  %y = linalg.sub ins(%c, %rows : !m, !m) outs(%empty : !m) -> !m
  return %y : !m
}
