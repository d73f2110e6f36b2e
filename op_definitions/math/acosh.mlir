// acosh(x) = log(x + sqrt(x^2 - 1)) = log1p((x - 1) + sqrt(x^2 - 1)).

func.func private @log1p_moderate_f32(f32) -> f32
func.func private @log1p_moderate_f64(f64) -> f64
func.func private @log_normal_f32(f32) -> f32
func.func private @log_normal_f64(f64) -> f64
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @cacosh(f64, f64) -> (f64, f64)

func.func private @acosh_f32(%x: f32) -> f32 {
  %minus_one = arith.constant -1.0 : f32
  %one = arith.constant 1.0 : f32
  %ln2 = arith.constant 0.6931472 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %radicand = math.fma %x, %x, %minus_one : f32
  %root = math.sqrt %radicand : f32
  %distance = arith.subf %x, %one : f32
  %excess = arith.addf %distance, %root : f32
  %usual = func.call @log1p_moderate_f32(%excess) : (f32) -> f32
  // Well before x^2 overflows, the result is log(2x).
  %limit = arith.constant 1.1529215e+18 : f32
  %is_huge = arith.cmpf ogt, %x, %limit : f32
  %is_outside = arith.cmpf ult, %x, %one : f32
  %is_unusual = arith.ori %is_huge, %is_outside : i1
  %result = scf.if %is_unusual -> (f32) {
    %log_x = func.call @log_normal_f32(%x) : (f32) -> f32
    %log_2x = arith.addf %log_x, %ln2 : f32
    %is_finite = arith.cmpf olt, %x, %infinity : f32
    %huge = arith.select %is_finite, %log_2x, %x : f32
    %unusual = arith.select %is_outside, %nan, %huge : f32
    scf.yield %unusual : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

func.func private @acosh_f64(%x: f64) -> f64 {
  %minus_one = arith.constant -1.0 : f64
  %one = arith.constant 1.0 : f64
  %ln2 = arith.constant 0.6931471805599453 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  %radicand = math.fma %x, %x, %minus_one : f64
  %root = math.sqrt %radicand : f64
  %distance = arith.subf %x, %one : f64
  %excess = arith.addf %distance, %root : f64
  %usual = func.call @log1p_moderate_f64(%excess) : (f64) -> f64
  // Well before x^2 overflows, the result is log(2x).
  %limit = arith.constant 3.273390607896142e+150 : f64
  %is_huge = arith.cmpf ogt, %x, %limit : f64
  %is_outside = arith.cmpf ult, %x, %one : f64
  %is_unusual = arith.ori %is_huge, %is_outside : i1
  %result = scf.if %is_unusual -> (f64) {
    %log_x = func.call @log_normal_f64(%x) : (f64) -> f64
    %log_2x = arith.addf %log_x, %ln2 : f64
    %is_finite = arith.cmpf olt, %x, %infinity : f64
    %huge = arith.select %is_finite, %log_2x, %x : f64
    %unusual = arith.select %is_outside, %nan, %huge : f64
    scf.yield %unusual : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @acosh_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @cacosh(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @acosh_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @acosh_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
