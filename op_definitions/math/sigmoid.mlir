// sigmoid(x) = e^x / (e^x + 1), with the reduction of exp: e^x = 2^n e^r.
//
// With c = r coth(r / 2), e^r = (c + r) / (c - r). The series of c converges much faster than that
// of exp, and its division merges with the one that sigmoid needs anyway.

func.func private @div_c128(complex<f64>, complex<f64>) -> complex<f64>
func.func private @exp_extreme_f32(f32, f32) -> f32
func.func private @exp_extreme_f64(f64, f64) -> f64
func.func private @exp_reduce_f32(f32) -> (f32, i32)
func.func private @exp_reduce_f64(f64) -> (f64, i64)
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @cexp(f64, f64) -> (f64, f64)
func.func private @cos(f64) -> f64
func.func private @expm1(f64) -> f64

func.func private @sigmoid_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %minus_one = arith.constant -1.0 : f32
  %two = arith.constant 2.0 : f32
  // The result rounds to 1 from here on.
  %highest = arith.constant 18.0 : f32
  %is_high = arith.cmpf ogt, %x, %highest : f32
  %clamped = arith.select %is_high, %highest, %x : f32
  %r, %exponent = func.call @exp_reduce_f32(%clamped) : (f32) -> (f32, i32)
  %scale = arith.bitcast %exponent : i32 to f32
  %r2 = arith.mulf %r, %r : f32
  %p = func.call @sigmoid_poly_f32(%r2) : (f32) -> f32
  // c + r and c - r, where c = 2 + r^2 P(r^2).
  %rising_slope = math.fma %r, %p, %one : f32
  %falling_slope = math.fma %r, %p, %minus_one : f32
  %rising = math.fma %r, %rising_slope, %two : f32
  %falling = math.fma %r, %falling_slope, %two : f32
  %numerator = arith.mulf %scale, %rising : f32
  %denominator = arith.addf %numerator, %falling : f32
  %usual = arith.divf %numerator, %denominator : f32
  // Down here 2^n may not be a normal number, and e^x + 1 is 1.
  %limit = arith.constant -87.0 : f32
  %is_extreme = arith.cmpf olt, %x, %limit : f32
  %result = scf.if %is_extreme -> (f32) {
    %extreme = func.call @exp_extreme_f32(%x, %one) : (f32, f32) -> f32
    scf.yield %extreme : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

func.func private @sigmoid_poly_f32(%t: f32) -> f32 {
  // Degree 1 on [0, 0.120201], error 2.2e-09. Derived by scripts/coefficients.
  %c0 = arith.constant 0.16666625 : f32
  %c1 = arith.constant -0.0027667077 : f32
  %p0 = math.fma %c1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @sigmoid_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %minus_one = arith.constant -1.0 : f64
  %two = arith.constant 2.0 : f64
  // The result rounds to 1 from here on.
  %highest = arith.constant 38.0 : f64
  %is_high = arith.cmpf ogt, %x, %highest : f64
  %clamped = arith.select %is_high, %highest, %x : f64
  %r, %exponent = func.call @exp_reduce_f64(%clamped) : (f64) -> (f64, i64)
  %scale = arith.bitcast %exponent : i64 to f64
  %r2 = arith.mulf %r, %r : f64
  %p = func.call @sigmoid_poly_f64(%r2) : (f64) -> f64
  // c + r and c - r, where c = 2 + r^2 P(r^2).
  %rising_slope = math.fma %r, %p, %one : f64
  %falling_slope = math.fma %r, %p, %minus_one : f64
  %rising = math.fma %r, %rising_slope, %two : f64
  %falling = math.fma %r, %falling_slope, %two : f64
  %numerator = arith.mulf %scale, %rising : f64
  %denominator = arith.addf %numerator, %falling : f64
  %usual = arith.divf %numerator, %denominator : f64
  // Down here 2^n may not be a normal number, and e^x + 1 is 1.
  %limit = arith.constant -708.0 : f64
  %is_extreme = arith.cmpf olt, %x, %limit : f64
  %result = scf.if %is_extreme -> (f64) {
    %extreme = func.call @exp_extreme_f64(%x, %one) : (f64, f64) -> f64
    scf.yield %extreme : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @sigmoid_poly_f64(%t: f64) -> f64 {
  // Degree 4 on [0, 0.120201], error 8.5e-19. Derived by scripts/coefficients.
  %c0 = arith.constant 0.16666666666666602 : f64
  %c1 = arith.constant -0.002777777777701338 : f64
  %c2 = arith.constant 6.61375632080247e-05 : f64
  %c3 = arith.constant -1.6533901468799537e-06 : f64
  %c4 = arith.constant 4.138107550296401e-08 : f64
  %p3 = math.fma %c4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

// e^z / (1 + e^z) on the left and 1 / (1 + e^-z) on the right, so that the power cannot overflow.
func.func private @sigmoid_c128(%z: complex<f64>) -> complex<f64> {
  %zero = arith.constant 0.0 : f64
  %minus_half = arith.constant -0.5 : f64
  %half = arith.constant 0.5 : f64
  %one = arith.constant 1.0 : f64
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %is_left = arith.cmpf olt, %x, %zero : f64
  %minus_x = arith.negf %x : f64
  %minus_y = arith.negf %y : f64
  %u = arith.select %is_left, %x, %minus_x : f64
  %v = arith.select %is_left, %y, %minus_y : f64
  %power_real, %power_imaginary = func.call @cexp(%u, %v) : (f64, f64) -> (f64, f64)
  // Near the poles, 1 + e^u cos(v) cancels. expm1(u) cos(v) + 2 cos(v / 2)^2 does not.
  %may_cancel = arith.cmpf olt, %power_real, %minus_half : f64
  %sum_real = scf.if %may_cancel -> (f64) {
    %expm1_u = func.call @expm1(%u) : (f64) -> f64
    %cos_v = func.call @cos(%v) : (f64) -> f64
    %half_v = arith.mulf %v, %half : f64
    %cos_half = func.call @cos(%half_v) : (f64) -> f64
    %twice = arith.addf %cos_half, %cos_half : f64
    %cos_plus_one = arith.mulf %twice, %cos_half : f64
    %careful = math.fma %expm1_u, %cos_v, %cos_plus_one : f64
    scf.yield %careful : f64
  } else {
    %plain = arith.addf %power_real, %one : f64
    scf.yield %plain : f64
  }
  %top_real = arith.select %is_left, %power_real, %one : f64
  %top_imaginary = arith.select %is_left, %power_imaginary, %zero : f64
  %numerator = complex.create %top_real, %top_imaginary : complex<f64>
  %denominator = complex.create %sum_real, %power_imaginary : complex<f64>
  %result = func.call @div_c128(%numerator, %denominator)
      : (complex<f64>, complex<f64>) -> complex<f64>
  return %result : complex<f64>
}

func.func private @sigmoid_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @sigmoid_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
