// erfc(a) = e^(-a^2) / d for a = |x|, and erfc(-a) = 2 - erfc(a). The divisor d tends to
// sqrt(pi) a. What is left of it is a polynomial in a variable t that maps all a into [0, 1).

func.func private @exp_reduce_f32(f32) -> (f32, i32)
func.func private @exp_reduce_f64(f64) -> (f64, i64)
func.func private @expm1_reduced_f32(f32) -> f32
func.func private @expm1_reduced_f64(f64) -> f64

func.func private @erfc_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %zero = arith.constant 0.0 : f32
  // The result rounds to 0 from here on.
  %highest = arith.constant 10.125 : f32
  %magnitude = math.absf %x : f32
  %is_high = arith.cmpf ogt, %magnitude, %highest : f32
  %a = arith.select %is_high, %highest, %magnitude : f32

  // d = sqrt(pi) a + 1 + t P(t).
  %pivot = arith.constant 3.0 : f32
  %sqrt_pi = arith.constant 1.7724539 : f32
  %distance = arith.addf %a, %pivot : f32
  %t = arith.divf %a, %distance : f32
  %p = func.call @erfc_poly_f32(%t) : (f32) -> f32
  %rest = math.fma %t, %p, %one : f32
  %d = math.fma %a, %sqrt_pi, %rest : f32

  // exp would magnify the rounding error of a^2, so that error goes into r.
  %minus_a = arith.negf %a : f32
  %power = arith.mulf %minus_a, %a : f32
  %excess = math.fma %a, %a, %power : f32
  %r_high, %exponent = func.call @exp_reduce_f32(%power) : (f32) -> (f32, i32)
  %r = arith.subf %r_high, %excess : f32
  %expm1_r = func.call @expm1_reduced_f32(%r) : (f32) -> f32
  // 2^n may be below the normal numbers. Scale by 2^(n + 64) now and by 2^-64 at the end.
  %boost = arith.constant 0x20000000 : i32
  %unboost = arith.constant 5.421011e-20 : f32
  %scale_bits = arith.addi %exponent, %boost : i32
  %scale = arith.bitcast %scale_bits : i32 to f32
  %boosted_exp = math.fma %expm1_r, %scale, %scale : f32
  %boosted = arith.divf %boosted_exp, %d : f32
  %erfc_a = arith.mulf %boosted, %unboost : f32

  %reflected = arith.subf %two, %erfc_a : f32
  %is_negative = arith.cmpf olt, %x, %zero : f32
  %result = arith.select %is_negative, %reflected, %erfc_a : f32
  return %result : f32
}

