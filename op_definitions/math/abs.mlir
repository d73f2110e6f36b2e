// The modulus of a complex number. hypot does not overflow or underflow on the way.

// From libm.
func.func private @hypot(f64, f64) -> f64
func.func private @hypotf(f32, f32) -> f32

func.func private @abs_c128(%z: complex<f64>) -> f64 {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %result = func.call @hypot(%x, %y) : (f64, f64) -> f64
  return %result : f64
}

func.func private @abs_c64(%z: complex<f32>) -> f32 {
  %x = complex.re %z : complex<f32>
  %y = complex.im %z : complex<f32>
  %result = func.call @hypotf(%x, %y) : (f32, f32) -> f32
  return %result : f32
}
