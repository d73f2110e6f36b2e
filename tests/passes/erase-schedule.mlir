// pipeline: test-transform-dialect-erase-schedule
// CHECK: func.func @kept
// CHECK-NOT: transform.named_sequence
func.func @kept() {
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.yield
  }
}
