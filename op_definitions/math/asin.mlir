// asin(s) = s + s^3 P(s^2) for s <= 1/2. Above that, asin(a) = pi / 2 - 2 asin(sqrt((1 - a) / 2)).

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @casin(f64, f64) -> (f64, f64)

func.func private @asin_f32(%x: f32) -> f32 {
  %minus_half = arith.constant -0.5 : f32
  %half = arith.constant 0.5 : f32
  %minus_two = arith.constant -2.0 : f32
  %half_pi = arith.constant 1.5707964 : f32
  %a = math.absf %x : f32
  %a2 = arith.mulf %a, %a : f32
  // Negative outside the domain, where its root makes the result NaN.
  %half_gap = math.fma %a, %minus_half, %half : f32
  %root = math.sqrt %half_gap : f32
  %is_small = arith.cmpf olt, %a2, %half_gap : f32
  %s = arith.select %is_small, %a, %root : f32
  %s2 = arith.select %is_small, %a2, %half_gap : f32
  %s3 = arith.mulf %s, %s2 : f32
  %p = func.call @asin_poly_f32(%s2) : (f32) -> f32
  %asin_s = math.fma %s3, %p, %s : f32
  %reflected = math.fma %asin_s, %minus_two, %half_pi : f32
  %magnitude = arith.select %is_small, %asin_s, %reflected : f32
  %result = math.copysign %magnitude, %x : f32
  return %result : f32
}

func.func private @asin_poly_f32(%t: f32) -> f32 {
  // Degree 4 on [0, 0.25], error 4.9e-09. Derived by scripts/coefficients.
  %c0 = arith.constant 0.16666752 : f32
  %c1 = arith.constant 0.074953094 : f32
  %c2 = arith.constant 0.045469146 : f32
  %c3 = arith.constant 0.02418482 : f32
  %c4 = arith.constant 0.042158205 : f32
  %p3 = math.fma %c4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @asin_f64(%x: f64) -> f64 {
  %minus_half = arith.constant -0.5 : f64
  %half = arith.constant 0.5 : f64
  %minus_two = arith.constant -2.0 : f64
  %half_pi = arith.constant 1.5707963267948966 : f64
  %a = math.absf %x : f64
  %a2 = arith.mulf %a, %a : f64
  // Negative outside the domain, where its root makes the result NaN.
  %half_gap = math.fma %a, %minus_half, %half : f64
  %root = math.sqrt %half_gap : f64
  %is_small = arith.cmpf olt, %a2, %half_gap : f64
  %s = arith.select %is_small, %a, %root : f64
  %s2 = arith.select %is_small, %a2, %half_gap : f64
  %s3 = arith.mulf %s, %s2 : f64
  %p = func.call @asin_poly_f64(%s2) : (f64) -> f64
  %asin_s = math.fma %s3, %p, %s : f64
  %reflected = math.fma %asin_s, %minus_two, %half_pi : f64
  %magnitude = arith.select %is_small, %asin_s, %reflected : f64
  %result = math.copysign %magnitude, %x : f64
  return %result : f64
}

func.func private @asin_poly_f64(%t: f64) -> f64 {
  // Degree 11 on [0, 0.25], error 1.5e-17. Derived by scripts/coefficients.
  %c0 = arith.constant 0.16666666666665408 : f64
  %c1 = arith.constant 0.07500000000337159 : f64
  %c2 = arith.constant 0.044642856828196804 : f64
  %c3 = arith.constant 0.03038195914278393 : f64
  %c4 = arith.constant 0.022371757903073188 : f64
  %c5 = arith.constant 0.017359707085674414 : f64
  %c6 = arith.constant 0.013885211691617012 : f64
  %c7 = arith.constant 0.01216937243454909 : f64
  %c8 = arith.constant 0.006527262093007852 : f64
  %c9 = arith.constant 0.019530260234502588 : f64
  %c10 = arith.constant -0.016227444787584103 : f64
  %c11 = arith.constant 0.03191449613307023 : f64
  %t2 = arith.mulf %t, %t : f64
  %p9 = math.fma %c11, %t2, %c9 : f64
  %p7 = math.fma %p9, %t2, %c7 : f64
  %p5 = math.fma %p7, %t2, %c5 : f64
  %p3 = math.fma %p5, %t2, %c3 : f64
  %p8 = math.fma %c10, %t2, %c8 : f64
  %p6 = math.fma %p8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %tail = math.fma %p3, %t, %p2 : f64
  %p1 = math.fma %tail, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @asin_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @casin(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @asin_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @asin_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
