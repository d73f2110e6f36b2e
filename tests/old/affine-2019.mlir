// Affine maps with no keyword, and the first forms of buffers and linalg.
// prints: 3
// prints: 12
// prints: 7
// prints: 21
#next = (d0) -> (d0 + 1)
#positive = (d0)[s0] : (d0 - s0 >= 0)
#scale = {
  args_in = 1,
  args_out = 1,
  indexing_maps = [(i0, i1) -> (i0, i1), (i0, i1) -> (i0, i1)],
  iterator_types = ["parallel", "parallel"]
}
!matrix = type memref<2x3xf32>
!row = type memref<1x3xf32, offset: 3, strides: [3, 1]>

func @main() {
  %c0 = constant 0 : index
  %c1 = constant 1 : index
  %two = constant 2.0 : f32
  %zero = constant 0.0 : f32
  %a = alloc() : !matrix
  %b = alloc() : memref<3x2xf32>
  %c = alloc() : memref<2x2xf32>
  linalg.fill(%a, %two) : !matrix, f32
  linalg.fill(%b, %two) : memref<3x2xf32>, f32
  linalg.fill(%c, %zero) : memref<2x2xf32>, f32
  %n = dim %a, 1 : !matrix
  vector.print %n : index
  linalg.matmul(%a, %b, %c) : !matrix, memref<3x2xf32>, memref<2x2xf32>
  %product = load %c[%c0, %c1] : memref<2x2xf32>
  vector.print %product : f32

  %seven = constant 7.0 : f32
  affine.for %i = 0 to min (d0) -> (d0, 2)(%n) {
    %j = affine.apply #next(%i)
    affine.if #positive(%i)[%c1] {
      store %seven, %a[%i, %j] : !matrix
    }
    "affine.terminator"() : () -> ()
  }
  %row = subview %a[1][1][1] : !matrix to !row
  %c2 = affine.apply ()[s0] -> (s0 * 2)()[%c1]
  %stored = load %row[%c0, %c2] : !row
  vector.print %stored : f32

  %d = alloc() : !matrix
  linalg.indexed_generic #scale %a, %d {
  ^bb0(%i: index, %j: index, %in: f32, %out: f32):
    %k = addi %i, %j : index
    %int = index_cast %k : index to i32
    %factor = sitofp %int : i32 to f32
    %scaled = mulf %in, %factor : f32
    linalg.yield %scaled : f32
  } : !matrix, !matrix
  linalg.copy(%d, %a) : !matrix, !matrix
  %last = load %a[%c1, %c2] : !matrix
  vector.print %last : f32
  dealloc %d : !matrix
  return
}
