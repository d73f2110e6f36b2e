// run: ones; ones
func.func @main(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %e = tensor.empty() : tensor<4x4xf32>
  %c = linalg.matmul ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32> // stops: reads element 0 of the buffer from `tensor.empty` on line
  return %c : tensor<4x4xf32>
}
// -----
// run: 3
// run: 4 passes
func.func @main(%n: index) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f32
  %m = memref.alloc() : memref<4xf32> // stops: Nothing ever wrote element [3] of output 1
  scf.for %i = %c0 to %n step %c1 {
    memref.store %one, %m[%i] : memref<4xf32>
  }
  return %m : memref<4xf32>
}
// -----
// run:
func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %m = memref.alloc() : memref<2x2xf32> // stops: element [0, 1] of the memref that `func.call` on line
  memref.store %one, %m[%c0, %c0] : memref<2x2xf32>
  %all = memref.cast %m : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%all) : (memref<*xf32>) -> ()
  return
}
// -----
// What was never written stays so through copies, and is no fault until it matters.
// run: 1
// run: 0 passes
func.func @main(%j: index) -> f32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %a = memref.alloca() : memref<2x2xf32>
  memref.store %one, %a[%c0, %c0] : memref<2x2xf32>
  %b = memref.alloc() : memref<2x4xf32>
  %left = memref.subview %b[0, 0] [2, 2] [1, 2] : memref<2x4xf32> to memref<2x2xf32, strided<[4, 2]>>
  memref.copy %a, %left : memref<2x2xf32> to memref<2x2xf32, strided<[4, 2]>>
  %c = memref.alloc() : memref<2x4xf32>
  memref.copy %b, %c : memref<2x4xf32> to memref<2x4xf32>
  %v = memref.load %c[%j, %c0] : memref<2x4xf32> // stops: reads element 4 of
  return %v : f32
}
// -----
// run: 0
memref.global "private" @total : memref<1xi32> = uninitialized
func.func @main(%i: index) -> i32 {
  %m = memref.get_global @total : memref<1xi32>
  %v = memref.load %m[%i] : memref<1xi32> // stops: never written
  return %v : i32
}
// -----
// run: 1.5
func.func @main(%x: f32) -> f32 {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  memref.dealloc %m : memref<f32>
  %other = memref.alloc() : memref<f32>
  memref.store %x, %other[] : memref<f32>
  %v = memref.load %m[] : memref<f32> // stops: after it was freed, by `memref.dealloc` on line
  return %v : f32
}
// -----
// run: 1.5
func.func private @release(%m: memref<f32>) {
  memref.dealloc %m : memref<f32> // stops: again, after `memref.dealloc` on line
  return
}
func.func @main(%x: f32) {
  %m = memref.alloc() : memref<f32>
  memref.dealloc %m : memref<f32>
  call @release(%m) : (memref<f32>) -> ()
  return
}
// -----
// run: 1.5
func.func @main(%x: f32) -> memref<f32> {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  memref.dealloc %m : memref<f32> // stops: and output 1 is still in it
  return %m : memref<f32>
}
// -----
// run: 1.5
func.func private @make(%x: f32) -> memref<f32> {
  %m = memref.alloca() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  return %m : memref<f32>
}
func.func @main(%x: f32) -> f32 {
  %m = call @make(%x) : (f32) -> memref<f32>
  %v = memref.load %m[] : memref<f32> // stops: whose stack was given up
  return %v : f32
}
// -----
// run: 1.5
func.func @main(%x: f32) -> memref<f32> {
  %m = memref.alloca() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  return %m : memref<f32> // stops: on the stack of a call that has ended
}
// -----
// A library may write what it is given.
// run:
llvm.func @frexp(f64, !llvm.ptr) -> f64
llvm.func @main() -> i32 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %x = llvm.mlir.constant(8.0 : f64) : f64
  %p = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %f = llvm.call @frexp(%x, %p) : (f64, !llvm.ptr) -> f64
  %e = llvm.load %p : !llvm.ptr -> i32
  llvm.return %e : i32
}
// -----
// Each turn takes the same stack, and finds it unwritten.
// run: 2
// run: 1 passes
func.func @main(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    memref.alloca_scope {
      %m = memref.alloca() : memref<2xindex>
      memref.store %i, %m[%i] : memref<2xindex>
      %v = memref.load %m[%c0] : memref<2xindex> // stops: never written
      vector.print %v : index
    }
  }
  return
}
