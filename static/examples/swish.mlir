// Swish, or SiLU: x / (1 + exp(-x)).
// A later step shows the polynomial that exp becomes.
!any = tensor<*xelem_type>
!scalar = tensor<elem_type>

func.func @Swish_platform_elem_type(%x: !any) -> !any
    attributes {tf_entry, llvm.emit_c_interface} {
  %one = "tf.Const"() {value = dense<1.0> : !scalar}
      : () -> !scalar
  %neg = "tf.Neg"(%x) : (!any) -> !any
  %exp = "tf.Exp"(%neg) : (!any) -> !any
  %sum = "tf.AddV2"(%one, %exp) : (!scalar, !any) -> !any
  %y = "tf.RealDiv"(%x, %sum) : (!any, !any) -> !any
  return %y : !any
}
