// 1 / sqrt(z) for a complex z.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @reciprocal_c128(complex<f64>) -> complex<f64>
func.func private @sqrt_c128(complex<f64>) -> complex<f64>
func.func private @widen_c64(complex<f32>) -> complex<f64>

func.func private @rsqrt_c128(%z: complex<f64>) -> complex<f64> {
  %root = func.call @sqrt_c128(%z) : (complex<f64>) -> complex<f64>
  %result = func.call @reciprocal_c128(%root) : (complex<f64>) -> complex<f64>
  return %result : complex<f64>
}

func.func private @rsqrt_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @rsqrt_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
