// The principal square root of a complex number. The real one is an instruction.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @csqrt(f64, f64) -> (f64, f64)

func.func private @sqrt_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @csqrt(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @sqrt_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @sqrt_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
