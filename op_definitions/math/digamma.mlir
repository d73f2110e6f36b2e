// Two steps of the recurrence move the argument to where a series around log converges fast:
//
//   digamma(w) = log(y) + t P(t) - 1 / w - 1 / (w + 1), where y = w + 3/2 and t = 1 / y^2
//
// A negative x is reflected: digamma(x) = digamma(1 - x) - pi cot(pi x). Where the result is below
// 1, its error is small in absolute terms, not in relative ones.

func.func private @log1p_reduced_f32(f32) -> f32
func.func private @log1p_reduced_f64(f64) -> f64
func.func private @log_reduce_f32(f32) -> (f32, f32)
func.func private @log_reduce_f64(f64) -> (f64, f64)

func.func private @digamma_f32(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %minus_ln2 = arith.constant -0.6931472 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %is_negative = arith.cmpf olt, %x, %zero : f32
  %mirrored = arith.subf %one, %x : f32
  %w = arith.select %is_negative, %mirrored, %x : f32
  %three_halves = arith.constant 1.5 : f32
  %y = arith.addf %w, %three_halves : f32
  %m, %k = func.call @log_reduce_f32(%y) : (f32) -> (f32, f32)
  %f = arith.subf %m, %one : f32
  %log_m = func.call @log1p_reduced_f32(%f) : (f32) -> f32

  // The other terms vanish for a huge w. The clamp keeps their products finite.
  %highest = arith.constant 1099511627776.0 : f32
  %is_high = arith.cmpf ogt, %w, %highest : f32
  %v = arith.select %is_high, %highest, %w : f32
  %next = arith.addf %v, %one : f32
  %sum = arith.addf %v, %next : f32
  %product = arith.mulf %v, %next : f32
  %steps = arith.divf %sum, %product : f32
  %y2 = arith.mulf %y, %y : f32
  %t = arith.divf %one, %y2 : f32
  %p = func.call @digamma_poly_f32(%t) : (f32) -> f32
  %series = math.fma %t, %p, %log_m : f32
  %rest = arith.subf %series, %steps : f32
  %finite = math.fma %k, %minus_ln2, %rest : f32
  %is_infinite = arith.cmpf oeq, %x, %infinity : f32
  %of_positive = arith.select %is_infinite, %x, %finite : f32

  %result = scf.if %is_negative -> (f32) {
    %reflected = func.call @digamma_reflect_f32(%x, %k, %rest) : (f32, f32, f32) -> f32
    scf.yield %reflected : f32
  } else {
    scf.yield %of_positive : f32
  }
  return %result : f32
}

// rest - k ln(2) - pi cot(pi x). There is a zero between any two poles, where the large terms
// cancel, so those are subtracted first and their rounding errors are added back.
func.func private @digamma_reflect_f32(%x: f32, %k: f32, %rest: f32) -> f32 {
  %minus_one = arith.constant -1.0 : f32
  %one = arith.constant 1.0 : f32
  %minus_ln2 = arith.constant -0.6931472 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %zero = arith.constant 0.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  // pi cot(pi x) = 1 / r - r P(r^2), where r is the offset from the nearest integer.
  %nearest = math.roundeven %x : f32
  %r = arith.subf %x, %nearest : f32
  %minus_inverse = arith.divf %minus_one, %r : f32
  %residual = math.fma %r, %minus_inverse, %one : f32
  %r2 = arith.mulf %r, %r : f32
  %p = func.call @cotpi_poly_f32(%r2) : (f32) -> f32
  %minus_ln2_low = arith.constant 1.9046542e-09 : f32
  %large = math.fma %k, %minus_ln2, %minus_inverse : f32
  %small = math.fma %r, %p, %rest : f32
  %with_ln2 = math.fma %k, %minus_ln2_low, %small : f32
  %with_inverse = math.fma %residual, %minus_inverse, %with_ln2 : f32
  %sum = arith.addf %large, %with_inverse : f32
  // If 1 / r overflows, the residual is infinite too, with a sign that would make the sum NaN.
  %size = math.absf %large : f32
  %overflows = arith.cmpf oeq, %size, %infinity : f32
  %regular = arith.select %overflows, %large, %sum : f32
  %is_pole = arith.cmpf oeq, %r, %zero : f32
  %result = arith.select %is_pole, %nan, %regular : f32
  return %result : f32
}

