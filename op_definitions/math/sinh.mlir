// With the reduction of exp, |x| = n ln(2) + r:
//
//   sinh(|x|) = sinh(n ln(2)) cosh(r) + cosh(n ln(2)) sinh(r)
//
// Near zero n is 0, and nothing cancels.

func.func private @exp_extreme_f32(f32, f32) -> f32
func.func private @exp_extreme_f64(f64, f64) -> f64
func.func private @exp_reduce_f32(f32) -> (f32, i32)
func.func private @exp_reduce_f64(f64) -> (f64, i64)
func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @csinh(f64, f64) -> (f64, f64)

func.func private @sinh_f32(%x: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %a = math.absf %x : f32
  %r, %exponent = func.call @exp_reduce_f32(%a) : (f32) -> (f32, i32)
  // 2^n / 2 and 2^-n / 2, by arithmetic on the exponent field.
  %exponent_unit = arith.constant 0x00800000 : i32
  %mirror = arith.constant 0x7E800000 : i32
  %up_bits = arith.subi %exponent, %exponent_unit : i32
  %down_bits = arith.subi %mirror, %exponent : i32
  %up = arith.bitcast %up_bits : i32 to f32
  %down = arith.bitcast %down_bits : i32 to f32
  %sinh_n = arith.subf %up, %down : f32
  %cosh_n = arith.addf %up, %down : f32

  // sinh(r) = r + r^3 P(r^2) and cosh(r) = 1 + r^2 Q(r^2). The leading terms may partly cancel, so
  // they meet in one FMA.
  %r2 = arith.mulf %r, %r : f32
  %p = func.call @sinh_poly_f32(%r2) : (f32) -> f32
  %q = func.call @cosh_poly_f32(%r2) : (f32) -> f32
  %leading = math.fma %cosh_n, %r, %sinh_n : f32
  %odd_factor = arith.mulf %cosh_n, %r : f32
  %even_tail = arith.mulf %sinh_n, %q : f32
  %tail = math.fma %odd_factor, %p, %even_tail : f32
  %usual = math.fma %r2, %tail, %leading : f32

  %limit = arith.constant 86.0 : f32
  %is_extreme = arith.cmpf ogt, %a, %limit : f32
  %magnitude = scf.if %is_extreme -> (f32) {
    %extreme = func.call @exp_extreme_f32(%a, %half) : (f32, f32) -> f32
    scf.yield %extreme : f32
  } else {
    scf.yield %usual : f32
  }
  %result = math.copysign %magnitude, %x : f32
  return %result : f32
}

func.func private @sinh_poly_f32(%t: f32) -> f32 {
  // Degree 1 on [0, 0.120201], error 1.3e-08. Derived by scripts/coefficients.
  %c0 = arith.constant 0.16666543 : f32
  %c1 = arith.constant 0.008366542 : f32
  %p0 = math.fma %c1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @cosh_poly_f32(%t: f32) -> f32 {
  // Degree 2 on [0, 0.120201], error 9.6e-11. Derived by scripts/coefficients.
  %c0 = arith.constant 0.5 : f32
  %c1 = arith.constant 0.04166646 : f32
  %c2 = arith.constant 0.0013935452 : f32
  %p1 = math.fma %c2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @sinh_f64(%x: f64) -> f64 {
  %half = arith.constant 0.5 : f64
  %a = math.absf %x : f64
  %r, %exponent = func.call @exp_reduce_f64(%a) : (f64) -> (f64, i64)
  // 2^n / 2 and 2^-n / 2, by arithmetic on the exponent field.
  %exponent_unit = arith.constant 0x0010000000000000 : i64
  %mirror = arith.constant 0x7FD0000000000000 : i64
  %up_bits = arith.subi %exponent, %exponent_unit : i64
  %down_bits = arith.subi %mirror, %exponent : i64
  %up = arith.bitcast %up_bits : i64 to f64
  %down = arith.bitcast %down_bits : i64 to f64
  %sinh_n = arith.subf %up, %down : f64
  %cosh_n = arith.addf %up, %down : f64

  // sinh(r) = r + r^3 P(r^2) and cosh(r) = 1 + r^2 Q(r^2). The leading terms may partly cancel, so
  // they meet in one FMA.
  %r2 = arith.mulf %r, %r : f64
  %p = func.call @sinh_poly_f64(%r2) : (f64) -> f64
  %q = func.call @cosh_poly_f64(%r2) : (f64) -> f64
  %leading = math.fma %cosh_n, %r, %sinh_n : f64
  %odd_factor = arith.mulf %cosh_n, %r : f64
  %even_tail = arith.mulf %sinh_n, %q : f64
  %tail = math.fma %odd_factor, %p, %even_tail : f64
  %usual = math.fma %r2, %tail, %leading : f64

  %limit = arith.constant 707.0 : f64
  %is_extreme = arith.cmpf ogt, %a, %limit : f64
  %magnitude = scf.if %is_extreme -> (f64) {
    %extreme = func.call @exp_extreme_f64(%a, %half) : (f64, f64) -> f64
    scf.yield %extreme : f64
  } else {
    scf.yield %usual : f64
  }
  %result = math.copysign %magnitude, %x : f64
  return %result : f64
}

func.func private @sinh_poly_f64(%t: f64) -> f64 {
  // Degree 4 on [0, 0.120201], error 2.7e-19. Derived by scripts/coefficients.
  %c0 = arith.constant 0.16666666666666677 : f64
  %c1 = arith.constant 0.008333333333321376 : f64
  %c2 = arith.constant 0.0001984126988686725 : f64
  %c3 = arith.constant 2.75572433762418e-06 : f64
  %c4 = arith.constant 2.5109355187958607e-08 : f64
  %p3 = math.fma %c4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @cosh_poly_f64(%t: f64) -> f64 {
  // Degree 4 on [0, 0.120201], error 3.4e-18. Derived by scripts/coefficients.
  %c0 = arith.constant 0.5000000000000012 : f64
  %c1 = arith.constant 0.041666666666519206 : f64
  %c2 = arith.constant 0.001388888894613659 : f64
  %c3 = arith.constant 2.4801490763628837e-05 : f64
  %c4 = arith.constant 2.763101273571401e-07 : f64
  %p3 = math.fma %c4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @sinh_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @csinh(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @sinh_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @sinh_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
