// erf(x) = w / sqrt(1 + w^2), where w = x + x P(x^2). The outer function levels off as erf does, so
// w needs less and less accuracy as it grows, and one polynomial covers the whole range.

func.func private @erf_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  // The result rounds to 1 from here on. A NaN passes through both selects.
  %highest = arith.constant 4.0 : f32
  %lowest = arith.constant -4.0 : f32
  %is_high = arith.cmpf ogt, %x, %highest : f32
  %lowered = arith.select %is_high, %highest, %x : f32
  %is_low = arith.cmpf olt, %lowered, %lowest : f32
  %clamped = arith.select %is_low, %lowest, %lowered : f32
  %x2 = arith.mulf %clamped, %clamped : f32
  %p = func.call @erf_poly_f32(%x2) : (f32) -> f32
  %w = math.fma %clamped, %p, %clamped : f32
  %radicand = math.fma %w, %w, %one : f32
  %root = math.sqrt %radicand : f32
  %result = arith.divf %w, %root : f32
  return %result : f32
}

func.func private @erf_poly_f32(%t: f32) -> f32 {
  // Degree 8 on [0, 16], error 4.2e-08. Derived by scripts/coefficients.
  %c0 = arith.constant 0.12837921 : f32
  %c1 = arith.constant 0.34221968 : f32
  %c2 = arith.constant 0.080480635 : f32
  %c3 = arith.constant 0.01258878 : f32
  %c4 = arith.constant 0.001461432 : f32
  %c5 = arith.constant 9.261326e-05 : f32
  %c6 = arith.constant 2.5338364e-05 : f32
  %c7 = arith.constant -1.623145e-06 : f32
  %c8 = arith.constant 2.2040908e-07 : f32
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

func.func private @erf_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  // The result rounds to 1 from here on. A NaN passes through both selects.
  %highest = arith.constant 6.0 : f64
  %lowest = arith.constant -6.0 : f64
  %is_high = arith.cmpf ogt, %x, %highest : f64
  %lowered = arith.select %is_high, %highest, %x : f64
  %is_low = arith.cmpf olt, %lowered, %lowest : f64
  %clamped = arith.select %is_low, %lowest, %lowered : f64
  %x2 = arith.mulf %clamped, %clamped : f64
  %p = func.call @erf_poly_f64(%x2) : (f64) -> f64
  %w = math.fma %clamped, %p, %clamped : f64
  %radicand = math.fma %w, %w, %one : f64
  %root = math.sqrt %radicand : f64
  %result = arith.divf %w, %root : f64
  return %result : f64
}

func.func private @erf_poly_f64(%t: f64) -> f64 {
  // Degree 26 on [0, 36], error 9.4e-17. Derived by scripts/coefficients.
  %c0 = arith.constant 0.12837916709551267 : f64
  %c1 = arith.constant 0.34222209946881377 : f64
  %c2 = arith.constant 0.08046170505407038 : f64
  %c3 = arith.constant 0.01263993521989016 : f64
  %c4 = arith.constant 0.0013987204055632189 : f64
  %c5 = arith.constant 0.0001319120883656602 : f64
  %c6 = arith.constant 1.2157023403038871e-05 : f64
  %c7 = arith.constant 7.19128493827539e-07 : f64
  %c8 = arith.constant 1.7386969858245224e-08 : f64
  %c9 = arith.constant 6.310107167039549e-09 : f64
  %c10 = arith.constant 3.5183981652505025e-10 : f64
  %c11 = arith.constant -8.797692055069038e-11 : f64
  %c12 = arith.constant -1.182744819609657e-11 : f64
  %c13 = arith.constant 1.0102065950774084e-11 : f64
  %c14 = arith.constant -2.6572573587102046e-12 : f64
  %c15 = arith.constant 4.522082504217048e-13 : f64
  %c16 = arith.constant -5.6703639724930136e-14 : f64
  %c17 = arith.constant 5.492382917801269e-15 : f64
  %c18 = arith.constant -4.186543461025434e-16 : f64
  %c19 = arith.constant 2.5231873119000023e-17 : f64
  %c20 = arith.constant -1.1970376562953543e-18 : f64
  %c21 = arith.constant 4.414264835977794e-20 : f64
  %c22 = arith.constant -1.2376197192117178e-21 : f64
  %c23 = arith.constant 2.5446845552463554e-23 : f64
  %c24 = arith.constant -3.6112975051424486e-25 : f64
  %c25 = arith.constant 3.154635392217553e-27 : f64
  %c26 = arith.constant -1.2757811926607198e-29 : f64
  %t2 = arith.mulf %t, %t : f64
  %p24 = math.fma %c26, %t2, %c24 : f64
  %p22 = math.fma %p24, %t2, %c22 : f64
  %p20 = math.fma %p22, %t2, %c20 : f64
  %p18 = math.fma %p20, %t2, %c18 : f64
  %p16 = math.fma %p18, %t2, %c16 : f64
  %p14 = math.fma %p16, %t2, %c14 : f64
  %p12 = math.fma %p14, %t2, %c12 : f64
  %p10 = math.fma %p12, %t2, %c10 : f64
  %p8 = math.fma %p10, %t2, %c8 : f64
  %p6 = math.fma %p8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %p23 = math.fma %c25, %t2, %c23 : f64
  %p21 = math.fma %p23, %t2, %c21 : f64
  %p19 = math.fma %p21, %t2, %c19 : f64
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
