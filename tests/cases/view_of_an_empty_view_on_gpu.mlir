func.func @main(%x: memref<6xi32>, %n: index) -> memref<6xi32> {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %none = memref.subview %x[5] [%c0] [1] : memref<6xi32> to memref<?xi32, strided<[1], offset: 5>>
  %part = memref.subview %none[0] [%n] [1]
      : memref<?xi32, strided<[1], offset: 5>> to memref<?xi32, strided<[1], offset: 5>>
  linalg.fill ins(%one : i32) outs(%part : memref<?xi32, strided<[1], offset: 5>>)
  return %x : memref<6xi32>
}