func.func private @erfc_poly_f32(%t: f32) -> f32 {
  // Degree 8 on [0, 0.771429], error 2.1e-08. Derived by scripts/coefficients.
  %c0 = arith.constant -1.9322196 : f32
  %c1 = arith.constant 0.5266042 : f32
  %c2 = arith.constant 1.1630944 : f32
  %c3 = arith.constant -0.21221058 : f32
  %c4 = arith.constant -0.6192052 : f32
  %c5 = arith.constant -2.5291421 : f32
  %c6 = arith.constant 5.759574 : f32
  %c7 = arith.constant -4.319084 : f32
  %c8 = arith.constant 1.1635238 : f32
  %p7 = math.fma %c8, %t, %c7 : f32
  %p6 = math.fma %p7, %t, %c6 : f32
  %p5 = math.fma %p6, %t, %c5 : f32
  %p4 = math.fma %p5, %t, %c4 : f32
  %p3 = math.fma %p4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @erfc_f64(%x: f64) -> f64 {
  %half = arith.constant 0.5 : f64
  %one = arith.constant 1.0 : f64
  %two = arith.constant 2.0 : f64
  %zero = arith.constant 0.0 : f64
  // The result rounds to 0 from here on.
  %highest = arith.constant 27.25 : f64
  %magnitude = math.absf %x : f64
  %is_high = arith.cmpf ogt, %magnitude, %highest : f64
  %a = arith.select %is_high, %highest, %magnitude : f64

  // d = sqrt(pi) a + 1 + t P(t - 1/2).
  %pivot = arith.constant 3.0 : f64
  %sqrt_pi = arith.constant 1.772453850905516 : f64
  %distance = arith.addf %a, %pivot : f64
  %t = arith.divf %a, %distance : f64
  // Around 0, a polynomial of this degree would have large terms that cancel.
  %centered = arith.subf %t, %half : f64
  %p = func.call @erfc_poly_f64(%centered) : (f64) -> f64
  %rest = math.fma %t, %p, %one : f64
  %d = math.fma %a, %sqrt_pi, %rest : f64

  // exp would magnify the rounding error of a^2, so that error goes into r.
  %minus_a = arith.negf %a : f64
  %power = arith.mulf %minus_a, %a : f64
  %excess = math.fma %a, %a, %power : f64
  %r_high, %exponent = func.call @exp_reduce_f64(%power) : (f64) -> (f64, i64)
  %r = arith.subf %r_high, %excess : f64
  %expm1_r = func.call @expm1_reduced_f64(%r) : (f64) -> f64
  // 2^n may be below the normal numbers. Scale by 2^(n + 64) now and by 2^-64 at the end.
  %boost = arith.constant 0x0400000000000000 : i64
  %unboost = arith.constant 5.421010862427522e-20 : f64
  %scale_bits = arith.addi %exponent, %boost : i64
  %scale = arith.bitcast %scale_bits : i64 to f64
  %boosted_exp = math.fma %expm1_r, %scale, %scale : f64
  %boosted = arith.divf %boosted_exp, %d : f64
  %erfc_a = arith.mulf %boosted, %unboost : f64

  %reflected = arith.subf %two, %erfc_a : f64
  %is_negative = arith.cmpf olt, %x, %zero : f64
  %result = arith.select %is_negative, %reflected, %erfc_a : f64
  return %result : f64
}

func.func private @erfc_poly_f64(%t: f64) -> f64 {
  // Degree 22 on [-0.5, 0.400826], error 9.2e-17. Derived by scripts/coefficients.
  %c0 = arith.constant -1.4616106041994619 : f64
  %c1 = arith.constant 1.1108184654409667 : f64
  %c2 = arith.constant -0.17115639760062276 : f64
  %c3 = arith.constant -0.7858323150338021 : f64
  %c4 = arith.constant 0.8481614215893983 : f64
  %c5 = arith.constant 0.1993593764314419 : f64
  %c6 = arith.constant -1.177569520292866 : f64
  %c7 = arith.constant 0.6113157149463982 : f64
  %c8 = arith.constant 1.075113729274122 : f64
  %c9 = arith.constant -1.4779572540602623 : f64
  %c10 = arith.constant -0.4688721381905716 : f64
  %c11 = arith.constant 2.14439116659807 : f64
  %c12 = arith.constant -0.5943233105624973 : f64
  %c13 = arith.constant -2.33140569420672 : f64
  %c14 = arith.constant 1.906150263418066 : f64
  %c15 = arith.constant 1.8439138038439502 : f64
  %c16 = arith.constant -3.107890594493328 : f64
  %c17 = arith.constant -0.7571199381418517 : f64
  %c18 = arith.constant 3.743908379792428 : f64
  %c19 = arith.constant -0.33230807284603414 : f64
  %c20 = arith.constant -3.31830373140564 : f64
  %c21 = arith.constant 0.5257403019872576 : f64
  %c22 = arith.constant 1.653098210953219 : f64
  %t2 = arith.mulf %t, %t : f64
  %p20 = math.fma %c22, %t2, %c20 : f64
  %p18 = math.fma %p20, %t2, %c18 : f64
  %p16 = math.fma %p18, %t2, %c16 : f64
  %p14 = math.fma %p16, %t2, %c14 : f64
  %p12 = math.fma %p14, %t2, %c12 : f64
  %p10 = math.fma %p12, %t2, %c10 : f64
  %p8 = math.fma %p10, %t2, %c8 : f64
  %p6 = math.fma %p8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %p19 = math.fma %c21, %t2, %c19 : f64
  %p17 = math.fma %p19, %t2, %c17 : f64
  %p15 = math.fma %p17, %t2, %c15 : f64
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
