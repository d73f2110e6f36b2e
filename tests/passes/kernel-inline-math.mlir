// pipeline: kernel-inline-math
// The module's own tanh takes the place of the library's; exp comes from the library.
// CHECK-NOT: @tanh_f32
// CHECK: func.func @f
// CHECK-NOT: math.exp
// CHECK: math.fma
// CHECK: arith.negf
// CHECK-NOT: math.tanh
// run: 0 -> -1.0
func.func private @tanh_f32(%x: f32) -> f32 {
  %0 = arith.negf %x : f32
  return %0 : f32
}

func.func @f(%x: f32) -> f32 {
  %0 = math.exp %x : f32
  %1 = math.tanh %0 : f32
  return %1 : f32
}
