#sv = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!dense = tensor<100xi32>
!sparse = tensor<100xi32, #sv>
func.func @main(%x: !dense) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant dense<0> : tensor<i32>
  %total = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %zero) -> tensor<i32> {
    %s = sparse_tensor.convert %x : !dense to !sparse
    %next = linalg.dot ins(%s, %x : !sparse, !dense) outs(%sum : tensor<i32>) -> tensor<i32>
    bufferization.dealloc_tensor %s : !sparse
    scf.yield %next : tensor<i32>
  }
  %result = tensor.extract %total[] : tensor<i32>
  return %result : i32
}
