// On each of these, the first way that `auto` tries fails, crashes or leaves an op behind.
// prints: ( ( 1, 2 ), ( 3, 0 ) )
// prints: 6
// prints: ( ( 19, 22 ), ( 43, 50 ) )
func.func private @tiles(%x: tensor<3xi32>, %size: index) -> tensor<2x?xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty(%size) : tensor<2x?xi32>
  %packed = linalg.pack %x padding_value(%zero : i32) inner_dims_pos = [0] inner_tiles = [%size]
      into %empty : tensor<3xi32> -> tensor<2x?xi32>
  return %packed : tensor<2x?xi32>
}

func.func private @rows(%x: memref<?xi32>, %rows: index, %columns: index) -> memref<?x?xi32> {
  %matrix = memref.expand_shape %x [[0, 1]] output_shape [%rows, %columns]
      : memref<?xi32> into memref<?x?xi32>
  return %matrix : memref<?x?xi32>
}

func.func private @product(%a: vector<2x2xf16>, %b: vector<2x2xf16>) -> vector<2x2xf32> {
  %zeros = arith.constant dense<0.0> : vector<2x2xf32>
  %c = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                     affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %b, %zeros : vector<2x2xf16>, vector<2x2xf16> into vector<2x2xf32>
  return %c : vector<2x2xf32>
}

memref.global "private" @six : memref<6xi32> = dense<[1, 2, 3, 4, 5, 6]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %x = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %packed = call @tiles(%x, %c2) : (tensor<3xi32>, index) -> tensor<2x?xi32>
  %tiles = vector.transfer_read %packed[%c0, %c0], %zero : tensor<2x?xi32>, vector<2x2xi32>
  vector.print %tiles : vector<2x2xi32>

  %six = memref.get_global @six : memref<6xi32>
  %any = memref.cast %six : memref<6xi32> to memref<?xi32>
  %matrix = call @rows(%any, %c2, %c3) : (memref<?xi32>, index, index) -> memref<?x?xi32>
  %last = affine.load %matrix[1, 2] : memref<?x?xi32>
  vector.print %last : i32

  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf16>
  %b = arith.constant dense<[[5.0, 6.0], [7.0, 8.0]]> : vector<2x2xf16>
  %c = call @product(%a, %b) : (vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf32>
  vector.print %c : vector<2x2xf32>
  return
}
