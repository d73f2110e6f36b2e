// pipeline: lower-tensor-ops
// CHECK-NOT: tensor.gather
// CHECK-NOT: tensor.scatter
// CHECK-NOT: tensor.bitcast
// run: [[1, 2, 3], [4, 5, 6]]; [[2], [0]] -> [[3, 6], [1, 4]]; [[[6]], [[1]]]; [[1, 2, -3], [-4, 5, 6]]
func.func @f(%x: tensor<2x3xi32>, %columns: tensor<?x1xi32>)
    -> (tensor<?x2xi32>, tensor<2x1x1xi32>, tensor<2x3xi32>) {
  %reduced = tensor.gather %x[%columns] gather_dims([1])
      : (tensor<2x3xi32>, tensor<?x1xi32>) -> tensor<?x2xi32>
  %corners = arith.constant dense<[[1, 2], [0, 0]]> : tensor<2x2xindex>
  %kept = tensor.gather %x[%corners] gather_dims([0, 1])
      : (tensor<2x3xi32>, tensor<2x2xindex>) -> tensor<2x1x1xi32>
  %others = arith.constant dense<[[0, 2], [1, 0]]> : tensor<2x2xindex>
  %unsigned = arith.constant dense<[4294967293, 4294967292]> : tensor<2xui32>
  %floats = tensor.bitcast %unsigned : tensor<2xui32> to tensor<2xf32>
  %negative = tensor.bitcast %floats : tensor<2xf32> to tensor<2xi32>
  %scattered = tensor.scatter %negative into %x[%others] scatter_dims([0, 1]) unique
      : (tensor<2xi32>, tensor<2x3xi32>, tensor<2x2xindex>) -> tensor<2x3xi32>
  return %reduced, %kept, %scattered : tensor<?x2xi32>, tensor<2x1x1xi32>, tensor<2x3xi32>
}
