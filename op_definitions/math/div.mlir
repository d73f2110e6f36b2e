// z / w = z conj(w) / |w|^2, on operands that are rescaled so that nothing overflows or underflows
// on the way. Zeros and infinities behave as in C99.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @product_c128(f64, f64, f64, f64) -> (f64, f64)
func.func private @rescale_c128(complex<f64>) -> (f64, f64, f64)
func.func private @widen_c64(complex<f32>) -> complex<f64>

func.func private @div_c128(%z: complex<f64>, %w: complex<f64>) -> complex<f64> {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %a, %b, %z_scale = func.call @rescale_c128(%z) : (complex<f64>) -> (f64, f64, f64)
  %c, %d, %w_scale = func.call @rescale_c128(%w) : (complex<f64>) -> (f64, f64, f64)
  %minus_d = arith.negf %d : f64
  %product_x, %product_y = func.call @product_c128(%a, %b, %c, %minus_d)
      : (f64, f64, f64, f64) -> (f64, f64)
  %d2 = arith.mulf %d, %d : f64
  %norm = math.fma %c, %c, %d2 : f64
  %quotient_x = arith.divf %product_x, %norm : f64
  %quotient_y = arith.divf %product_y, %norm : f64

  // The ratio of the scales may be out of range, so it is applied in two steps. Equal scales
  // drop out, unless both operands are infinite.
  %is_same = arith.cmpf oeq, %z_scale, %w_scale : f64
  %is_finite = arith.cmpf one, %z_scale, %zero : f64
  %drops_out = arith.andi %is_same, %is_finite : i1
  %z_unscale = arith.divf %one, %z_scale : f64
  %first_step = arith.select %drops_out, %one, %w_scale : f64
  %last_step = arith.select %drops_out, %one, %z_unscale : f64
  %partial_x = arith.mulf %quotient_x, %first_step : f64
  %partial_y = arith.mulf %quotient_y, %first_step : f64
  %usual_x = arith.mulf %partial_x, %last_step : f64
  %usual_y = arith.mulf %partial_y, %last_step : f64

  %is_by_zero = arith.cmpf oeq, %norm, %zero : f64
  %real, %imaginary = scf.if %is_by_zero -> (f64, f64) {
    %x = complex.re %z : complex<f64>
    %y = complex.im %z : complex<f64>
    %pole_x = arith.divf %x, %c : f64
    %pole_y = arith.divf %y, %c : f64
    scf.yield %pole_x, %pole_y : f64, f64
  } else {
    scf.yield %usual_x, %usual_y : f64, f64
  }
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @div_c64(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide_w = func.call @widen_c64(%w) : (complex<f32>) -> complex<f64>
  %wide = func.call @div_c128(%wide_z, %wide_w) : (complex<f64>, complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
