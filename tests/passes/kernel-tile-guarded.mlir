// pipeline: kernel-tile
// The division is the same for each element, but stays behind the check that guards it.
// CHECK: scf.for
// CHECK: cf.assert
// CHECK-NEXT: arith.divui
// run: [1, 2]; 3 -> [4, 5]
#id = affine_map<(i) -> (i)>
func.func @f(%x: memref<2xindex>, %by: index) -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %y = memref.alloc() : memref<2xindex>
  %sound = arith.cmpi ne, %by, %c0 : index
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%x : memref<2xindex>) outs(%y : memref<2xindex>) {
  ^bb0(%in: index, %out: index):
    cf.assert %sound, "no divisor"
    %share = arith.divui %c9, %by : index
    %sum = arith.addi %in, %share : index
    linalg.yield %sum : index
  }
  return %y : memref<2xindex>
}
