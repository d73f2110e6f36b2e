// pipeline: lower-packs
// CHECK-NOT: linalg.pack
// CHECK-COUNT-2: linalg.generic
// CHECK-NOT: linalg.unpack
// run: [[1, 2, 3], [4, 5, 6]]; 2 -> [[[1, 2], [4, 5]], [[3, 9], [6, 9]]]; [[1, 2, 3], [4, 5, 6]]
func.func @f(%x: tensor<2x3xi32>, %tile: index) -> (tensor<?x2x?xi32>, tensor<2x3xi32>) {
  %nine = arith.constant 9 : i32
  %three = arith.constant 3 : index
  %count = arith.ceildivui %three, %tile : index
  %tiles = tensor.empty(%count, %tile) : tensor<?x2x?xi32>
  %packed = linalg.pack %x padding_value(%nine : i32) outer_dims_perm = [1, 0]
      inner_dims_pos = [1] inner_tiles = [%tile] into %tiles : tensor<2x3xi32> -> tensor<?x2x?xi32>
  %plain = tensor.empty() : tensor<2x3xi32>
  %back = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%tile]
      into %plain : tensor<?x2x?xi32> -> tensor<2x3xi32>
  return %packed, %back : tensor<?x2x?xi32>, tensor<2x3xi32>
}
