// pipeline: gpu-parallelize
// CHECK-LABEL: @apart
// CHECK: affine.parallel
// CHECK-LABEL: @same
// CHECK-NOT: affine.parallel
// CHECK-NOT: vector.print
// CHECK-LABEL: @main
// CHECK-NOT: affine.parallel
// run: [1, 2, 3, 4]; [0, 0, 0, 0] -> [1, 1, 1, 1]; [0, 1, 2, 3]
!row = memref<4xi32>

func.func private @apart(%from: !row, %to: !row) {
  affine.for %i = 1 to 4 {
    %x = affine.load %from[%i - 1] : !row
    affine.store %x, %to[%i] : !row
  }
  return
}

func.func private @same(%from: !row, %to: !row) {
  affine.for %i = 1 to 4 {
    %x = affine.load %from[%i - 1] : !row
    affine.store %x, %to[%i] : !row
  }
  return
}

func.func @main(%a: !row, %b: !row) -> (!row, !row) {
  call @apart(%a, %b) : (!row, !row) -> ()
  call @same(%a, %a) : (!row, !row) -> ()
  // Each turn's vector overlaps the next one's.
  affine.for %i = 0 to 3 {
    %pair = affine.vector_load %b[%i] : !row, vector<2xi32>
    affine.vector_store %pair, %b[%i] : !row, vector<2xi32>
  }
  return %a, %b : !row, !row
}
