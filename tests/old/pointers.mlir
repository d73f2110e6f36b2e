// The LLVM dialect with types of its own, and pointers that name what they point to.
// prints: 42 1.5
llvm.mlir.global internal constant @format("%d %g\0A\00")
llvm.func @printf(!llvm<"i8*">, ...) -> !llvm.i32

func @main() {
  %zero = llvm.mlir.constant(0 : i32) : !llvm.i32
  %one = llvm.mlir.constant(1 : i32) : !llvm.i32
  %pair = llvm.alloca %one x !llvm<"{ i32, double }"> : (!llvm.i32) -> !llvm<"{ i32, double }*">
  %first = llvm.getelementptr %pair[%zero, %zero]
    : (!llvm<"{ i32, double }*">, !llvm.i32, !llvm.i32) -> !llvm<"i32*">
  %second = llvm.getelementptr %pair[%zero, %one]
    : (!llvm.ptr<struct<(i32, double)>>, i32, i32) -> !llvm.ptr<double>
  %answer = llvm.mlir.constant(42 : i32) : !llvm.i32
  %half = llvm.mlir.constant(1.5 : f64) : !llvm.double
  llvm.store %answer, %first : !llvm.ptr<i32>
  llvm.store %half, %second : !llvm.ptr<f64>
  %whole = llvm.load %pair : !llvm.ptr<struct<(i32, f64)>>
  %int = llvm.extractvalue %whole[0 : i32] : !llvm.struct<(i32, f64)>
  %real = llvm.load %second : !llvm<"double*">
  %null = llvm.mlir.null : !llvm.ptr<f32, 1>
  %text = llvm.mlir.addressof @format : !llvm.ptr<array<7 x i8>>
  %start = llvm.getelementptr %text[0, 0] : (!llvm.ptr<array<7 x i8>>) -> !llvm.ptr<i8>
  %count = llvm.call @printf(%start, %int, %real) : (!llvm.ptr<i8>, i32, f64) -> i32
  llvm.return
}
