// acos(|x|) = sqrt(u) (1 + u P(u)), where u = 2 - 2|x|, and acos(-x) = pi - acos(x).

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @cacos(f64, f64) -> (f64, f64)

func.func private @acos_f32(%x: f32) -> f32 {
  %minus_two = arith.constant -2.0 : f32
  %two = arith.constant 2.0 : f32
  %pi = arith.constant 3.1415927 : f32
  %zero = arith.constant 0.0 : f32
  %a = math.absf %x : f32
  // Negative outside the domain, where its root makes the result NaN.
  %u = math.fma %a, %minus_two, %two : f32
  %root = math.sqrt %u : f32
  %p = func.call @acos_poly_f32(%u) : (f32) -> f32
  %root_u = arith.mulf %root, %u : f32
  %acos_a = math.fma %root_u, %p, %root : f32
  %reflected = arith.subf %pi, %acos_a : f32
  %is_negative = arith.cmpf olt, %x, %zero : f32
  %result = arith.select %is_negative, %reflected, %acos_a : f32
  return %result : f32
}

func.func private @acos_poly_f32(%t: f32) -> f32 {
  // Degree 6 on [0, 2], error 1.6e-08. Derived by scripts/coefficients.
  %c0 = arith.constant 0.041667264 : f32
  %c1 = arith.constant 0.0046803025 : f32
  %c2 = arith.constant 0.00072659913 : f32
  %c3 = arith.constant 6.401685e-05 : f32
  %c4 = arith.constant 7.5172255e-05 : f32
  %c5 = arith.constant -2.2614051e-05 : f32
  %c6 = arith.constant 6.794568e-06 : f32
  %p5 = math.fma %c6, %t, %c5 : f32
  %p4 = math.fma %p5, %t, %c4 : f32
  %p3 = math.fma %p4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @acos_f64(%x: f64) -> f64 {
  %minus_two = arith.constant -2.0 : f64
  %two = arith.constant 2.0 : f64
  %pi = arith.constant 3.141592653589793 : f64
  %zero = arith.constant 0.0 : f64
  %a = math.absf %x : f64
  // Negative outside the domain, where its root makes the result NaN.
  %u = math.fma %a, %minus_two, %two : f64
  %root = math.sqrt %u : f64
  %p = func.call @acos_poly_f64(%u) : (f64) -> f64
  %root_u = arith.mulf %root, %u : f64
  %acos_a = math.fma %root_u, %p, %root : f64
  %reflected = arith.subf %pi, %acos_a : f64
  %is_negative = arith.cmpf olt, %x, %zero : f64
  %result = arith.select %is_negative, %reflected, %acos_a : f64
  return %result : f64
}

func.func private @acos_poly_f64(%t: f64) -> f64 {
  // Degree 17 on [0, 2], error 1.6e-17. Derived by scripts/coefficients.
  %c0 = arith.constant 0.041666666666663105 : f64
  %c1 = arith.constant 0.004687500000253577 : f64
  %c2 = arith.constant 0.0006975446365078925 : f64
  %c3 = arith.constant 0.00011867955143659221 : f64
  %c4 = arith.constant 2.1847192852072236e-05 : f64
  %c5 = arith.constant 4.239623240358557e-06 : f64
  %c6 = arith.constant 8.414737953686133e-07 : f64
  %c7 = arith.constant 2.0376978656822114e-07 : f64
  %c8 = arith.constant -1.4364619080315332e-08 : f64
  %c9 = arith.constant 8.097011445430269e-08 : f64
  %c10 = arith.constant -7.668382249655721e-08 : f64
  %c11 = arith.constant 6.455223189574425e-08 : f64
  %c12 = arith.constant -3.9642696279001074e-08 : f64
  %c13 = arith.constant 1.8349110844467354e-08 : f64
  %c14 = arith.constant -6.117592098520416e-09 : f64
  %c15 = arith.constant 1.4046804684312215e-09 : f64
  %c16 = arith.constant -1.987289446047614e-10 : f64
  %c17 = arith.constant 1.3383444040935788e-11 : f64
  %t2 = arith.mulf %t, %t : f64
  %p15 = math.fma %c17, %t2, %c15 : f64
  %p13 = math.fma %p15, %t2, %c13 : f64
  %p11 = math.fma %p13, %t2, %c11 : f64
  %p9 = math.fma %p11, %t2, %c9 : f64
  %p7 = math.fma %p9, %t2, %c7 : f64
  %p5 = math.fma %p7, %t2, %c5 : f64
  %p3 = math.fma %p5, %t2, %c3 : f64
  %p14 = math.fma %c16, %t2, %c14 : f64
  %p12 = math.fma %p14, %t2, %c12 : f64
  %p10 = math.fma %p12, %t2, %c10 : f64
  %p8 = math.fma %p10, %t2, %c8 : f64
  %p6 = math.fma %p8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %tail = math.fma %p3, %t, %p2 : f64
  %p1 = math.fma %tail, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @acos_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @cacos(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @acos_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @acos_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
