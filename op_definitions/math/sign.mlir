// z / |z| for a complex z, and 0 for 0.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @rescale_c128(complex<f64>) -> (f64, f64, f64)
func.func private @widen_c64(complex<f32>) -> complex<f64>

func.func private @sign_c128(%z: complex<f64>) -> complex<f64> {
  %zero = arith.constant 0.0 : f64
  %x, %y, %scale = func.call @rescale_c128(%z) : (complex<f64>) -> (f64, f64, f64)
  %y2 = arith.mulf %y, %y : f64
  %norm = math.fma %x, %x, %y2 : f64
  %modulus = math.sqrt %norm : f64
  %unit_x = arith.divf %x, %modulus : f64
  %unit_y = arith.divf %y, %modulus : f64
  %is_zero = arith.cmpf oeq, %norm, %zero : f64
  %real = arith.select %is_zero, %zero, %unit_x : f64
  %imaginary = arith.select %is_zero, %zero, %unit_y : f64
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @sign_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @sign_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
