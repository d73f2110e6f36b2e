// pipeline: kernel-inline-math
// A definition of several blocks is called, and a rounding that is not to nearest stays.
// CHECK-LABEL: @f(
// CHECK: call @exp_f32
// CHECK: arith.truncf %{{.*}} toward_zero
func.func private @exp_f32(%x: f32) -> f32 {
  cf.br ^done
^done:
  return %x : f32
}

func.func @f(%x: f32) -> bf16 {
  %0 = math.exp %x : f32
  %1 = arith.truncf %0 toward_zero : f32 to bf16
  return %1 : bf16
}
