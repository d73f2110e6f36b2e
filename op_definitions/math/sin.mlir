// sin(x) = (-1)^n sin(r), where x = n pi + r and |r| <= pi / 2.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @csin(f64, f64) -> (f64, f64)
func.func private @sin(f64) -> f64
func.func private @sinf(f32) -> f32

func.func private @sin_f32(%x: f32) -> f32 {
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
  %shifter = arith.constant 12582912.0 : f32
  %inverse_pi = arith.constant 0.31830987 : f32
  %shifted = math.fma %x, %inverse_pi, %shifter : f32
  %n = arith.subf %shifted, %shifter : f32
  %r = func.call @sin_reduce_f32(%x, %n) : (f32, f32) -> f32
  %usual = func.call @sin_reduced_f32(%r, %shifted) : (f32, f32) -> f32
  %is_huge = func.call @sin_is_huge_f32(%x) : (f32) -> i1
  %result = scf.if %is_huge -> (f32) {
    %huge = func.call @sinf(%x) : (f32) -> f32
    scf.yield %huge : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

// Past this limit the rounding of 1 / pi pushes r out of the polynomials' intervals.
func.func private @sin_is_huge_f32(%x: f32) -> i1 {
  %limit = arith.constant 131072.0 : f32
  %magnitude = math.absf %x : f32
  %result = arith.cmpf ogt, %magnitude, %limit : f32
  return %result : i1
}

// x - n pi, with pi in three parts. A step that cancels is exact, so r keeps its relative accuracy
// next to a multiple of pi. The parts have one sign, so that -0 stays -0.
func.func private @sin_reduce_f32(%x: f32, %n: f32) -> f32 {
  %minus_pi_high = arith.constant -3.1415925 : f32
  %minus_pi_middle = arith.constant -1.5099579e-07 : f32
  %minus_pi_low = arith.constant -1.0780606e-14 : f32
  %r_high = math.fma %n, %minus_pi_high, %x : f32
  %r_middle = math.fma %n, %minus_pi_middle, %r_high : f32
  %r = math.fma %n, %minus_pi_low, %r_middle : f32
  return %r : f32
}

// sin(r) = r + r^3 P(r^2), negated if the lowest bit of `shifted` is set.
func.func private @sin_reduced_f32(%r: f32, %shifted: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %minus_one = arith.constant -1.0 : f32
  %r2 = arith.mulf %r, %r : f32
  %p = func.call @sin_poly_f32(%r2) : (f32) -> f32
  // Adding 0 turns -0 into 0. P is negative, so the sum below keeps the sign of a zero r.
  %r3 = math.fma %r2, %r, %zero : f32
  %sum = math.fma %r3, %p, %r : f32
  // Rounding can carry the sum just past 1, where a caller's asin or sqrt would give NaN.
  %is_high = arith.cmpf ogt, %sum, %one : f32
  %lowered = arith.select %is_high, %one, %sum : f32
  %is_low = arith.cmpf olt, %lowered, %minus_one : f32
  %sin_r = arith.select %is_low, %minus_one, %lowered : f32
  %sign_position = arith.constant 31 : i32
  %shifted_bits = arith.bitcast %shifted : f32 to i32
  %sign = arith.shli %shifted_bits, %sign_position : i32
  %sin_bits = arith.bitcast %sin_r : f32 to i32
  %result_bits = arith.xori %sin_bits, %sign : i32
  %result = arith.bitcast %result_bits : i32 to f32
  return %result : f32
}

func.func private @sin_poly_f32(%t: f32) -> f32 {
  // Degree 3 on [0, 2.48693], error 6.6e-09. Derived by scripts/coefficients.
  %c0 = arith.constant -0.1666666 : f32
  %c1 = arith.constant 0.008333067 : f32
  %c2 = arith.constant -0.00019809553 : f32
  %c3 = arith.constant 2.6054595e-06 : f32
  %p2 = math.fma %c3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @sin_f64(%x: f64) -> f64 {
  // Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits.
  %shifter = arith.constant 6755399441055744.0 : f64
  %inverse_pi = arith.constant 0.3183098861837907 : f64
  %shifted = math.fma %x, %inverse_pi, %shifter : f64
  %n = arith.subf %shifted, %shifter : f64
  %r = func.call @sin_reduce_f64(%x, %n) : (f64, f64) -> f64
  %usual = func.call @sin_reduced_f64(%r, %shifted) : (f64, f64) -> f64
  %is_huge = func.call @sin_is_huge_f64(%x) : (f64) -> i1
  %result = scf.if %is_huge -> (f64) {
    %huge = func.call @sin(%x) : (f64) -> f64
    scf.yield %huge : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @sin_is_huge_f64(%x: f64) -> i1 {
  %limit = arith.constant 35184372088832.0 : f64
  %magnitude = math.absf %x : f64
  %result = arith.cmpf ogt, %magnitude, %limit : f64
  return %result : i1
}

func.func private @sin_reduce_f64(%x: f64, %n: f64) -> f64 {
  %minus_pi_high = arith.constant -3.141592653589793 : f64
  %minus_pi_middle = arith.constant -1.224646799147353e-16 : f64
  %minus_pi_low = arith.constant -2.165713347843828e-32 : f64
  %r_high = math.fma %n, %minus_pi_high, %x : f64
  %r_middle = math.fma %n, %minus_pi_middle, %r_high : f64
  %r = math.fma %n, %minus_pi_low, %r_middle : f64
  return %r : f64
}

func.func private @sin_reduced_f64(%r: f64, %shifted: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %minus_one = arith.constant -1.0 : f64
  %r2 = arith.mulf %r, %r : f64
  %p = func.call @sin_poly_f64(%r2) : (f64) -> f64
  // Adding 0 turns -0 into 0. P is negative, so the sum below keeps the sign of a zero r.
  %r3 = math.fma %r2, %r, %zero : f64
  %sum = math.fma %r3, %p, %r : f64
  // Rounding can carry the sum just past 1, where a caller's asin or sqrt would give NaN.
  %is_high = arith.cmpf ogt, %sum, %one : f64
  %lowered = arith.select %is_high, %one, %sum : f64
  %is_low = arith.cmpf olt, %lowered, %minus_one : f64
  %sin_r = arith.select %is_low, %minus_one, %lowered : f64
  %sign_position = arith.constant 63 : i64
  %shifted_bits = arith.bitcast %shifted : f64 to i64
  %sign = arith.shli %shifted_bits, %sign_position : i64
  %sin_bits = arith.bitcast %sin_r : f64 to i64
  %result_bits = arith.xori %sin_bits, %sign : i64
  %result = arith.bitcast %result_bits : i64 to f64
  return %result : f64
}

func.func private @sin_poly_f64(%t: f64) -> f64 {
  // Degree 7 on [0, 2.48693], error 5.3e-19. Derived by scripts/coefficients.
  %c0 = arith.constant -0.16666666666666666 : f64
  %c1 = arith.constant 0.008333333333333205 : f64
  %c2 = arith.constant -0.00019841269841211476 : f64
  %c3 = arith.constant 2.755731921135373e-06 : f64
  %c4 = arith.constant -2.505210688164776e-08 : f64
  %c5 = arith.constant 1.605893973690199e-10 : f64
  %c6 = arith.constant -7.642983844478443e-13 : f64
  %c7 = arith.constant 2.7210221538107234e-15 : f64
  %p6 = math.fma %c7, %t, %c6 : f64
  %p5 = math.fma %p6, %t, %c5 : f64
  %p4 = math.fma %p5, %t, %c4 : f64
  %p3 = math.fma %p4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @sin_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @csin(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @sin_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @sin_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
