// run: iota; 8
func.func @main(%a: tensor<8xf32>, %i: index) -> f32 {
  %v = tensor.extract %a[%i] : tensor<8xf32> // stops: `tensor.extract` is out of bounds: index 8 of 8.
  return %v : f32
}
// -----
// It is inside the buffer, and outside its row.
// run: iota; 5
func.func @main(%m: memref<4x4xi32>, %j: index) -> i32 {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0, %j] : memref<4x4xi32> // stops: index 5 of 4 on axis 1
  return %v : i32
}
// -----
// run: iota
func.func @main(%m: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = affine.load %m[%i] : memref<8xi32>
    affine.store %v, %m[%i - 1] : memref<8xi32> // stops: index -1 of 8
  }
  return
}
// -----
// run: iota; 3
func.func @main(%m: memref<8xf32>, %i: index) -> f32 {
  %view = memref.subview %m[2] [3] [1] : memref<8xf32> to memref<3xf32, strided<[1], offset: 2>>
  %v = memref.load %view[%i] : memref<3xf32, strided<[1], offset: 2>> // stops: index 3 of 3
  return %v : f32
}
// -----
// run: iota; 3
func.func @main(%t: tensor<8xf32>, %i: index) -> tensor<4xf32> {
  %s = tensor.extract_slice %t[%i] [4] [2] : tensor<8xf32> to tensor<4xf32> // stops: indices 3 to 9 of 8
  return %s : tensor<4xf32>
}
// -----
// A slice with no elements may start at the end.
// run: iota; 8; 0
func.func @main(%t: tensor<8xf32>, %i: index, %n: index) -> tensor<?xf32> {
  %s = tensor.extract_slice %t[%i] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  return %s : tensor<?xf32>
}
// -----
// run: iota; 6
func.func @main(%m: memref<8xf32>, %i: index) -> vector<4xf32> {
  %v = vector.load %m[%i] : memref<8xf32>, vector<4xf32> // stops: indices 6 to 9 of 8
  return %v : vector<4xf32>
}
// -----
// A vector may run on into the next row, but not past the last.
// run: 1
func.func @main(%i: index) {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1.0> : vector<4xf32>
  %m = memref.alloc() {alignment = 64} : memref<2x3xf32>
  vector.store %ones, %m[%c0, %c0] : memref<2x3xf32>, vector<4xf32>
  vector.store %ones, %m[%i, %c0] : memref<2x3xf32>, vector<4xf32> // stops: writes out of bounds: indices 3 to 6 of 6, in the buffer from `memref.alloc`
  %v = vector.load %m[%c0, %c0] : memref<2x3xf32>, vector<4xf32>
  vector.print %v : vector<4xf32>
  return
}
// -----
// run: iota; 6
func.func @main(%t: tensor<8xf32>, %i: index) -> (vector<4xf32>, vector<4xf32>) {
  %pad = arith.constant 0.0 : f32
  %padded = vector.transfer_read %t[%i], %pad : tensor<8xf32>, vector<4xf32>
  %v = vector.transfer_read %t[%i], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32> // stops: indices 6 to 9 of 8
  return %padded, %v : vector<4xf32>, vector<4xf32>
}
// -----
// run: iota; [0, 99, 7, 8]; 3
// run: iota; [0, 7, 99, 8]; 2 passes
func.func @main(%m: memref<8xf32>, %at: vector<4xi32>, %n: index) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %on = vector.create_mask %n : vector<4xi1>
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %v = vector.gather %m[%c0] [%at], %on, %zero : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32> // stops: index 99 of 8, in input 1
  return %v : vector<4xf32>
}
// -----
// run: iota; 3
// run: iota; 2 passes
func.func @main(%m: memref<8xf32>, %n: index) {
  %c6 = arith.constant 6 : index
  %on = vector.create_mask %n : vector<4xi1>
  %zero = arith.constant dense<0.0> : vector<4xf32>
  vector.maskedstore %m[%c6], %on, %zero : memref<8xf32>, vector<4xi1>, vector<4xf32> // stops: index 8 of 8
  return
}
// -----
// run: iota; [1, 4]
func.func @main(%table: tensor<4xf32>, %at: tensor<2xindex>) -> tensor<2xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %r = linalg.map ins(%at : tensor<2xindex>) outs(%e : tensor<2xf32>) (%i: index, %old: f32) {
    %v = tensor.extract %table[%i] : tensor<4xf32> // stops: index 4 of 4
    linalg.yield %v : f32
  }
  return %r : tensor<2xf32>
}
// -----
// The view says that there is more than there is.
// run: iota; 9
func.func @main(%m: memref<8xf32>, %i: index) -> f32 {
  %view = memref.reinterpret_cast %m to offset: [0], sizes: [16], strides: [1] : memref<8xf32> to memref<16xf32>
  %v = memref.load %view[%i] : memref<16xf32> // stops: reads out of bounds: index 9 of 8, in input 1
  return %v : f32
}
// -----
// run: 1000000000000
llvm.func @main(%i: i64) -> i32 {
  %four = llvm.mlir.constant(4 : i64) : i64
  %p = llvm.alloca %four x i32 : (i64) -> !llvm.ptr
  %q = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %v = llvm.load %q : !llvm.ptr -> i32 // stops: index 1000000000000 of 4
  llvm.return %v : i32
}
// -----
// run: 3
memref.global constant @table : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @main(%i: index) -> i32 {
  %m = memref.get_global @table : memref<4xi32>
  %v = memref.load %m[%i] : memref<4xi32>
  %w = arith.addi %v, %v : i32
  memref.store %w, %m[%i] : memref<4xi32> // stops: writes to a constant
  return %v : i32
}
// -----
// run: iota; 4
// run: iota; 3 passes
func.func @main(%m: memref<4xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  %all = memref.cast %m : memref<4xf32> to memref<*xf32>
  gpu.host_register %all : memref<*xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %next = arith.addi %tx, %c1 : index
    %v = memref.load %m[%next] : memref<4xf32> // stops: index 4 of 4
    gpu.barrier
    memref.store %v, %m[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}
