func.func @main(%plus: f32, %minus: f32, %n: i32) -> (f32, i32) {
  %one = arith.constant 1.0 : f32
  %top = arith.maximumf %plus, %minus : f32
  %sign = math.copysign %one, %top : f32
  %q = arith.ceildivsi %n, %n : i32
  return %sign, %q : f32, i32
}
