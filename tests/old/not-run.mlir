// Forms that need only verify.
#csc = #sparse_tensor.encoding<{
  dimLevelType = ["dense", "compressed"],
  dimOrdering = affine_map<(i, j) -> (j, i)>,
  pointerBitWidth = 32
}>
#same = affine_map<(i) -> (i)>

builtin.func @sparse(%t: tensor<4x4xf64, #csc>) -> memref<?xi32> {
  %c1 = constant 1 : index
  %starts = sparse_tensor.pointers %t, %c1 : tensor<4x4xf64, #csc> to memref<?xi32>
  return %starts : memref<?xi32>
}

func @buffers(%m: memref<4xf32> {llvm.noalias = true}, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %t = tensor_load %m : memref<4xf32>
  %u = bufferization.to_tensor %m restrict : memref<4xf32>
  %b = bufferization.to_memref %u read_only : memref<4xf32>
  tensor_store %t, %m : memref<4xf32>
  %heap = "std.alloc"() {operand_segment_sizes = dense<0> : vector<2xi32>} : () -> memref<4xf32>
  %loaded = vector.maskedload %m, %mask, %v
    : memref<4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %turned = vector.flat_transpose %v {rows = 2 : i32, columns = 2 : i32}
    : vector<4xf32> -> vector<4xf32>
  %negated = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
    ins(%t : tensor<4xf32>) {
  ^bb0(%x: f32):
    %y = negf %x : f32
    linalg.yield %y : f32
  } -> tensor<4xf32>
  %mapped = linalg.map ins(%t : tensor<4xf32>) outs(%u : tensor<4xf32>) (%x: f32) {
    linalg.yield %x : f32
  }
  return
}

func @convolve(%f: memref<3x3x1x1xf32>, %in: memref<1x7x7x1xf32>, %out: memref<1x3x3x1xf32>) {
  linalg.conv(%f, %in, %out) {strides = [2, 2]}
    : memref<3x3x1x1xf32>, memref<1x7x7x1xf32>, memref<1x3x3x1xf32>
  return
}

func @threads(%n: index, %x: f32) {
  omp.parallel {
    omp.wsloop for (%i) : index = (%n) to (%n) step (%n) {
      omp.yield
    }
    omp.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %id = "gpu.thread_id"() {dimension = "x"} : () -> index
    %sum = "gpu.all_reduce"(%x) ({}) {op = "add"} : (f32) -> (f32)
    gpu.printf "%f" %sum : f32
    return
  }
  return
}
