// run: ones:2x3; ones:2x2; zeros:2x2
// run: ones:2x3; ones:3x2; zeros:2x2 passes
func.func @main(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32> // stops: axis 1 of operand 1 is 3, and axis 0 of operand 2 is 2
  return %r : tensor<?x?xf32>
}
// -----
// No access would be out of bounds.
// run: ones:3; ones:5
func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = arith.addf %a, %b : tensor<?xf32> // stops: operand 1 is 3, and axis 0 of operand 2 is 5
  return %r : tensor<?xf32>
}
// -----
// run: ones:8; ones:3; zeros:7
// run: ones:8; ones:3; zeros:6 passes
// run: ones:0; ones:3; zeros:0 passes
func.func @main(%x: memref<?xf32>, %k: memref<?xf32>, %y: memref<?xf32>) {
  linalg.conv_1d ins(%x, %k : memref<?xf32>, memref<?xf32>) outs(%y : memref<?xf32>) // stops: indices 0 to 8 of 8 on axis 0 of operand 1
  return
}
// -----
// run: ones:3; zeros:4
func.func @main(%a: memref<?xf32>, %b: memref<?xf32>) {
  memref.copy %a, %b : memref<?xf32> to memref<?xf32> // stops: sizes that disagree
  return
}
// -----
// run: ones:5
func.func @main(%a: tensor<?xf32>) -> tensor<4xf32> {
  %r = tensor.cast %a : tensor<?xf32> to tensor<4xf32> // stops: axis 0 is 5, and the result's is 4
  return %r : tensor<4xf32>
}
// -----
// run: ones:2x2
func.func @main(%a: memref<*xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %r = memref.cast %a : memref<*xf32> to memref<?xf32> // stops: the rank is 1, and it is 2
  %v = memref.load %r[%c0] : memref<?xf32>
  return %v : f32
}
// -----
// run: iota; 2
// run: iota; 1 passes
func.func @main(%m: memref<8xf32>, %step: index) -> f32 {
  %c1 = arith.constant 1 : index
  %view = memref.subview %m[0] [4] [%step] : memref<8xf32> to memref<4xf32, strided<[?]>>
  %flat = memref.cast %view : memref<4xf32, strided<[?]>> to memref<4xf32> // stops: the stride of axis 0 is 1, and it is 2
  %v = memref.load %flat[%c1] : memref<4xf32>
  return %v : f32
}
// -----
// run: ones:7; 2
func.func @main(%a: tensor<?xf32>, %n: index) -> tensor<?x3xf32> {
  %r = tensor.expand_shape %a [[0, 1]] output_shape [%n, 3] : tensor<?xf32> into tensor<?x3xf32> // stops: axis 0 is 7, and the product of its parts is 6
  return %r : tensor<?x3xf32>
}
// -----
// run: ones:6; [2, 2]
// run: ones:6; [2, 3] passes
func.func @main(%a: tensor<?xf32>, %shape: tensor<2xindex>) -> tensor<?x?xf32> {
  %r = tensor.reshape %a(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32> // stops: is 6, and the result's is 4
  return %r : tensor<?x?xf32>
}
// -----
// run: ones:3; zeros; 2
func.func @main(%part: tensor<?xf32>, %whole: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %r = tensor.insert_slice %part into %whole[1] [%n] [1] : tensor<?xf32> into tensor<8xf32> // stops: is 3, and the slice's is 2
  return %r : tensor<8xf32>
}
// -----
// run: ones:2x3; ones:2x2
func.func @main(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = tensor.concat dim(0) %a, %b : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32> // stops: axis 1 of operand 1 is 3
  return %r : tensor<?x?xf32>
}
// -----
// run: ones:3; ones:5
// run: ones:1; ones:5 passes
func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = tosa.add %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32> // stops: sizes that disagree
  return %r : tensor<?xf32>
}
// -----
// run: -1
func.func @main(%n: index) -> memref<?xf32> {
  %m = memref.alloc(%n) : memref<?xf32> // stops: is given the size -1
  return %m : memref<?xf32>
}
// -----
// run: ones; 1
// run: ones; 2 passes
func.func @main(%a: tensor<4xf32>, %n: index) -> tensor<6xf32> {
  %zero = arith.constant 0.0 : f32
  %r = tensor.pad %a low[0] high[%n] { // stops: padded axis 0 is 5, and the result's is 6
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %r : tensor<6xf32>
}
