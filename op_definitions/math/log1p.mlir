// log(1 + x) = log(1 + f) - k ln(2). The rounded sum 1 + x only chooses k, as in log. Then
// f = 2^k x + (2^k - 1) comes from x itself, and loses none of its low bits.

func.func private @log1p_reduced_f32(f32) -> f32
func.func private @log1p_reduced_f64(f64) -> f64
func.func private @log_f32(f32) -> f32
func.func private @log_f64(f64) -> f64
func.func private @log_shift_f32(f32) -> (i32, f32)
func.func private @log_shift_f64(f64) -> (i64, f64)
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @atan2(f64, f64) -> f64
func.func private @clog(f64, f64) -> (f64, f64)
func.func private @log1p(f64) -> f64

func.func private @log1p_f32(%x: f32) -> f32 {
  %minus_one = arith.constant -1.0 : f32
  %one = arith.constant 1.0 : f32
  %usual = func.call @log1p_moderate_f32(%x) : (f32) -> f32
  %limit = arith.constant 1.8446744e+19 : f32
  %is_huge = arith.cmpf ogt, %x, %limit : f32
  %is_outside = arith.cmpf ule, %x, %minus_one : f32
  %is_unusual = arith.ori %is_huge, %is_outside : i1
  %result = scf.if %is_unusual -> (f32) {
    %sum = arith.addf %x, %one : f32
    %unusual = func.call @log_f32(%sum) : (f32) -> f32
    scf.yield %unusual : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

// For x above -1, and small enough that 2^k is a normal number.
func.func private @log1p_moderate_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %minus_ln2 = arith.constant -0.6931472 : f32
  %sum = arith.addf %x, %one : f32
  %shift, %k = func.call @log_shift_f32(%sum) : (f32) -> (i32, f32)
  %one_bits = arith.bitcast %one : f32 to i32
  %scale_bits = arith.addi %one_bits, %shift : i32
  %scale = arith.bitcast %scale_bits : i32 to f32
  // Subtracting and negating gives -0 for k = 0, which keeps the sign of log1p(-0).
  %gap = arith.subf %one, %scale : f32
  %offset = arith.negf %gap : f32
  %f = math.fma %x, %scale, %offset : f32
  %log_m = func.call @log1p_reduced_f32(%f) : (f32) -> f32
  %result = math.fma %k, %minus_ln2, %log_m : f32
  return %result : f32
}

func.func private @log1p_f64(%x: f64) -> f64 {
  %minus_one = arith.constant -1.0 : f64
  %one = arith.constant 1.0 : f64
  %usual = func.call @log1p_moderate_f64(%x) : (f64) -> f64
  %limit = arith.constant 1.3407807929942597e+154 : f64
  %is_huge = arith.cmpf ogt, %x, %limit : f64
  %is_outside = arith.cmpf ule, %x, %minus_one : f64
  %is_unusual = arith.ori %is_huge, %is_outside : i1
  %result = scf.if %is_unusual -> (f64) {
    %sum = arith.addf %x, %one : f64
    %unusual = func.call @log_f64(%sum) : (f64) -> f64
    scf.yield %unusual : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @log1p_moderate_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %minus_ln2 = arith.constant -0.6931471805599453 : f64
  %sum = arith.addf %x, %one : f64
  %shift, %k = func.call @log_shift_f64(%sum) : (f64) -> (i64, f64)
  %one_bits = arith.bitcast %one : f64 to i64
  %scale_bits = arith.addi %one_bits, %shift : i64
  %scale = arith.bitcast %scale_bits : i64 to f64
  // Subtracting and negating gives -0 for k = 0, which keeps the sign of log1p(-0).
  %gap = arith.subf %one, %scale : f64
  %offset = arith.negf %gap : f64
  %f = math.fma %x, %scale, %offset : f64
  %log_m = func.call @log1p_reduced_f64(%f) : (f64) -> f64
  %result = math.fma %k, %minus_ln2, %log_m : f64
  return %result : f64
}

// Near zero, 1 + x would round away the low bits of x. There the real part is
// log1p(2x + x^2 + y^2) / 2.
func.func private @log1p_c128(%z: complex<f64>) -> complex<f64> {
  %one = arith.constant 1.0 : f64
  %half = arith.constant 0.5 : f64
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %sum = arith.addf %x, %one : f64
  %abs_x = math.absf %x : f64
  %abs_y = math.absf %y : f64
  %size = arith.addf %abs_x, %abs_y : f64
  %is_small = arith.cmpf olt, %size, %half : f64
  %real, %imaginary = scf.if %is_small -> (f64, f64) {
    %twice_x = arith.addf %x, %x : f64
    %partial = math.fma %y, %y, %twice_x : f64
    %excess = math.fma %x, %x, %partial : f64
    %log_norm = func.call @log1p(%excess) : (f64) -> f64
    %log_modulus = arith.mulf %log_norm, %half : f64
    %angle = func.call @atan2(%y, %sum) : (f64, f64) -> f64
    scf.yield %log_modulus, %angle : f64, f64
  } else {
    %plain_real, %plain_imaginary = func.call @clog(%sum, %y) : (f64, f64) -> (f64, f64)
    scf.yield %plain_real, %plain_imaginary : f64, f64
  }
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @log1p_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @log1p_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
