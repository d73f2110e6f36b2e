// cos(x) = sin(x + pi / 2) = (-1)^n sin(r), where |x| = (n - 1/2) pi + r and |r| <= pi / 2.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @sin_is_huge_f32(f32) -> i1
func.func private @sin_is_huge_f64(f64) -> i1
func.func private @sin_reduce_f32(f32, f32) -> f32
func.func private @sin_reduce_f64(f64, f64) -> f64
func.func private @sin_reduced_f32(f32, f32) -> f32
func.func private @sin_reduced_f64(f64, f64) -> f64
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @ccos(f64, f64) -> (f64, f64)
func.func private @cos(f64) -> f64
func.func private @cosf(f32) -> f32

func.func private @cos_f32(%x: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %a = math.absf %x : f32
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
  %shifter = arith.constant 12582912.0 : f32
  %inverse_pi = arith.constant 0.31830987 : f32
  %half_turns = math.fma %a, %inverse_pi, %half : f32
  %shifted = arith.addf %half_turns, %shifter : f32
  %n = arith.subf %shifted, %shifter : f32
  %multiple = arith.subf %n, %half : f32
  %r = func.call @sin_reduce_f32(%a, %multiple) : (f32, f32) -> f32
  %usual = func.call @sin_reduced_f32(%r, %shifted) : (f32, f32) -> f32
  %is_huge = func.call @sin_is_huge_f32(%x) : (f32) -> i1
  %result = scf.if %is_huge -> (f32) {
    %huge = func.call @cosf(%x) : (f32) -> f32
    scf.yield %huge : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

func.func private @cos_f64(%x: f64) -> f64 {
  %half = arith.constant 0.5 : f64
  %a = math.absf %x : f64
  // Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits.
  %shifter = arith.constant 6755399441055744.0 : f64
  %inverse_pi = arith.constant 0.3183098861837907 : f64
  %half_turns = math.fma %a, %inverse_pi, %half : f64
  %shifted = arith.addf %half_turns, %shifter : f64
  %n = arith.subf %shifted, %shifter : f64
  %multiple = arith.subf %n, %half : f64
  %r = func.call @sin_reduce_f64(%a, %multiple) : (f64, f64) -> f64
  %usual = func.call @sin_reduced_f64(%r, %shifted) : (f64, f64) -> f64
  %is_huge = func.call @sin_is_huge_f64(%x) : (f64) -> i1
  %result = scf.if %is_huge -> (f64) {
    %huge = func.call @cos(%x) : (f64) -> f64
    scf.yield %huge : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @cos_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @ccos(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @cos_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @cos_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