func.func private @cotpi_poly_f32(%t: f32) -> f32 {
  // Degree 5 on [0, 0.25], error 1.7e-07. Derived by scripts/coefficients.
  %c0 = arith.constant 3.2898638 : f32
  %c1 = arith.constant 2.1651108 : f32
  %c2 = arith.constant 2.020503 : f32
  %c3 = arith.constant 2.1910791 : f32
  %c4 = arith.constant 0.89103127 : f32
  %c5 = arith.constant 4.977143 : f32
  %p4 = math.fma %c5, %t, %c4 : f32
  %p3 = math.fma %p4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @digamma_poly_f32(%t: f32) -> f32 {
  // Degree 3 on [0, 0.444444], error 4.2e-08. Derived by scripts/coefficients.
  %c0 = arith.constant 0.041663285 : f32
  %c1 = arith.constant -0.0072071007 : f32
  %c2 = arith.constant 0.0031367776 : f32
  %c3 = arith.constant -0.0012708982 : f32
  %p2 = math.fma %c3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @digamma_f64(%x: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %minus_ln2 = arith.constant -0.6931471805599453 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %is_negative = arith.cmpf olt, %x, %zero : f64
  %mirrored = arith.subf %one, %x : f64
  %w = arith.select %is_negative, %mirrored, %x : f64
  %three_halves = arith.constant 1.5 : f64
  %y = arith.addf %w, %three_halves : f64
  %m, %k = func.call @log_reduce_f64(%y) : (f64) -> (f64, f64)
  %f = arith.subf %m, %one : f64
  %log_m = func.call @log1p_reduced_f64(%f) : (f64) -> f64

  // The other terms vanish for a huge w. The clamp keeps their products finite.
  %highest = arith.constant 1.1805916207174113e+21 : f64
  %is_high = arith.cmpf ogt, %w, %highest : f64
  %v = arith.select %is_high, %highest, %w : f64
  %next = arith.addf %v, %one : f64
  %sum = arith.addf %v, %next : f64
  %product = arith.mulf %v, %next : f64
  %steps = arith.divf %sum, %product : f64
  %y2 = arith.mulf %y, %y : f64
  %t = arith.divf %one, %y2 : f64
  %p = func.call @digamma_poly_f64(%t) : (f64) -> f64
  %series = math.fma %t, %p, %log_m : f64
  %rest = arith.subf %series, %steps : f64
  %finite = math.fma %k, %minus_ln2, %rest : f64
  %is_infinite = arith.cmpf oeq, %x, %infinity : f64
  %of_positive = arith.select %is_infinite, %x, %finite : f64

  %result = scf.if %is_negative -> (f64) {
    %reflected = func.call @digamma_reflect_f64(%x, %k, %rest) : (f64, f64, f64) -> f64
    scf.yield %reflected : f64
  } else {
    scf.yield %of_positive : f64
  }
  return %result : f64
}

func.func private @digamma_reflect_f64(%x: f64, %k: f64, %rest: f64) -> f64 {
  %minus_one = arith.constant -1.0 : f64
  %one = arith.constant 1.0 : f64
  %minus_ln2 = arith.constant -0.6931471805599453 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %zero = arith.constant 0.0 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  // pi cot(pi x) = 1 / r - r P(r^2), where r is the offset from the nearest integer.
  %nearest = math.roundeven %x : f64
  %r = arith.subf %x, %nearest : f64
  %minus_inverse = arith.divf %minus_one, %r : f64
  %residual = math.fma %r, %minus_inverse, %one : f64
  %r2 = arith.mulf %r, %r : f64
  %p = func.call @cotpi_poly_f64(%r2) : (f64) -> f64
  %minus_ln2_low = arith.constant -2.3190468138462996e-17 : f64
  %large = math.fma %k, %minus_ln2, %minus_inverse : f64
  %small = math.fma %r, %p, %rest : f64
  %with_ln2 = math.fma %k, %minus_ln2_low, %small : f64
  %with_inverse = math.fma %residual, %minus_inverse, %with_ln2 : f64
  %sum = arith.addf %large, %with_inverse : f64
  // If 1 / r overflows, the residual is infinite too, with a sign that would make the sum NaN.
  %size = math.absf %large : f64
  %overflows = arith.cmpf oeq, %size, %infinity : f64
  %regular = arith.select %overflows, %large, %sum : f64
  %is_pole = arith.cmpf oeq, %r, %zero : f64
  %result = arith.select %is_pole, %nan, %regular : f64
  return %result : f64
}

func.func private @cotpi_poly_f64(%t: f64) -> f64 {
  // Degree 13 on [0, 0.25], error 1.2e-16. Derived by scripts/coefficients.
  %c0 = arith.constant 3.289868133696446 : f64
  %c1 = arith.constant 2.1646464674260177 : f64
  %c2 = arith.constant 2.034686123354879 : f64
  %c3 = arith.constant 2.0081547593010494 : f64
  %c4 = arith.constant 2.0019871269726006 : f64
  %c5 = arith.constant 2.0005468316284767 : f64
  %c6 = arith.constant 1.9991397323595526 : f64
  %c7 = arith.constant 2.0122210638260536 : f64
  %c8 = arith.constant 1.8937420483322556 : f64
  %c9 = arith.constant 2.653300364891601 : f64
  %c10 = arith.constant -0.7971032871582424 : f64
  %c11 = arith.constant 10.049426418904606 : f64
  %c12 = arith.constant -12.388610197338785 : f64
  %c13 = arith.constant 15.08742181902479 : f64
  %t2 = arith.mulf %t, %t : f64
  %p11 = math.fma %c13, %t2, %c11 : f64
  %p9 = math.fma %p11, %t2, %c9 : f64
  %p7 = math.fma %p9, %t2, %c7 : f64
  %p5 = math.fma %p7, %t2, %c5 : f64
  %p3 = math.fma %p5, %t2, %c3 : f64
  %p10 = math.fma %c12, %t2, %c10 : f64
  %p8 = math.fma %p10, %t2, %c8 : f64
  %p6 = math.fma %p8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %tail = math.fma %p3, %t, %p2 : f64
  %p1 = math.fma %tail, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}

func.func private @digamma_poly_f64(%t: f64) -> f64 {
  // Degree 16 on [0, 0.444444], error 2.3e-16. Derived by scripts/coefficients.
  %c0 = arith.constant 0.04166666666642163 : f64
  %c1 = arith.constant -0.007291666585211428 : f64
  %c2 = arith.constant 0.003844236425765656 : f64
  %c3 = arith.constant -0.004133529120643527 : f64
  %c4 = arith.constant 0.007539062886245302 : f64
  %c5 = arith.constant -0.020524476668497424 : f64
  %c6 = arith.constant 0.0728581722452284 : f64
  %c7 = arith.constant -0.28845416354048686 : f64
  %c8 = arith.constant 1.1081341808792295 : f64
  %c9 = arith.constant -3.750893992380524 : f64
  %c10 = arith.constant 10.526935303225123 : f64
  %c11 = arith.constant -23.49085197175578 : f64
  %c12 = arith.constant 40.17385702330194 : f64
  %c13 = arith.constant -50.43671485526627 : f64
  %c14 = arith.constant 43.62183677753347 : f64
  %c15 = arith.constant -23.160871584793185 : f64
  %c16 = arith.constant 5.680052770696696 : f64
  %t2 = arith.mulf %t, %t : f64
  %p14 = math.fma %c16, %t2, %c14 : f64
  %p12 = math.fma %p14, %t2, %c12 : f64
  %p10 = math.fma %p12, %t2, %c10 : f64
  %p8 = math.fma %p10, %t2, %c8 : f64
  %p6 = math.fma %p8, %t2, %c6 : f64
  %p4 = math.fma %p6, %t2, %c4 : f64
  %p2 = math.fma %p4, %t2, %c2 : f64
  %p13 = math.fma %c15, %t2, %c13 : f64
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
