func.func @main(%m: memref<3x2x1x4xi32>, %row: index, %column: index) -> (i32, i32) {
  %view = memref.subview %m[0, %row, 0, %column] [2, 1, 1, 1] [2, 1, 1, 2]
      : memref<3x2x1x4xi32> to memref<2x1xi32, strided<[16, 2], offset: ?>>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %view[%c0, %c0] : memref<2x1xi32, strided<[16, 2], offset: ?>>
  %second = memref.load %view[%c1, %c0] : memref<2x1xi32, strided<[16, 2], offset: ?>>
  return %first, %second : i32, i32
}
