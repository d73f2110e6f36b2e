// prints: 1
// prints: 2
// prints: 3
llvm.mlir.global_ctors ctors = [@second, @first], priorities = [200 : i32, 100 : i32],
    data = [#llvm.zero, #llvm.zero]

llvm.func internal @first() {
  %one = arith.constant 1 : i32
  vector.print %one : i32
  llvm.return
}

llvm.func internal @second() {
  %two = arith.constant 2 : i32
  vector.print %two : i32
  llvm.return
}

llvm.func @main() {
  %three = arith.constant 3 : i32
  vector.print %three : i32
  llvm.return
}
