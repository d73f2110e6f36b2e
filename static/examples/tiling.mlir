// A transpose, tiled by the mlir-opt flags above.
// Change tile-size and watch the diff.
func.func @transpose(%from: memref<8x8xi32>,
                     %to: memref<8x8xi32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %value = affine.load %from[%i, %j] : memref<8x8xi32>
      affine.store %value, %to[%j, %i] : memref<8x8xi32>
    }
  }
  return
}
