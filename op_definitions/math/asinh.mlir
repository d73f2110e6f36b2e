// asinh(a) = log(a + sqrt(a^2 + 1)) = log1p(a + a^2 / (1 + sqrt(a^2 + 1))), for a = |x|.

func.func private @log1p_moderate_f32(f32) -> f32
func.func private @log1p_moderate_f64(f64) -> f64
func.func private @log_normal_f32(f32) -> f32
func.func private @log_normal_f64(f64) -> f64
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @casinh(f64, f64) -> (f64, f64)

func.func private @asinh_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %ln2 = arith.constant 0.6931472 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %a = math.absf %x : f32
  %radicand = math.fma %a, %a, %one : f32
  %root = math.sqrt %radicand : f32
  %divisor = arith.addf %root, %one : f32
  %ratio = arith.divf %a, %divisor : f32
  %excess = math.fma %a, %ratio, %a : f32
  %usual = func.call @log1p_moderate_f32(%excess) : (f32) -> f32
  // Well before a^2 overflows, the result is log(2a).
  %limit = arith.constant 1.1529215e+18 : f32
  %is_huge = arith.cmpf ugt, %a, %limit : f32
  %magnitude = scf.if %is_huge -> (f32) {
    %log_a = func.call @log_normal_f32(%a) : (f32) -> f32
    %log_2a = arith.addf %log_a, %ln2 : f32
    %is_finite = arith.cmpf olt, %a, %infinity : f32
    %huge = arith.select %is_finite, %log_2a, %a : f32
    scf.yield %huge : f32
  } else {
    scf.yield %usual : f32
  }
  %result = math.copysign %magnitude, %x : f32
  return %result : f32
}

func.func private @asinh_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %ln2 = arith.constant 0.6931471805599453 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %a = math.absf %x : f64
  %radicand = math.fma %a, %a, %one : f64
  %root = math.sqrt %radicand : f64
  %divisor = arith.addf %root, %one : f64
  %ratio = arith.divf %a, %divisor : f64
  %excess = math.fma %a, %ratio, %a : f64
  %usual = func.call @log1p_moderate_f64(%excess) : (f64) -> f64
  // Well before a^2 overflows, the result is log(2a).
  %limit = arith.constant 3.273390607896142e+150 : f64
  %is_huge = arith.cmpf ugt, %a, %limit : f64
  %magnitude = scf.if %is_huge -> (f64) {
    %log_a = func.call @log_normal_f64(%a) : (f64) -> f64
    %log_2a = arith.addf %log_a, %ln2 : f64
    %is_finite = arith.cmpf olt, %a, %infinity : f64
    %huge = arith.select %is_finite, %log_2a, %a : f64
    scf.yield %huge : f64
  } else {
    scf.yield %usual : f64
  }
  %result = math.copysign %magnitude, %x : f64
  return %result : f64
}

func.func private @asinh_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @casinh(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @asinh_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @asinh_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
