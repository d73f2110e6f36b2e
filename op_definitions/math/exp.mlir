// e^x = 2^n e^r, where n is the integer nearest to x / ln(2), so that |r| <= ln(2) / 2.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @cexp(f64, f64) -> (f64, f64)

func.func private @exp_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %r, %exponent = func.call @exp_reduce_f32(%x) : (f32) -> (f32, i32)
  %exp_r = func.call @exp_reduced_f32(%r) : (f32) -> f32
  %scale = arith.bitcast %exponent : i32 to f32
  %usual = arith.mulf %exp_r, %scale : f32
  // Past this limit 2^n may not be a normal number.
  %limit = arith.constant 87.0 : f32
  %magnitude = math.absf %x : f32
  %is_extreme = arith.cmpf ogt, %magnitude, %limit : f32
  %result = scf.if %is_extreme -> (f32) {
    %extreme = func.call @exp_extreme_f32(%x, %one) : (f32, f32) -> f32
    scf.yield %extreme : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

// Gives r and the bits of 2^n. If n is out of range the bits wrap, and a caller can add to the
// exponent field to bring them back.
func.func private @exp_reduce_f32(%x: f32) -> (f32, i32) {
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits. The extra 127 is
  // the exponent's bias.
  %shifter = arith.constant 12583039.0 : f32
  %log2_e = arith.constant 1.442695 : f32
  %shifted = math.fma %x, %log2_e, %shifter : f32
  %n = arith.subf %shifted, %shifter : f32
  // ln(2) comes in two parts, because its rounding error is multiplied by n.
  %minus_ln2_high = arith.constant -0.6931472 : f32
  %minus_ln2_low = arith.constant 1.9046542e-09 : f32
  %r_high = math.fma %n, %minus_ln2_high, %x : f32
  %r = math.fma %n, %minus_ln2_low, %r_high : f32
  %fraction_width = arith.constant 23 : i32
  %shifted_bits = arith.bitcast %shifted : f32 to i32
  %exponent = arith.shli %shifted_bits, %fraction_width : i32
  return %r, %exponent : f32, i32
}

// e^r = 1 + r P(r).
func.func private @exp_reduced_f32(%r: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %p = func.call @exp_poly_f32(%r) : (f32) -> f32
  %result = math.fma %r, %p, %one : f32
  return %result : f32
}

// factor * e^x for large |x|. It scales in two steps, so that only the last one can overflow or
// round to a denormal.
func.func private @exp_extreme_f32(%x: f32, %factor: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %lowest = arith.constant -105.0 : f32
  %highest = arith.constant 90.0 : f32
  %is_low = arith.cmpf olt, %x, %lowest : f32
  %raised = arith.select %is_low, %lowest, %x : f32
  %is_high = arith.cmpf ogt, %raised, %highest : f32
  %clamped = arith.select %is_high, %highest, %raised : f32
  %r, %exponent = func.call @exp_reduce_f32(%clamped) : (f32) -> (f32, i32)
  %exp_r = func.call @exp_reduced_f32(%r) : (f32) -> f32
  %tiny = arith.constant 2.3283064e-10 : f32
  %huge = arith.constant 4294967296.0 : f32
  %is_negative = arith.cmpf olt, %x, %zero : f32
  %last_step = arith.select %is_negative, %tiny, %huge : f32
  // Subtracting the bits of powers of two divides them.
  %one_bits = arith.bitcast %one : f32 to i32
  %last_bits = arith.bitcast %last_step : f32 to i32
  %last_exponent = arith.subi %last_bits, %one_bits : i32
  %first_bits = arith.subi %exponent, %last_exponent : i32
  %first_step = arith.bitcast %first_bits : i32 to f32
  %partial = arith.mulf %exp_r, %first_step : f32
  %last_factor = arith.mulf %last_step, %factor : f32
  %result = arith.mulf %partial, %last_factor : f32
  return %result : f32
}

func.func private @exp_poly_f32(%t: f32) -> f32 {
  // Degree 4 on [-0.3467, 0.3467], error 9.3e-08. Derived by scripts/coefficients.
  %c0 = arith.constant 0.9999997 : f32
  %c1 = arith.constant 0.49999148 : f32
  %c2 = arith.constant 0.16667637 : f32
  %c3 = arith.constant 0.0418981 : f32
  %c4 = arith.constant 0.008290317 : f32
  %p3 = math.fma %c4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @exp_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %r, %exponent = func.call @exp_reduce_f64(%x) : (f64) -> (f64, i64)
  %exp_r = func.call @exp_reduced_f64(%r) : (f64) -> f64
  %scale = arith.bitcast %exponent : i64 to f64
  %usual = arith.mulf %exp_r, %scale : f64
  // Past this limit 2^n may not be a normal number.
  %limit = arith.constant 708.0 : f64
  %magnitude = math.absf %x : f64
  %is_extreme = arith.cmpf ogt, %magnitude, %limit : f64
  %result = scf.if %is_extreme -> (f64) {
    %extreme = func.call @exp_extreme_f64(%x, %one) : (f64, f64) -> f64
    scf.yield %extreme : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @exp_reduce_f64(%x: f64) -> (f64, i64) {
  // Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits. The extra 1023 is
  // the exponent's bias.
  %shifter = arith.constant 6755399441056767.0 : f64
  %log2_e = arith.constant 1.4426950408889634 : f64
  %shifted = math.fma %x, %log2_e, %shifter : f64
  %n = arith.subf %shifted, %shifter : f64
  // ln(2) comes in two parts, because its rounding error is multiplied by n.
  %minus_ln2_high = arith.constant -0.6931471805599453 : f64
  %minus_ln2_low = arith.constant -2.3190468138462996e-17 : f64
  %r_high = math.fma %n, %minus_ln2_high, %x : f64
  %r = math.fma %n, %minus_ln2_low, %r_high : f64
  %fraction_width = arith.constant 52 : i64
  %shifted_bits = arith.bitcast %shifted : f64 to i64
  %exponent = arith.shli %shifted_bits, %fraction_width : i64
  return %r, %exponent : f64, i64
}

func.func private @exp_reduced_f64(%r: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %p = func.call @exp_poly_f64(%r) : (f64) -> f64
  %result = math.fma %r, %p, %one : f64
  return %result : f64
}

func.func private @exp_extreme_f64(%x: f64, %factor: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %lowest = arith.constant -746.0 : f64
  %highest = arith.constant 711.0 : f64
  %is_low = arith.cmpf olt, %x, %lowest : f64
  %raised = arith.select %is_low, %lowest, %x : f64
  %is_high = arith.cmpf ogt, %raised, %highest : f64
  %clamped = arith.select %is_high, %highest, %raised : f64
  %r, %exponent = func.call @exp_reduce_f64(%clamped) : (f64) -> (f64, i64)
  %exp_r = func.call @exp_reduced_f64(%r) : (f64) -> f64
  %tiny = arith.constant 5.421010862427522e-20 : f64
  %huge = arith.constant 1.8446744073709552e+19 : f64
  %is_negative = arith.cmpf olt, %x, %zero : f64
  %last_step = arith.select %is_negative, %tiny, %huge : f64
  // Subtracting the bits of powers of two divides them.
  %one_bits = arith.bitcast %one : f64 to i64
  %last_bits = arith.bitcast %last_step : f64 to i64
  %last_exponent = arith.subi %last_bits, %one_bits : i64
  %first_bits = arith.subi %exponent, %last_exponent : i64
  %first_step = arith.bitcast %first_bits : i64 to f64
  %partial = arith.mulf %exp_r, %first_step : f64
  %last_factor = arith.mulf %last_step, %factor : f64
  %result = arith.mulf %partial, %last_factor : f64
  return %result : f64
}

func.func private @exp_poly_f64(%t: f64) -> f64 {
  // Degree 10 on [-0.3467, 0.3467], error 4.3e-18. Derived by scripts/coefficients.
  %c0 = arith.constant 1.0 : f64
  %c1 = arith.constant 0.5000000000000011 : f64
  %c2 = arith.constant 0.16666666666666471 : f64
  %c3 = arith.constant 0.0416666666665298 : f64
  %c4 = arith.constant 0.008333333333473586 : f64
  %c5 = arith.constant 0.0013888888943434932 : f64
  %c6 = arith.constant 0.000198412695335979 : f64
  %c7 = arith.constant 2.480149339544632e-05 : f64
  %c8 = arith.constant 2.7557571510628927e-06 : f64
  %c9 = arith.constant 2.7630135028765586e-07 : f64
  %c10 = arith.constant 2.500296562610013e-08 : f64
  %t2 = arith.mulf %t, %t : f64
  %p8 = math.fma %c10, %t2, %c8 : f64
  %p6 = math.fma %p8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %p7 = math.fma %c9, %t2, %c7 : f64
  %p5 = math.fma %p7, %t2, %c5 : f64
  %p3 = math.fma %p5, %t2, %c3 : f64
  %tail = math.fma %p3, %t, %p2 : f64
  %p1 = math.fma %tail, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @exp_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @cexp(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @exp_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @exp_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
