!half = memref<3x2xi32, strided<[4, 1], offset: 1>>
func.func @main(%m: memref<3x4xi32>, %at: vector<4xi32>) -> (vector<4xi32>, memref<3x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %middle = memref.subview %m[0, 1] [3, 2] [1, 1] : memref<3x4xi32> to !half
  %mask = arith.constant dense<[true, true, false, true]> : vector<4xi1>
  %new = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %old = vector.gather %middle[%c0, %c1] [%at], %mask, %new
      : !half, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.scatter %middle[%c0, %c1] [%at], %mask, %new
      : !half, vector<4xi32>, vector<4xi1>, vector<4xi32>
  return %old, %m : vector<4xi32>, memref<3x4xi32>
}
