// atan(t) = t + t^3 P(t^2) for t <= 1. Above that, atan(a) = pi / 2 - atan(1 / a).

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @catan(f64, f64) -> (f64, f64)

func.func private @atan_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %half_pi = arith.constant 1.5707964 : f32
  %a = math.absf %x : f32
  %inverse = arith.divf %one, %a : f32
  %is_large = arith.cmpf olt, %inverse, %a : f32
  %t = arith.select %is_large, %inverse, %a : f32
  %atan_t = func.call @atan_reduced_f32(%t) : (f32) -> f32
  %reflected = arith.subf %half_pi, %atan_t : f32
  %magnitude = arith.select %is_large, %reflected, %atan_t : f32
  %result = math.copysign %magnitude, %x : f32
  return %result : f32
}

func.func private @atan_reduced_f32(%t: f32) -> f32 {
  %t2 = arith.mulf %t, %t : f32
  %t3 = arith.mulf %t2, %t : f32
  %p = func.call @atan_poly_f32(%t2) : (f32) -> f32
  %result = math.fma %t3, %p, %t : f32
  return %result : f32
}

func.func private @atan_poly_f32(%t: f32) -> f32 {
  // Degree 7 on [0, 1], error 1.7e-08. Derived by scripts/coefficients.
  %c0 = arith.constant -0.33333153 : f32
  %c1 = arith.constant 0.19993767 : f32
  %c2 = arith.constant -0.14211008 : f32
  %c3 = arith.constant 0.106658205 : f32
  %c4 = arith.constant -0.07551831 : f32
  %c5 = arith.constant 0.043207448 : f32
  %c6 = arith.constant -0.016365277 : f32
  %c7 = arith.constant 0.002920044 : f32
  %p6 = math.fma %c7, %t, %c6 : f32
  %p5 = math.fma %p6, %t, %c5 : f32
  %p4 = math.fma %p5, %t, %c4 : f32
  %p3 = math.fma %p4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @atan_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %half_pi = arith.constant 1.5707963267948966 : f64
  %a = math.absf %x : f64
  %inverse = arith.divf %one, %a : f64
  %is_large = arith.cmpf olt, %inverse, %a : f64
  %t = arith.select %is_large, %inverse, %a : f64
  %atan_t = func.call @atan_reduced_f64(%t) : (f64) -> f64
  %reflected = arith.subf %half_pi, %atan_t : f64
  %magnitude = arith.select %is_large, %reflected, %atan_t : f64
  %result = math.copysign %magnitude, %x : f64
  return %result : f64
}

func.func private @atan_reduced_f64(%t: f64) -> f64 {
  %t2 = arith.mulf %t, %t : f64
  %t3 = arith.mulf %t2, %t : f64
  %p = func.call @atan_poly_f64(%t2) : (f64) -> f64
  %result = math.fma %t3, %p, %t : f64
  return %result : f64
}

func.func private @atan_poly_f64(%t: f64) -> f64 {
  // Degree 18 on [0, 1], error 4.5e-17. Derived by scripts/coefficients.
  %c0 = arith.constant -0.3333333333333186 : f64
  %c1 = arith.constant 0.19999999999755194 : f64
  %c2 = arith.constant -0.1428571427134249 : f64
  %c3 = arith.constant 0.11111110678933006 : f64
  %c4 = arith.constant -0.09090901238136145 : f64
  %c5 = arith.constant 0.07692212958003133 : f64
  %c6 = arith.constant -0.06665860557611859 : f64
  %c7 = arith.constant 0.05877308779049313 : f64
  %c8 = arith.constant -0.05239236913301782 : f64
  %c9 = arith.constant 0.0467396115476559 : f64
  %c10 = arith.constant -0.040926643725557835 : f64
  %c11 = arith.constant 0.03406826687819578 : f64
  %c12 = arith.constant -0.025827407374343005 : f64
  %c13 = arith.constant 0.016978657962728377 : f64
  %c14 = arith.constant -0.009185032489548732 : f64
  %c15 = arith.constant 0.0038562351052254047 : f64
  %c16 = arith.constant -0.0011641693638807218 : f64
  %c17 = arith.constant 0.0002230447441733926 : f64
  %c18 = arith.constant -2.0260907365388204e-05 : f64
  %t2 = arith.mulf %t, %t : f64
  %p16 = math.fma %c18, %t2, %c16 : f64
  %p14 = math.fma %p16, %t2, %c14 : f64
  %p12 = math.fma %p14, %t2, %c12 : f64
  %p10 = math.fma %p12, %t2, %c10 : f64
  %p8 = math.fma %p10, %t2, %c8 : f64
  %p6 = math.fma %p8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %p15 = math.fma %c17, %t2, %c15 : f64
  %p13 = math.fma %p15, %t2, %c13 : f64
  %p11 = math.fma %p13, %t2, %c11 : f64
  %p9 = math.fma %p11, %t2, %c9 : f64
  %p7 = math.fma %p9, %t2, %c7 : f64
  %p5 = math.fma %p7, %t2, %c5 : f64
  %p3 = math.fma %p5, %t2, %c3 : f64
  %tail = math.fma %p3, %t, %p2 : f64
  %p1 = math.fma %tail, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @atan_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @catan(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @atan_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @atan_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
