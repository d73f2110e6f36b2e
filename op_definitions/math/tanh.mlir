// tanh(x) = (e^2x - 1) / (e^2x + 1), with x = n ln(2) / 2 + r and so e^2x = 2^n e^2r.
//
// With a = r coth(r) + r, e^2r = a / (a - 2r). The series of r coth(r) converges much faster than
// that of exp, and its division merges with the one that tanh needs anyway:
//
//   tanh(x) = ((2^n - 1) a / 2 + r) / ((2^n + 1) a / 2 - r)
//
// Near zero n is 0, and nothing cancels.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @ctanh(f64, f64) -> (f64, f64)

func.func private @tanh_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %half = arith.constant 0.5 : f32
  // The result rounds to 1 from here on. A NaN passes through both selects.
  %highest = arith.constant 10.0 : f32
  %lowest = arith.constant -10.0 : f32
  %is_high = arith.cmpf ogt, %x, %highest : f32
  %lowered = arith.select %is_high, %highest, %x : f32
  %is_low = arith.cmpf olt, %lowered, %lowest : f32
  %clamped = arith.select %is_low, %lowest, %lowered : f32

  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits. The extra 126 makes
  // those the exponent field of 2^n / 2.
  %shifter = arith.constant 12583038.0 : f32
  %two_log2_e = arith.constant 2.88539 : f32
  %shifted = math.fma %clamped, %two_log2_e, %shifter : f32
  %n = arith.subf %shifted, %shifter : f32
  // One part of ln(2) is enough: tanh flattens faster than the error grows with n.
  %minus_half_ln2 = arith.constant -0.3465736 : f32
  %r = math.fma %n, %minus_half_ln2, %clamped : f32
  %fraction_width = arith.constant 23 : i32
  %shifted_bits = arith.bitcast %shifted : f32 to i32
  %exponent = arith.shli %shifted_bits, %fraction_width : i32
  %half_scale = arith.bitcast %exponent : i32 to f32

  // a = 1 + r + r^2 P(r^2).
  %r2 = arith.mulf %r, %r : f32
  %p = func.call @tanh_poly_f32(%r2) : (f32) -> f32
  %slope = math.fma %r, %p, %one : f32
  %a = math.fma %r, %slope, %one : f32

  // Subtracting and negating gives -0 for n = 0, which keeps the sign of tanh(-0).
  %gap = arith.subf %half, %half_scale : f32
  %below = arith.negf %gap : f32
  %above = arith.addf %half_scale, %half : f32
  %minus_r = arith.negf %r : f32
  %numerator = math.fma %below, %a, %r : f32
  %denominator = math.fma %above, %a, %minus_r : f32
  %result = arith.divf %numerator, %denominator : f32
  return %result : f32
}

func.func private @tanh_poly_f32(%t: f32) -> f32 {
  // Degree 1 on [0, 0.0300502], error 2.2e-09. Derived by scripts/coefficients.
  %c0 = arith.constant 0.3333325 : f32
  %c1 = arith.constant -0.022133661 : f32
  %p0 = math.fma %c1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @tanh_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %half = arith.constant 0.5 : f64
  // The result rounds to 1 from here on. A NaN passes through both selects.
  %highest = arith.constant 20.0 : f64
  %lowest = arith.constant -20.0 : f64
  %is_high = arith.cmpf ogt, %x, %highest : f64
  %lowered = arith.select %is_high, %highest, %x : f64
  %is_low = arith.cmpf olt, %lowered, %lowest : f64
  %clamped = arith.select %is_low, %lowest, %lowered : f64

  // Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits. The extra 1022 makes
  // those the exponent field of 2^n / 2.
  %shifter = arith.constant 6755399441056766.0 : f64
  %two_log2_e = arith.constant 2.8853900817779268 : f64
  %shifted = math.fma %clamped, %two_log2_e, %shifter : f64
  %n = arith.subf %shifted, %shifter : f64
  // One part of ln(2) is enough: tanh flattens faster than the error grows with n.
  %minus_half_ln2 = arith.constant -0.34657359027997264 : f64
  %r = math.fma %n, %minus_half_ln2, %clamped : f64
  %fraction_width = arith.constant 52 : i64
  %shifted_bits = arith.bitcast %shifted : f64 to i64
  %exponent = arith.shli %shifted_bits, %fraction_width : i64
  %half_scale = arith.bitcast %exponent : i64 to f64

  // a = 1 + r + r^2 P(r^2).
  %r2 = arith.mulf %r, %r : f64
  %p = func.call @tanh_poly_f64(%r2) : (f64) -> f64
  %slope = math.fma %r, %p, %one : f64
  %a = math.fma %r, %slope, %one : f64

  // Subtracting and negating gives -0 for n = 0, which keeps the sign of tanh(-0).
  %gap = arith.subf %half, %half_scale : f64
  %below = arith.negf %gap : f64
  %above = arith.addf %half_scale, %half : f64
  %minus_r = arith.negf %r : f64
  %numerator = math.fma %below, %a, %r : f64
  %denominator = math.fma %above, %a, %minus_r : f64
  %result = arith.divf %numerator, %denominator : f64
  return %result : f64
}

func.func private @tanh_poly_f64(%t: f64) -> f64 {
  // Degree 4 on [0, 0.0300502], error 8.5e-19. Derived by scripts/coefficients.
  %c0 = arith.constant 0.33333333333333204 : f64
  %c1 = arith.constant -0.022222222221610705 : f64
  %c2 = arith.constant 0.0021164020226567904 : f64
  %c3 = arith.constant -0.00021163393880063407 : f64
  %c4 = arith.constant 2.1187110657517572e-05 : f64
  %p3 = math.fma %c4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @tanh_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @ctanh(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @tanh_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @tanh_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
