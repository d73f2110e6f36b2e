// cosh(x) = (e^|x| + 1 / e^|x|) / 2.

func.func private @exp_extreme_f32(f32, f32) -> f32
func.func private @exp_extreme_f64(f64, f64) -> f64
func.func private @exp_reduce_f32(f32) -> (f32, i32)
func.func private @exp_reduce_f64(f64) -> (f64, i64)
func.func private @exp_reduced_f32(f32) -> f32
func.func private @exp_reduced_f64(f64) -> f64
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @ccosh(f64, f64) -> (f64, f64)

func.func private @cosh_f32(%x: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %a = math.absf %x : f32
  %r, %exponent = func.call @exp_reduce_f32(%a) : (f32) -> (f32, i32)
  %exp_r = func.call @exp_reduced_f32(%r) : (f32) -> f32
  %scale = arith.bitcast %exponent : i32 to f32
  %exp_a = arith.mulf %exp_r, %scale : f32
  %falling = arith.divf %half, %exp_a : f32
  %usual = math.fma %exp_a, %half, %falling : f32
  // e^|x| overflows before cosh(x) does.
  %limit = arith.constant 86.0 : f32
  %is_extreme = arith.cmpf ogt, %a, %limit : f32
  %result = scf.if %is_extreme -> (f32) {
    %extreme = func.call @exp_extreme_f32(%a, %half) : (f32, f32) -> f32
    scf.yield %extreme : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

func.func private @cosh_f64(%x: f64) -> f64 {
  %half = arith.constant 0.5 : f64
  %a = math.absf %x : f64
  %r, %exponent = func.call @exp_reduce_f64(%a) : (f64) -> (f64, i64)
  %exp_r = func.call @exp_reduced_f64(%r) : (f64) -> f64
  %scale = arith.bitcast %exponent : i64 to f64
  %exp_a = arith.mulf %exp_r, %scale : f64
  %falling = arith.divf %half, %exp_a : f64
  %usual = math.fma %exp_a, %half, %falling : f64
  // e^|x| overflows before cosh(x) does.
  %limit = arith.constant 707.0 : f64
  %is_extreme = arith.cmpf ogt, %a, %limit : f64
  %result = scf.if %is_extreme -> (f64) {
    %extreme = func.call @exp_extreme_f64(%a, %half) : (f64, f64) -> f64
    scf.yield %extreme : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @cosh_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @ccosh(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @cosh_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @cosh_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
