// The argument of a complex number, in [-pi, pi].

func.func private @atan2_f32(f32, f32) -> f32
func.func private @atan2_f64(f64, f64) -> f64

func.func private @angle_c64(%z: complex<f32>) -> f32 {
  %x = complex.re %z : complex<f32>
  %y = complex.im %z : complex<f32>
  %result = func.call @atan2_f32(%y, %x) : (f32, f32) -> f32
  return %result : f32
}

func.func private @angle_c128(%z: complex<f64>) -> f64 {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %result = func.call @atan2_f64(%y, %x) : (f64, f64) -> f64
  return %result : f64
}
