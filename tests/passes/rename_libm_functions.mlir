// pipeline: rename-libm-functions
// CHECK: func.func private @tanh.own(
// CHECK: func.func private @cos(
// CHECK: call @tanh.own(
// run: 0 -> 2.0
func.func private @tanh(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %y = math.tanh %x : f64
  %sum = arith.addf %y, %one : f64
  return %sum : f64
}

func.func private @cos(%x: f64) -> f64 {
  %sum = arith.addf %x, %x : f64
  return %sum : f64
}

func.func @f(%x: f64) -> f64 {
  %y = call @tanh(%x) : (f64) -> f64
  %z = call @cos(%y) : (f64) -> f64
  return %z : f64
}
