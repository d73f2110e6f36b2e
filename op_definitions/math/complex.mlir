// Pieces that the complex functions share. Each c64 function is computed through its c128 one.

func.func private @widen_c64(%z: complex<f32>) -> complex<f64> {
  %x = complex.re %z : complex<f32>
  %y = complex.im %z : complex<f32>
  %wide_x = arith.extf %x : f32 to f64
  %wide_y = arith.extf %y : f32 to f64
  %result = complex.create %wide_x, %wide_y : complex<f64>
  return %result : complex<f64>
}

func.func private @narrow_c128(%z: complex<f64>) -> complex<f32> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %narrow_x = arith.truncf %x : f64 to f32
  %narrow_y = arith.truncf %y : f64 to f32
  %result = complex.create %narrow_x, %narrow_y : complex<f32>
  return %result : complex<f32>
}

// Gives the parts of scale * z and the scale, a power of two that keeps products of such parts in
// range. An infinite z gives its direction, and a scale of 0.
func.func private @rescale_c128(%z: complex<f64>) -> (f64, f64, f64) {
  %one = arith.constant 1.0 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %zero = arith.constant 0.0 : f64
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %abs_x = math.absf %x : f64
  %abs_y = math.absf %y : f64
  %size = arith.addf %abs_x, %abs_y : f64
  %upper_limit = arith.constant 2.9073548971824276e+135 : f64
  %lower_limit = arith.constant 3.4395525670743494e-136 : f64
  %shrink = arith.constant 2.1404388173910186e-196 : f64
  %grow = arith.constant 4.671939192445128e+195 : f64
  %is_huge = arith.cmpf ogt, %size, %upper_limit : f64
  %is_tiny = arith.cmpf olt, %size, %lower_limit : f64
  %unless_huge = arith.select %is_tiny, %grow, %one : f64
  %finite_scale = arith.select %is_huge, %shrink, %unless_huge : f64

  %x_is_infinite = arith.cmpf oeq, %abs_x, %infinity : f64
  %y_is_infinite = arith.cmpf oeq, %abs_y, %infinity : f64
  %is_infinite = arith.ori %x_is_infinite, %y_is_infinite : i1
  %scaled_x, %scaled_y, %scale = scf.if %is_infinite -> (f64, f64, f64) {
    %unit_x = arith.select %x_is_infinite, %one, %zero : f64
    %unit_y = arith.select %y_is_infinite, %one, %zero : f64
    %direction_x = math.copysign %unit_x, %x : f64
    %direction_y = math.copysign %unit_y, %y : f64
    scf.yield %direction_x, %direction_y, %zero : f64, f64, f64
  } else {
    %finite_x = arith.mulf %x, %finite_scale : f64
    %finite_y = arith.mulf %y, %finite_scale : f64
    scf.yield %finite_x, %finite_y, %finite_scale : f64, f64, f64
  }
  return %scaled_x, %scaled_y, %scale : f64, f64, f64
}

// The textbook product of a + bi and c + di.
func.func private @product_c128(%a: f64, %b: f64, %c: f64, %d: f64) -> (f64, f64) {
  %bd = arith.mulf %b, %d : f64
  %minus_bd = arith.negf %bd : f64
  %real = math.fma %a, %c, %minus_bd : f64
  %bc = arith.mulf %b, %c : f64
  %imaginary = math.fma %a, %d, %bc : f64
  return %real, %imaginary : f64, f64
}
