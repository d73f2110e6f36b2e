// pipeline: lower-expand-shape
// CHECK-NOT: memref.expand_shape
// CHECK: memref.reinterpret_cast
// run: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]; 2; 3 -> [[1, 3, 5], [7, 9, 11]]
!odd = memref<?xi32, strided<[2], offset: 1>>
!rows = memref<?x?xi32, strided<[?, 2], offset: 1>>

func.func @f(%x: memref<?xi32>, %rows: index, %columns: index) -> !rows {
  %count = arith.muli %rows, %columns : index
  %odd = memref.subview %x[1] [%count] [2] : memref<?xi32> to !odd
  %matrix = memref.expand_shape %odd [[0, 1]] output_shape [%rows, %columns] : !odd into !rows
  return %matrix : !rows
}
