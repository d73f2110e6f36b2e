// pipeline: convert-func-to-llvm, kernel-return-errors
// CHECK: llvm.cond_br %arg0, ^[[PASSED:.*]], ^[[FAILED:.*]]
// CHECK-NEXT: ^[[FAILED]]:
// CHECK: llvm.call @lowerdeck_report_error
// CHECK-NEXT: %[[ZERO:.*]] = llvm.mlir.zero : i32
// CHECK-NEXT: llvm.return %[[ZERO]]
// CHECK-NEXT: ^[[PASSED]]:
// CHECK: "not \22ok\22\00"
// run: true; 7 -> 7
func.func @f(%ok: i1, %x: i32) -> i32 {
  cf.assert %ok, "not \"ok\""
  return %x : i32
}
