// pipeline: drop-layout-maps
// CHECK: memref.global {{.*}} : memref<2x3xi32> =
// CHECK: func.func @f(%arg0: memref<?x3xi32>, %arg1: memref<2xi32, strided<[2]>>)
// CHECK-NOT: affine_map
// run: [[1, 2, 3], [4, 5, 6]]; [0, 0] -> [[11, 22, 33], [44, 55, 66]]; 2
#tiled = affine_map<(i, j) -> (i floordiv 2, j floordiv 2, i mod 2, j mod 2)>
!rows = memref<?x3xi32, #tiled>
!table = memref<2x3xi32, affine_map<(i, j) -> (j, i)>>

memref.global "private" constant @tens : !table = dense<[[10, 20, 30], [40, 50, 60]]>

func.func @f(%x: !rows, %kept: memref<2xi32, strided<[2]>>) -> (!rows, index) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %x, %c0 : !rows
  %tens = memref.get_global @tens : !table
  %y = memref.alloc(%rows) : !rows
  linalg.add ins(%x, %tens : !rows, !table) outs(%y : !rows)
  return %y, %rows : !rows, index
}
