// The root of x * x + y * y. Shapes broadcast.
//
// Step through the passes with the arrow keys:
// four ops become one loop, then vectors, then
// machine code. The trace follows as you type.

!any = tensor<*xelem_type>

func.func @Hypot_platform_elem_type(
    %x: !any, %y: !any) -> !any
    attributes {tf_entry, llvm.emit_c_interface} {
  %xx = "tf.Mul"(%x, %x) : (!any, !any) -> !any
  %yy = "tf.Mul"(%y, %y) : (!any, !any) -> !any
  %sum = "tf.AddV2"(%xx, %yy) : (!any, !any) -> !any
  %root = "tf.Sqrt"(%sum) : (!any) -> !any
  return %root : !any
}
