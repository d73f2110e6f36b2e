// Keeps x between two bounds. All three broadcast, so a
// bound may be a scalar, a row or a column.
!any = tensor<*xelem_type>

func.func @Clamp_platform_elem_type(
    %x: !any, %low: !any, %high: !any) -> !any
    attributes {tf_entry, llvm.emit_c_interface} {
  %raised = "tf.Maximum"(%x, %low) : (!any, !any) -> !any
  %over = "tf.Less"(%high, %raised)
      : (!any, !any) -> tensor<*xi1>
  %y = "tf.SelectV2"(%over, %high, %raised)
      : (tensor<*xi1>, !any, !any) -> !any
  return %y : !any
}
