// e^x - 1 = 2^n (e^r - 1) + (2^n - 1), with the reduction of exp. Near zero n is 0, and nothing
// cancels.

func.func private @exp_extreme_f32(f32, f32) -> f32
func.func private @exp_extreme_f64(f64, f64) -> f64
func.func private @exp_reduce_f32(f32) -> (f32, i32)
func.func private @exp_reduce_f64(f64) -> (f64, i64)
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @cexp(f64, f64) -> (f64, f64)
func.func private @cos(f64) -> f64
func.func private @expm1(f64) -> f64
func.func private @sin(f64) -> f64

func.func private @expm1_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  // The result rounds to -1 from here on.
  %lowest = arith.constant -18.0 : f32
  %is_low = arith.cmpf olt, %x, %lowest : f32
  %clamped = arith.select %is_low, %lowest, %x : f32
  %r, %exponent = func.call @exp_reduce_f32(%clamped) : (f32) -> (f32, i32)
  %expm1_r = func.call @expm1_reduced_f32(%r) : (f32) -> f32
  %scale = arith.bitcast %exponent : i32 to f32
  %offset = arith.subf %scale, %one : f32
  %sum = math.fma %scale, %expm1_r, %offset : f32
  %usual = math.copysign %sum, %x : f32 // For -0.
  %limit = arith.constant 87.0 : f32
  %is_extreme = arith.cmpf ogt, %x, %limit : f32
  %result = scf.if %is_extreme -> (f32) {
    %extreme = func.call @exp_extreme_f32(%x, %one) : (f32, f32) -> f32
    scf.yield %extreme : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

// e^r - 1 = r + r^2 P(r).
func.func private @expm1_reduced_f32(%r: f32) -> f32 {
  %p = func.call @expm1_poly_f32(%r) : (f32) -> f32
  %r2 = arith.mulf %r, %r : f32
  %result = math.fma %r2, %p, %r : f32
  return %result : f32
}

func.func private @expm1_poly_f32(%t: f32) -> f32 {
  // Degree 4 on [-0.3467, 0.3467], error 1.7e-08. Derived by scripts/coefficients.
  %c0 = arith.constant 0.49999997 : f32
  %c1 = arith.constant 0.16666543 : f32
  %c2 = arith.constant 0.0416672 : f32
  %c3 = arith.constant 0.008366538 : f32
  %c4 = arith.constant 0.0013882528 : f32
  %p3 = math.fma %c4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @expm1_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  // The result rounds to -1 from here on.
  %lowest = arith.constant -38.0 : f64
  %is_low = arith.cmpf olt, %x, %lowest : f64
  %clamped = arith.select %is_low, %lowest, %x : f64
  %r, %exponent = func.call @exp_reduce_f64(%clamped) : (f64) -> (f64, i64)
  %expm1_r = func.call @expm1_reduced_f64(%r) : (f64) -> f64
  %scale = arith.bitcast %exponent : i64 to f64
  %offset = arith.subf %scale, %one : f64
  %sum = math.fma %scale, %expm1_r, %offset : f64
  %usual = math.copysign %sum, %x : f64 // For -0.
  %limit = arith.constant 708.0 : f64
  %is_extreme = arith.cmpf ogt, %x, %limit : f64
  %result = scf.if %is_extreme -> (f64) {
    %extreme = func.call @exp_extreme_f64(%x, %one) : (f64, f64) -> f64
    scf.yield %extreme : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @expm1_reduced_f64(%r: f64) -> f64 {
  %p = func.call @expm1_poly_f64(%r) : (f64) -> f64
  %r2 = arith.mulf %r, %r : f64
  %result = math.fma %r2, %p, %r : f64
  return %result : f64
}

func.func private @expm1_poly_f64(%t: f64) -> f64 {
  // Degree 9 on [-0.3467, 0.3467], error 3.4e-17. Derived by scripts/coefficients.
  %c0 = arith.constant 0.5000000000000006 : f64
  %c1 = arith.constant 0.16666666666666588 : f64
  %c2 = arith.constant 0.041666666666576556 : f64
  %c3 = arith.constant 0.008333333333389514 : f64
  %c4 = arith.constant 0.001388888893164725 : f64
  %c5 = arith.constant 0.00019841269719263102 : f64
  %c6 = arith.constant 2.4801505163729653e-05 : f64
  %c7 = arith.constant 2.7557407167453073e-06 : f64
  %c8 = arith.constant 2.7626084397506743e-07 : f64
  %c9 = arith.constant 2.5053939289561496e-08 : f64
  %t2 = arith.mulf %t, %t : f64
  %p7 = math.fma %c9, %t2, %c7 : f64
  %p5 = math.fma %p7, %t2, %c5 : f64
  %p3 = math.fma %p5, %t2, %c3 : f64
  %p6 = math.fma %c8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %tail = math.fma %p3, %t, %p2 : f64
  %p1 = math.fma %tail, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

// Near the zeros, e^x cos(y) - 1 cancels. expm1(x) cos(y) - 2 sin(y / 2)^2 does not.
func.func private @expm1_c128(%z: complex<f64>) -> complex<f64> {
  %one = arith.constant 1.0 : f64
  %half = arith.constant 0.5 : f64
  %minus_two = arith.constant -2.0 : f64
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %exp_real, %imaginary = func.call @cexp(%x, %y) : (f64, f64) -> (f64, f64)
  %abs_x = math.absf %x : f64
  %may_cancel = arith.cmpf olt, %abs_x, %one : f64
  %real = scf.if %may_cancel -> (f64) {
    %expm1_x = func.call @expm1(%x) : (f64) -> f64
    %cos_y = func.call @cos(%y) : (f64) -> f64
    %half_y = arith.mulf %y, %half : f64
    %sin_half = func.call @sin(%half_y) : (f64) -> f64
    %minus_twice = arith.mulf %sin_half, %minus_two : f64
    %cos_less_one = arith.mulf %minus_twice, %sin_half : f64
    %careful = math.fma %expm1_x, %cos_y, %cos_less_one : f64
    scf.yield %careful : f64
  } else {
    %plain = arith.subf %exp_real, %one : f64
    scf.yield %plain : f64
  }
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @expm1_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @expm1_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
