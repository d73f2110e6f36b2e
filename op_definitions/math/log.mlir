// log(x) = log(m) - k ln(2), where m = 2^k x lies between sqrt(1/2) and sqrt(2).

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @clog(f64, f64) -> (f64, f64)

func.func private @log_f32(%x: f32) -> f32 {
  %usual = func.call @log_normal_f32(%x) : (f32) -> f32
  %is_unusual = func.call @log_is_unusual_f32(%x) : (f32) -> i1
  %result = scf.if %is_unusual -> (f32) {
    %unusual = func.call @log_unusual_f32(%x) : (f32) -> f32
    scf.yield %unusual : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

// True for all but the positive normal numbers.
func.func private @log_is_unusual_f32(%x: f32) -> i1 {
  // The addition carries infinity and NaN into the sign bit, so one signed comparison is enough.
  %exponent_unit = arith.constant 0x00800000 : i32
  %two_units = arith.constant 0x01000000 : i32
  %bits = arith.bitcast %x : f32 to i32
  %raised = arith.addi %bits, %exponent_unit : i32
  %result = arith.cmpi slt, %raised, %two_units : i32
  return %result : i1
}

// For positive normal numbers only.
func.func private @log_normal_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %minus_ln2 = arith.constant -0.6931472 : f32
  %m, %k = func.call @log_reduce_f32(%x) : (f32) -> (f32, f32)
  %f = arith.subf %m, %one : f32
  %log_m = func.call @log1p_reduced_f32(%f) : (f32) -> f32
  %result = math.fma %k, %minus_ln2, %log_m : f32
  return %result : f32
}

// For denormals, zeros, negative numbers, infinities and NaN.
func.func private @log_unusual_f32(%x: f32) -> f32 {
  %infinity = arith.constant 0x7F800000 : f32
  %zero = arith.constant 0.0 : f32
  %minus_infinity = arith.constant 0xFF800000 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %boost = arith.constant 16777216.0 : f32
  %log_boost = arith.constant 16.635532 : f32
  %boosted = arith.mulf %x, %boost : f32
  %log_boosted = func.call @log_normal_f32(%boosted) : (f32) -> f32
  %of_denormal = arith.subf %log_boosted, %log_boost : f32
  %is_finite = arith.cmpf olt, %x, %infinity : f32
  %of_positive = arith.select %is_finite, %of_denormal, %x : f32
  %is_zero = arith.cmpf oeq, %x, %zero : f32
  %of_others = arith.select %is_zero, %minus_infinity, %nan : f32
  %is_positive = arith.cmpf ogt, %x, %zero : f32
  %result = arith.select %is_positive, %of_positive, %of_others : f32
  return %result : f32
}

// Gives m and k.
func.func private @log_reduce_f32(%x: f32) -> (f32, f32) {
  %shift, %k = func.call @log_shift_f32(%x) : (f32) -> (i32, f32)
  %bits = arith.bitcast %x : f32 to i32
  %m_bits = arith.addi %bits, %shift : i32
  %m = arith.bitcast %m_bits : i32 to f32
  return %m, %k : f32, f32
}

// Gives k twice: in the place of the exponent field, and as a float.
func.func private @log_shift_f32(%x: f32) -> (i32, f32) {
  %sqrt2_bits = arith.constant 0x3FB504F3 : i32
  %sign_and_exponent = arith.constant 0xFF800000 : i32
  %fraction_width = arith.constant 23 : i32
  %bits = arith.bitcast %x : f32 to i32
  %distance = arith.subi %sqrt2_bits, %bits : i32
  %shift = arith.andi %distance, %sign_and_exponent : i32
  %k_integer = arith.shrsi %distance, %fraction_width : i32
  %k = arith.sitofp %k_integer : i32 to f32
  return %shift, %k : i32, f32
}

// log(1 + f) = 2 atanh(s) = 2s + s^3 P(s^2), where s = f / (2 + f). Since 2s = f - s f, the leading
// term can be f, which is exact, and the rounding of s hardly matters.
func.func private @log1p_reduced_f32(%f: f32) -> f32 {
  %two = arith.constant 2.0 : f32
  %divisor = arith.addf %f, %two : f32
  %s = arith.divf %f, %divisor : f32
  %s2 = arith.mulf %s, %s : f32
  %p = func.call @log_poly_f32(%s2) : (f32) -> f32
  %minus_f = arith.negf %f : f32
  %correction = math.fma %s2, %p, %minus_f : f32
  %result = math.fma %s, %correction, %f : f32
  return %result : f32
}

func.func private @log_poly_f32(%t: f32) -> f32 {
  // Degree 2 on [0, 0.0294466], error 8.2e-10. Derived by scripts/coefficients.
  %c0 = arith.constant 0.66666776 : f32
  %c1 = arith.constant 0.39977577 : f32
  %c2 = arith.constant 0.29871127 : f32
  %p1 = math.fma %c2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @log_f64(%x: f64) -> f64 {
  %usual = func.call @log_normal_f64(%x) : (f64) -> f64
  %is_unusual = func.call @log_is_unusual_f64(%x) : (f64) -> i1
  %result = scf.if %is_unusual -> (f64) {
    %unusual = func.call @log_unusual_f64(%x) : (f64) -> f64
    scf.yield %unusual : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @log_is_unusual_f64(%x: f64) -> i1 {
  // The addition carries infinity and NaN into the sign bit, so one signed comparison is enough.
  %exponent_unit = arith.constant 0x0010000000000000 : i64
  %two_units = arith.constant 0x0020000000000000 : i64
  %bits = arith.bitcast %x : f64 to i64
  %raised = arith.addi %bits, %exponent_unit : i64
  %result = arith.cmpi slt, %raised, %two_units : i64
  return %result : i1
}

func.func private @log_normal_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %minus_ln2 = arith.constant -0.6931471805599453 : f64
  %m, %k = func.call @log_reduce_f64(%x) : (f64) -> (f64, f64)
  %f = arith.subf %m, %one : f64
  %log_m = func.call @log1p_reduced_f64(%f) : (f64) -> f64
  %result = math.fma %k, %minus_ln2, %log_m : f64
  return %result : f64
}

func.func private @log_unusual_f64(%x: f64) -> f64 {
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %zero = arith.constant 0.0 : f64
  %minus_infinity = arith.constant 0xFFF0000000000000 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  %boost = arith.constant 9007199254740992.0 : f64
  %log_boost = arith.constant 36.7368005696771 : f64
  %boosted = arith.mulf %x, %boost : f64
  %log_boosted = func.call @log_normal_f64(%boosted) : (f64) -> f64
  %of_denormal = arith.subf %log_boosted, %log_boost : f64
  %is_finite = arith.cmpf olt, %x, %infinity : f64
  %of_positive = arith.select %is_finite, %of_denormal, %x : f64
  %is_zero = arith.cmpf oeq, %x, %zero : f64
  %of_others = arith.select %is_zero, %minus_infinity, %nan : f64
  %is_positive = arith.cmpf ogt, %x, %zero : f64
  %result = arith.select %is_positive, %of_positive, %of_others : f64
  return %result : f64
}

func.func private @log_reduce_f64(%x: f64) -> (f64, f64) {
  %shift, %k = func.call @log_shift_f64(%x) : (f64) -> (i64, f64)
  %bits = arith.bitcast %x : f64 to i64
  %m_bits = arith.addi %bits, %shift : i64
  %m = arith.bitcast %m_bits : i64 to f64
  return %m, %k : f64, f64
}

func.func private @log_shift_f64(%x: f64) -> (i64, f64) {
  %sqrt2_bits = arith.constant 0x3FF6A09E667F3BCD : i64
  %sign_and_exponent = arith.constant 0xFFF0000000000000 : i64
  %fraction_width = arith.constant 52 : i64
  %bits = arith.bitcast %x : f64 to i64
  %distance = arith.subi %sqrt2_bits, %bits : i64
  %shift = arith.andi %distance, %sign_and_exponent : i64
  // AVX2 cannot convert an i64. The xor turns the 12 bits of k into the float 2^52 + 2048 + k.
  %offset = arith.constant 4503599627372544.0 : f64
  %offset_bits = arith.bitcast %offset : f64 to i64
  %k_field = arith.shrui %distance, %fraction_width : i64
  %offset_k_bits = arith.xori %k_field, %offset_bits : i64
  %offset_k = arith.bitcast %offset_k_bits : i64 to f64
  %k = arith.subf %offset_k, %offset : f64
  return %shift, %k : i64, f64
}

func.func private @log1p_reduced_f64(%f: f64) -> f64 {
  %two = arith.constant 2.0 : f64
  %divisor = arith.addf %f, %two : f64
  %s = arith.divf %f, %divisor : f64
  %s2 = arith.mulf %s, %s : f64
  %p = func.call @log_poly_f64(%s2) : (f64) -> f64
  %minus_f = arith.negf %f : f64
  %correction = math.fma %s2, %p, %minus_f : f64
  %result = math.fma %s, %correction, %f : f64
  return %result : f64
}

func.func private @log_poly_f64(%t: f64) -> f64 {
  // Degree 6 on [0, 0.0294466], error 1.2e-18. Derived by scripts/coefficients.
  %c0 = arith.constant 0.6666666666666734 : f64
  %c1 = arith.constant 0.39999999999416264 : f64
  %c2 = arith.constant 0.28571428742166877 : f64
  %c3 = arith.constant 0.222221985865438 : f64
  %c4 = arith.constant 0.1818356399701876 : f64
  %c5 = arith.constant 0.1531405145004761 : f64
  %c6 = arith.constant 0.14796004013777975 : f64
  %p5 = math.fma %c6, %t, %c5 : f64
  %p4 = math.fma %p5, %t, %c4 : f64
  %p3 = math.fma %p4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @log_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @clog(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @log_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @log_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
