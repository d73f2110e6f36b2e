#tiled = affine_map<(i, j) -> (i floordiv 2, j floordiv 2, i mod 2, j mod 2)>
func.func @main(%m: memref<?x?xi32, #tiled>) -> i32 {
  %c1 = arith.constant 1 : index
  %columns = memref.dim %m, %c1 : memref<?x?xi32, #tiled>
  %last = affine.load %m[1, symbol(%columns) - 1] : memref<?x?xi32, #tiled>
  return %last : i32
}
