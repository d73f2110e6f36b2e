// GELU in its tanh form, fused into one loop:
// x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))
!any = tensor<*xelem_type>
!scalar = tensor<elem_type>

func.func @Gelu_platform_elem_type(%x: !any) -> !any
    attributes {tf_entry, llvm.emit_c_interface} {
  %half = "tf.Const"() {value = dense<0.5> : !scalar}
      : () -> !scalar
  %one = "tf.Const"() {value = dense<1.0> : !scalar}
      : () -> !scalar
  %a = "tf.Const"() {value = dense<0.044715> : !scalar}
      : () -> !scalar
  %b = "tf.Const"() {value = dense<0.79788456> : !scalar}
      : () -> !scalar
  %x2 = "tf.Mul"(%x, %x) : (!any, !any) -> !any
  %x3 = "tf.Mul"(%x2, %x) : (!any, !any) -> !any
  %ax3 = "tf.Mul"(%a, %x3) : (!scalar, !any) -> !any
  %sum = "tf.AddV2"(%x, %ax3) : (!any, !any) -> !any
  %inner = "tf.Mul"(%b, %sum) : (!scalar, !any) -> !any
  %tanh = "tf.Tanh"(%inner) : (!any) -> !any
  %gate = "tf.AddV2"(%one, %tanh) : (!scalar, !any) -> !any
  %hx = "tf.Mul"(%half, %x) : (!scalar, !any) -> !any
  %y = "tf.Mul"(%hx, %gate) : (!any, !any) -> !any
  return %y : !any
}
