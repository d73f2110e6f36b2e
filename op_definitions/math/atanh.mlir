// atanh(a) = log((1 + a) / (1 - a)) / 2 = log1p(2a / (1 - a)) / 2, for a = |x|.

func.func private @log1p_moderate_f32(f32) -> f32
func.func private @log1p_moderate_f64(f64) -> f64
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @catanh(f64, f64) -> (f64, f64)

func.func private @atanh_f32(%x: f32) -> f32 {
  %minus_half = arith.constant -0.5 : f32
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1.0 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %a = math.absf %x : f32
  %half_gap = math.fma %a, %minus_half, %half : f32
  %excess = arith.divf %a, %half_gap : f32
  %twice = func.call @log1p_moderate_f32(%excess) : (f32) -> f32
  %usual = arith.mulf %twice, %half : f32
  %is_outside = arith.cmpf uge, %a, %one : f32
  %magnitude = scf.if %is_outside -> (f32) {
    %is_pole = arith.cmpf oeq, %a, %one : f32
    %outside = arith.select %is_pole, %infinity, %nan : f32
    scf.yield %outside : f32
  } else {
    scf.yield %usual : f32
  }
  %result = math.copysign %magnitude, %x : f32
  return %result : f32
}

func.func private @atanh_f64(%x: f64) -> f64 {
  %minus_half = arith.constant -0.5 : f64
  %half = arith.constant 0.5 : f64
  %one = arith.constant 1.0 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  %a = math.absf %x : f64
  %half_gap = math.fma %a, %minus_half, %half : f64
  %excess = arith.divf %a, %half_gap : f64
  %twice = func.call @log1p_moderate_f64(%excess) : (f64) -> f64
  %usual = arith.mulf %twice, %half : f64
  %is_outside = arith.cmpf uge, %a, %one : f64
  %magnitude = scf.if %is_outside -> (f64) {
    %is_pole = arith.cmpf oeq, %a, %one : f64
    %outside = arith.select %is_pole, %infinity, %nan : f64
    scf.yield %outside : f64
  } else {
    scf.yield %usual : f64
  }
  %result = math.copysign %magnitude, %x : f64
  return %result : f64
}

func.func private @atanh_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @catanh(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @atanh_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @atanh_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
