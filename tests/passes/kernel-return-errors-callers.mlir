// pipeline: convert-func-to-llvm, kernel-return-errors
// A caller returns too. A function whose callers are not known keeps its check, to abort.
// CHECK-LABEL: @checked
// CHECK-NOT: cf.assert
// CHECK-LABEL: @pointed_at
// CHECK: cf.assert
// CHECK-LABEL: @main
// CHECK: llvm.call @checked
// CHECK-NEXT: llvm.call @lowerdeck_take_error
// CHECK: llvm.cond_br
// run: true; 7 -> 7
func.func private @checked(%ok: i1) {
  cf.assert %ok, "first"
  return
}

func.func private @pointed_at(%ok: i1) {
  cf.assert %ok, "second"
  return
}

func.func @main(%ok: i1, %x: i32) -> i32 {
  call @checked(%ok) : (i1) -> ()
  %function = constant @pointed_at : (i1) -> ()
  call_indirect %function(%ok) : (i1) -> ()
  return %x : i32
}
