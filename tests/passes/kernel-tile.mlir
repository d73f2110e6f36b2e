// pipeline: kernel-tile{tile-size=4}
// Tiles cut across rows, and what depends on the row alone is outside the loop along it.
// CHECK: scf.parallel
// CHECK: scf.for %[[ROW:[a-z0-9]*]] =
// CHECK: arith.muli %[[ROW]], %[[ROW]]
// CHECK: scf.for
// CHECK: memref.store
// CHECK-NEXT: } {kernel.independent}
// run: [[1, 2, 3], [4, 5, 6], [7, 8, 9]] -> [[1, 2, 3], [5, 6, 7], [11, 12, 13]]
#each = affine_map<(i, j) -> (i, j)>
func.func @f(%x: memref<3x3xindex>) -> memref<3x3xindex> {
  %y = memref.alloc() : memref<3x3xindex>
  linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%x : memref<3x3xindex>) outs(%y : memref<3x3xindex>) {
  ^bb0(%in: index, %out: index):
    %row = linalg.index 0 : index
    %square = arith.muli %row, %row : index
    %sum = arith.addi %in, %square : index
    linalg.yield %sum : index
  }
  return %y : memref<3x3xindex>
}
