// |x|^y = exp(y log|x|). exp magnifies the error of its argument by up to the largest exponent, so
// the logarithm needs extra bits: f32 takes it in f64, and f64 in pairs of a high and a low part.

func.func private @exp_reduce_f64(f64) -> (f64, i64)
func.func private @exp_reduced_f64(f64) -> f64
func.func private @log_is_unusual_f32(f32) -> i1
func.func private @log_is_unusual_f64(f64) -> i1
func.func private @log_reduce_f32(f32) -> (f32, f32)
func.func private @log_reduce_f64(f64) -> (f64, f64)
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @product_c128(f64, f64, f64, f64) -> (f64, f64)
func.func private @rescale_c128(complex<f64>) -> (f64, f64, f64)
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @atan2(f64, f64) -> f64
func.func private @cexp(f64, f64) -> (f64, f64)
func.func private @cos(f64) -> f64
func.func private @cpow(f64, f64, f64, f64) -> (f64, f64)
func.func private @pow(f64, f64) -> f64
func.func private @powf(f32, f32) -> f32
func.func private @sin(f64) -> f64

func.func private @pow_f32(%x: f32, %y: f32) -> f32 {
  %a = math.absf %x : f32
  %usual, %is_extreme = func.call @pow_normal_f32(%a, %y) : (f32, f32) -> (f32, i1)
  // This is also true for a negative x.
  %is_unusual_base = func.call @log_is_unusual_f32(%x) : (f32) -> i1
  %is_unusual = arith.ori %is_unusual_base, %is_extreme : i1
  %result = scf.if %is_unusual -> (f32) {
    %unusual = func.call @pow_unusual_f32(%x, %y, %usual, %is_extreme) : (f32, f32, f32, i1) -> f32
    scf.yield %unusual : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

// Negative and zero bases are common in data, so they stay in vector code. The rest goes to libm.
func.func private @pow_unusual_f32(%x: f32, %y: f32, %usual: f32, %is_extreme: i1) -> f32 {
  %zero = arith.constant 0.0 : f32
  %half = arith.constant 0.5 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %is_zero = arith.cmpf oeq, %x, %zero : f32
  %is_positive_power = arith.cmpf ogt, %y, %zero : f32
  %vanishes = arith.andi %is_zero, %is_positive_power : i1
  %magnitude = arith.select %vanishes, %zero, %usual : f32

  %whole_y = math.roundeven %y : f32
  %is_fraction = arith.cmpf one, %whole_y, %y : f32
  %half_y = arith.mulf %whole_y, %half : f32
  %whole_half_y = math.roundeven %half_y : f32
  %is_whole_odd = arith.cmpf one, %whole_half_y, %half_y : f32
  %signed = math.copysign %magnitude, %x : f32
  %of_integer = arith.select %is_whole_odd, %signed, %magnitude : f32
  %is_negative = arith.cmpf olt, %x, %zero : f32
  %of_fraction = arith.select %is_negative, %nan, %magnitude : f32
  %vector_result = arith.select %is_fraction, %of_fraction, %of_integer : f32

  %a = math.absf %x : f32
  %is_special_base = func.call @log_is_unusual_f32(%a) : (f32) -> i1
  %is_special = arith.ori %is_special_base, %is_extreme : i1
  %is_settled = arith.andi %is_special, %vanishes : i1
  %needs_libm = arith.xori %is_special, %is_settled : i1
  %result = scf.if %needs_libm -> (f32) {
    %special = func.call @powf(%x, %y) : (f32, f32) -> f32
    scf.yield %special : f32
  } else {
    scf.yield %vector_result : f32
  }
  return %result : f32
}

// a^y for a positive normal a, and whether it is too close to overflow or underflow to hold.
func.func private @pow_normal_f32(%a: f32, %y: f32) -> (f32, i1) {
  %one = arith.constant 1.0 : f32
  // log2(a) = s P(s^2) - k, where s = (m - 1) / (m + 1).
  %m, %k = func.call @log_reduce_f32(%a) : (f32) -> (f32, f32)
  %wide_m = arith.extf %m : f32 to f64
  %wide_k = arith.extf %k : f32 to f64
  %wide_y = arith.extf %y : f32 to f64
  %wide_one = arith.constant 1.0 : f64
  %numerator = arith.subf %wide_m, %wide_one : f64
  %denominator = arith.addf %wide_m, %wide_one : f64
  %s = arith.divf %numerator, %denominator : f64
  %s2 = arith.mulf %s, %s : f64
  %p = func.call @pow_log2_poly_f64(%s2) : (f64) -> f64
  %minus_k = arith.negf %wide_k : f64
  %log2_a = math.fma %s, %p, %minus_k : f64
  %power = arith.mulf %wide_y, %log2_a : f64

  // 2^power = 2^n (1 + r Q(r)). Once n is split off, f32 is enough.
  %wide_n = math.roundeven %power : f64
  %wide_r = arith.subf %power, %wide_n : f64
  %n = arith.truncf %wide_n : f64 to f32
  %r = arith.truncf %wide_r : f64 to f32
  %q = func.call @pow_exp2_poly_f32(%r) : (f32) -> f32
  %exp2_r = math.fma %r, %q, %one : f32
  // The addition leaves n + 127, the exponent field of 2^n, in the low bits.
  %shifter = arith.constant 12583039.0 : f32
  %fraction_width = arith.constant 23 : i32
  %shifted = arith.addf %n, %shifter : f32
  %shifted_bits = arith.bitcast %shifted : f32 to i32
  %exponent = arith.shli %shifted_bits, %fraction_width : i32
  %scale = arith.bitcast %exponent : i32 to f32
  %result = arith.mulf %exp2_r, %scale : f32
  %limit = arith.constant 126.0 : f32
  %size = math.absf %n : f32
  %is_extreme = arith.cmpf ugt, %size, %limit : f32
  return %result, %is_extreme : f32, i1
}

func.func private @pow_exp2_poly_f32(%t: f32) -> f32 {
  // Degree 4 on [-0.5, 0.5], error 1.1e-07. Derived by scripts/coefficients.
  %c0 = arith.constant 0.693147 : f32
  %c1 = arith.constant 0.24022242 : f32
  %c2 = arith.constant 0.055507336 : f32
  %c3 = arith.constant 0.009671514 : f32
  %c4 = arith.constant 0.0013264781 : f32
  %p3 = math.fma %c4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @pow_f64(%x: f64, %y: f64) -> f64 {
  %a = math.absf %x : f64
  %usual, %is_extreme = func.call @pow_normal_f64(%a, %y) : (f64, f64) -> (f64, i1)
  // This is also true for a negative x.
  %is_unusual_base = func.call @log_is_unusual_f64(%x) : (f64) -> i1
  %is_unusual = arith.ori %is_unusual_base, %is_extreme : i1
  %result = scf.if %is_unusual -> (f64) {
    %unusual = func.call @pow_unusual_f64(%x, %y, %usual, %is_extreme) : (f64, f64, f64, i1) -> f64
    scf.yield %unusual : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @pow_unusual_f64(%x: f64, %y: f64, %usual: f64, %is_extreme: i1) -> f64 {
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  %is_zero = arith.cmpf oeq, %x, %zero : f64
  %is_positive_power = arith.cmpf ogt, %y, %zero : f64
  %vanishes = arith.andi %is_zero, %is_positive_power : i1
  %magnitude = arith.select %vanishes, %zero, %usual : f64

  %whole_y = math.roundeven %y : f64
  %is_fraction = arith.cmpf one, %whole_y, %y : f64
  %half_y = arith.mulf %whole_y, %half : f64
  %whole_half_y = math.roundeven %half_y : f64
  %is_whole_odd = arith.cmpf one, %whole_half_y, %half_y : f64
  %signed = math.copysign %magnitude, %x : f64
  %of_integer = arith.select %is_whole_odd, %signed, %magnitude : f64
  %is_negative = arith.cmpf olt, %x, %zero : f64
  %of_fraction = arith.select %is_negative, %nan, %magnitude : f64
  %vector_result = arith.select %is_fraction, %of_fraction, %of_integer : f64

  %a = math.absf %x : f64
  %is_special_base = func.call @log_is_unusual_f64(%a) : (f64) -> i1
  %is_special = arith.ori %is_special_base, %is_extreme : i1
  %is_settled = arith.andi %is_special, %vanishes : i1
  %needs_libm = arith.xori %is_special, %is_settled : i1
  %result = scf.if %needs_libm -> (f64) {
    %special = func.call @pow(%x, %y) : (f64, f64) -> f64
    scf.yield %special : f64
  } else {
    scf.yield %vector_result : f64
  }
  return %result : f64
}

func.func private @pow_log2_poly_f64(%t: f64) -> f64 {
  // Degree 4 on [0, 0.0294466], error 4.2e-12. Derived by scripts/coefficients.
  %c0 = arith.constant 2.8853900817901006 : f64
  %c1 = arith.constant 0.9617966733231513 : f64
  %c2 = arith.constant 0.577083588700405 : f64
  %c3 = arith.constant 0.4116724841845404 : f64
  %c4 = arith.constant 0.34073464206619414 : f64
  %p3 = math.fma %c4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

// a^y for a positive normal a, and whether it is too close to overflow or underflow to hold.
func.func private @pow_normal_f64(%a: f64, %y: f64) -> (f64, i1) {
  %half_log, %half_log_low = func.call @pow_half_log_f64(%a) : (f64) -> (f64, f64)
  %twice_y = arith.addf %y, %y : f64
  %power = arith.mulf %twice_y, %half_log : f64
  %minus_power = arith.negf %power : f64
  %power_error = math.fma %twice_y, %half_log, %minus_power : f64
  %power_low = math.fma %twice_y, %half_log_low, %power_error : f64
  %r_high, %exponent = func.call @exp_reduce_f64(%power) : (f64) -> (f64, i64)
  %r = arith.addf %r_high, %power_low : f64
  %exp_r = func.call @exp_reduced_f64(%r) : (f64) -> f64
  %scale = arith.bitcast %exponent : i64 to f64
  %result = arith.mulf %exp_r, %scale : f64
  %limit = arith.constant 708.0 : f64
  %size = math.absf %power : f64
  %is_extreme = arith.cmpf ugt, %size, %limit : f64
  return %result, %is_extreme : f64, i1
}

// log(a) / 2 = atanh(s) - k ln(2) / 2 as a high and a low part, where s = (m - 1) / (m + 1) and
// atanh(s) = s + s^3 w. Each "error" is what an operation lost in rounding, recovered by an FMA.
func.func private @pow_half_log_f64(%a: f64) -> (f64, f64) {
  %one = arith.constant 1.0 : f64
  %minus_two = arith.constant -2.0 : f64
  %m, %k = func.call @log_reduce_f64(%a) : (f64) -> (f64, f64)
  %f = arith.subf %m, %one : f64
  %divisor = arith.addf %m, %one : f64
  %inverse = arith.divf %one, %divisor : f64
  %s = arith.mulf %f, %inverse : f64
  // f - s (2 + f), since the divisor itself is rounded.
  %minus_s = arith.negf %s : f64
  %partial_remainder = math.fma %s, %minus_two, %f : f64
  %remainder = math.fma %minus_s, %f, %partial_remainder : f64
  %s_low = arith.mulf %remainder, %inverse : f64

  %s2 = arith.mulf %s, %s : f64
  %minus_s2 = arith.negf %s2 : f64
  %s2_error = math.fma %s, %s, %minus_s2 : f64
  %s3 = arith.mulf %s2, %s : f64
  %minus_s3 = arith.negf %s3 : f64
  %s3_error = math.fma %s2, %s, %minus_s3 : f64
  %s3_low = math.fma %s2_error, %s, %s3_error : f64

  // w = 1/3 + s^2 P(s^2).
  %third = arith.constant 0.3333333333333333 : f64
  %third_low = arith.constant 1.850371707708594e-17 : f64
  %p = func.call @pow_atanh_poly_f64(%s2) : (f64) -> f64
  %w = math.fma %s2, %p, %third : f64
  %w_step = arith.subf %third, %w : f64
  %w_error = math.fma %s2, %p, %w_step : f64
  %w_low = arith.addf %w_error, %third_low : f64

  %atanh = math.fma %s3, %w, %s : f64
  %atanh_step = arith.subf %s, %atanh : f64
  %atanh_error = math.fma %s3, %w, %atanh_step : f64
  // s_low enters through the derivative of atanh, 1 + s^2 + s^4 + ...
  %slope_excess = math.fma %s2, %s2, %s2 : f64
  %from_s = math.fma %s_low, %slope_excess, %s_low : f64
  %from_s_and_s3 = math.fma %s3_low, %w, %from_s : f64
  %from_all = math.fma %s3, %w_low, %from_s_and_s3 : f64
  %atanh_low = arith.addf %atanh_error, %from_all : f64

  // The high part of -ln(2) / 2 has 42 bits, so that its product with k is exact.
  %step_high = arith.constant -0.34657359027994517 : f64
  %step_low = arith.constant -2.7489615093541856e-14 : f64
  %steps = arith.mulf %k, %step_high : f64
  %high = arith.addf %steps, %atanh : f64
  %absorbed = arith.subf %high, %steps : f64
  %high_error = arith.subf %atanh, %absorbed : f64
  %tails = math.fma %k, %step_low, %atanh_low : f64
  %low = arith.addf %high_error, %tails : f64
  return %high, %low : f64, f64
}

func.func private @pow_atanh_poly_f64(%t: f64) -> f64 {
  // Degree 6 on [0, 0.0294466], error 1.1e-20. Derived by scripts/coefficients.
  %c0 = arith.constant 0.2000000000000113 : f64
  %c1 = arith.constant 0.1428571428504843 : f64
  %c2 = arith.constant 0.11111111260208034 : f64
  %c3 = arith.constant 0.09090892161740867 : f64
  %c4 = arith.constant 0.07693379680280409 : f64
  %c5 = arith.constant 0.06628385036232542 : f64
  %c6 = arith.constant 0.06598387529943117 : f64
  %p5 = math.fma %c6, %t, %c5 : f64
  %p4 = math.fma %p5, %t, %c4 : f64
  %p3 = math.fma %p4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

// z^w = exp(w log(z)). As in pow_f64, the logarithm and the product have a high and a low part.
func.func private @pow_c128(%z: complex<f64>, %w: complex<f64>) -> complex<f64> {
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %u = complex.re %w : complex<f64>
  %v = complex.im %w : complex<f64>
  %log_size, %log_size_low, %angle, %angle_low = func.call @pow_log_c128(%z)
      : (complex<f64>) -> (f64, f64, f64, f64)
  %minus_v = arith.negf %v : f64
  %growth, %growth_low = func.call @pow_dot_f64(
      %u, %log_size, %log_size_low, %minus_v, %angle, %angle_low)
      : (f64, f64, f64, f64, f64, f64) -> (f64, f64)
  %turn, %turn_low = func.call @pow_dot_f64(%v, %log_size, %log_size_low, %u, %angle, %angle_low)
      : (f64, f64, f64, f64, f64, f64) -> (f64, f64)
  %rough_x, %rough_y = func.call @cexp(%growth, %turn) : (f64, f64) -> (f64, f64)
  %fix_x, %fix_y = func.call @cexp(%growth_low, %turn_low) : (f64, f64) -> (f64, f64)
  %usual_x, %usual_y = func.call @product_c128(%rough_x, %rough_y, %fix_x, %fix_y)
      : (f64, f64, f64, f64) -> (f64, f64)

  // A zero z, an operand that is not finite and an overflow all end up here.
  %abs_x = math.absf %usual_x : f64
  %abs_y = math.absf %usual_y : f64
  %x_is_special = arith.cmpf ueq, %abs_x, %infinity : f64
  %y_is_special = arith.cmpf ueq, %abs_y, %infinity : f64
  %is_special = arith.ori %x_is_special, %y_is_special : i1
  %power_x, %power_y = scf.if %is_special -> (f64, f64) {
    %special_x, %special_y = func.call @cpow(%x, %y, %u, %v) : (f64, f64, f64, f64) -> (f64, f64)
    scf.yield %special_x, %special_y : f64, f64
  } else {
    scf.yield %usual_x, %usual_y : f64, f64
  }

  %u_is_zero = arith.cmpf oeq, %u, %zero : f64
  %v_is_zero = arith.cmpf oeq, %v, %zero : f64
  %w_is_zero = arith.andi %u_is_zero, %v_is_zero : i1
  %real = arith.select %w_is_zero, %one, %power_x : f64
  %imaginary = arith.select %w_is_zero, %zero, %power_y : f64
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

// log|z| and the angle of z, each as a high and a low part. NaN if z is zero or not finite.
func.func private @pow_log_c128(%z: complex<f64>) -> (f64, f64, f64, f64) {
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %one = arith.constant 1.0 : f64
  %minus_two = arith.constant -2.0 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  %x, %y, %scale = func.call @rescale_c128(%z) : (complex<f64>) -> (f64, f64, f64)
  %norm, %norm_low = func.call @pow_dot_f64(%x, %x, %zero, %y, %y, %zero)
      : (f64, f64, f64, f64, f64, f64) -> (f64, f64)
  %log_scaled, %log_scaled_tail = func.call @pow_half_log_f64(%norm) : (f64) -> (f64, f64)
  %relative_low = arith.divf %norm_low, %norm : f64
  %log_scaled_low = math.fma %relative_low, %half, %log_scaled_tail : f64
  %half_log, %half_log_low = func.call @pow_half_log_f64(%scale) : (f64) -> (f64, f64)
  %log_size, %finite_low = func.call @pow_dot_f64(
      %one, %log_scaled, %log_scaled_low, %minus_two, %half_log, %half_log_low)
      : (f64, f64, f64, f64, f64, f64) -> (f64, f64)
  %is_infinite = arith.cmpf oeq, %scale, %zero : f64
  %log_size_low = arith.select %is_infinite, %nan, %finite_low : f64

  // Turning z back by the rounded angle leaves what the rounding lost.
  %angle = func.call @atan2(%y, %x) : (f64, f64) -> f64
  %sine = func.call @sin(%angle) : (f64) -> f64
  %cosine = func.call @cos(%angle) : (f64) -> f64
  %minus_x = arith.negf %x : f64
  %offset, %offset_low = func.call @pow_dot_f64(%y, %cosine, %zero, %minus_x, %sine, %zero)
      : (f64, f64, f64, f64, f64, f64) -> (f64, f64)
  %modulus = math.sqrt %norm : f64
  %angle_low = arith.divf %offset, %modulus : f64
  return %log_size, %log_size_low, %angle, %angle_low : f64, f64, f64, f64
}

// a (b + b_low) + c (d + d_low), as a high and a low part.
func.func private @pow_dot_f64(%a: f64, %b: f64, %b_low: f64, %c: f64, %d: f64, %d_low: f64)
    -> (f64, f64) {
  %ab = arith.mulf %a, %b : f64
  %cd = arith.mulf %c, %d : f64
  %minus_ab = arith.negf %ab : f64
  %minus_cd = arith.negf %cd : f64
  %ab_error = math.fma %a, %b, %minus_ab : f64
  %cd_error = math.fma %c, %d, %minus_cd : f64
  %ab_low = math.fma %a, %b_low, %ab_error : f64
  %cd_low = math.fma %c, %d_low, %cd_error : f64
  %sum = arith.addf %ab, %cd : f64
  %cd_kept = arith.subf %sum, %ab : f64
  %ab_kept = arith.subf %sum, %cd_kept : f64
  %ab_lost = arith.subf %ab, %ab_kept : f64
  %cd_lost = arith.subf %cd, %cd_kept : f64
  %sum_error = arith.addf %ab_lost, %cd_lost : f64
  %lows = arith.addf %ab_low, %cd_low : f64
  %tail = arith.addf %sum_error, %lows : f64
  %high = arith.addf %sum, %tail : f64
  %absorbed = arith.subf %high, %sum : f64
  %low = arith.subf %tail, %absorbed : f64
  return %high, %low : f64, f64
}

func.func private @pow_c64(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide_w = func.call @widen_c64(%w) : (complex<f32>) -> complex<f64>
  %wide = func.call @pow_c128(%wide_z, %wide_w) : (complex<f64>, complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
