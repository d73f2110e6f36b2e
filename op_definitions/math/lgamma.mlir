// log|gamma(x)|. For a = |x|, both ranges share one logarithm:
//
//   a < 2:   lgamma(a) = lgamma(1 + a) - log(a), where lgamma(1 + a) = u P(u) and u = a - 1
//   a >= 2:  lgamma(a) = (a - 1/2) (log(a) - 1) + (log(2 pi) - 1) / 2 + Q(1 / a^2) / a
//
// Where the result is below 1, its error is small in absolute terms, not in relative ones.

func.func private @log_f32(f32) -> f32
func.func private @log_f64(f64) -> f64

// From libm.
func.func private @lgamma(f64) -> f64
func.func private @lgammaf(f32) -> f32

func.func private @lgamma_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %half = arith.constant 0.5 : f32
  %two = arith.constant 2.0 : f32
  %zero = arith.constant 0.0 : f32
  %a = math.absf %x : f32
  %log_a = func.call @log_f32(%a) : (f32) -> f32
  %u = arith.subf %a, %one : f32
  %p = func.call @lgamma_poly_f32(%u) : (f32) -> f32
  %of_successor = arith.mulf %u, %p : f32
  %of_small = arith.subf %of_successor, %log_a : f32

  %inverse = arith.divf %one, %a : f32
  %inverse2 = arith.mulf %inverse, %inverse : f32
  %q = func.call @stirling_poly_f32(%inverse2) : (f32) -> f32
  %offset = arith.constant 0.41893855 : f32
  %tail = math.fma %inverse, %q, %offset : f32
  %factor = arith.subf %a, %half : f32
  %log_less_one = arith.subf %log_a, %one : f32
  %stirling = math.fma %factor, %log_less_one, %tail : f32
  %is_root = arith.cmpf oeq, %a, %two : f32
  %of_large = arith.select %is_root, %zero, %stirling : f32

  %is_small = arith.cmpf olt, %a, %two : f32
  %of_magnitude = arith.select %is_small, %of_small, %of_large : f32
  %is_negative = arith.cmpf olt, %x, %zero : f32
  %result = scf.if %is_negative -> (f32) {
    // lgamma(-a) = -log|a sin(pi a) / pi| - lgamma(a). For a small a, log(a) drops out.
    %multiplier = arith.select %is_small, %one, %a : f32
    %subtrahend = arith.select %is_small, %of_successor, %of_large : f32
    %reflected = func.call @lgamma_reflect_f32(%x, %multiplier, %subtrahend)
        : (f32, f32, f32) -> f32
    scf.yield %reflected : f32
  } else {
    scf.yield %of_magnitude : f32
  }
  return %result : f32
}

// -log|multiplier sin(pi x) / pi| - subtrahend.
func.func private @lgamma_reflect_f32(%x: f32, %multiplier: f32, %subtrahend: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %one = arith.constant 1.0 : f32
  // |sin(pi x) / pi| = r P(r^2), where r is the distance to the nearest integer.
  %nearest = math.roundeven %x : f32
  %signed_r = arith.subf %x, %nearest : f32
  %r = math.absf %signed_r : f32
  %r2 = arith.mulf %r, %r : f32
  %p = func.call @sinpi_poly_f32(%r2) : (f32) -> f32
  %sine = arith.mulf %r, %p : f32
  %product = arith.mulf %sine, %multiplier : f32
  %log_product = func.call @log_f32(%product) : (f32) -> f32
  %sum = arith.addf %log_product, %subtrahend : f32
  %difference = arith.negf %sum : f32
  %is_pole = arith.cmpf ueq, %r, %zero : f32
  %usual = arith.select %is_pole, %infinity, %difference : f32

  // Beside each pole from about -6 to -10 lies a zero, where the two terms cancel.
  %tolerated_loss = arith.constant 3.5 : f32
  %size = math.absf %usual : f32
  %is_below_one = arith.cmpf olt, %size, %one : f32
  %unit = arith.select %is_below_one, %one, %size : f32
  %limit = arith.mulf %unit, %tolerated_loss : f32
  %is_lossy = arith.cmpf ogt, %subtrahend, %limit : f32
  // A positive lane can get here beside a negative one, and must not cause a call.
  %is_negative = arith.cmpf olt, %x, %zero : f32
  %cancels = arith.andi %is_lossy, %is_negative : i1
  %result = scf.if %cancels -> (f32) {
    %accurate = func.call @lgammaf(%x) : (f32) -> f32
    scf.yield %accurate : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

func.func private @lgamma_poly_f32(%t: f32) -> f32 {
  // Degree 9 on [-1, 1], error 1.2e-07. Derived by scripts/coefficients.
  %c0 = arith.constant 0.42278355 : f32
  %c1 = arith.constant 0.3224691 : f32
  %c2 = arith.constant -0.0673352 : f32
  %c3 = arith.constant 0.020557003 : f32
  %c4 = arith.constant -0.0074814837 : f32
  %c5 = arith.constant 0.0029821212 : f32
  %c6 = arith.constant -0.0009825737 : f32
  %c7 = arith.constant 0.00035699533 : f32
  %c8 = arith.constant -0.00041058872 : f32
  %c9 = arith.constant 0.00020839149 : f32
  %t2 = arith.mulf %t, %t : f32
  %p7 = math.fma %c9, %t2, %c7 : f32
  %p5 = math.fma %p7, %t2, %c5 : f32
  %p3 = math.fma %p5, %t2, %c3 : f32
  %p6 = math.fma %c8, %t2, %c6 : f32
  %p4 = math.fma %p6, %t2, %c4 : f32
  %p2 = math.fma %p4, %t2, %c2 : f32
  %tail = math.fma %p3, %t, %p2 : f32
  %p1 = math.fma %tail, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @stirling_poly_f32(%t: f32) -> f32 {
  // Degree 2 on [0, 0.25], error 4.1e-08. Derived by scripts/coefficients.
  %c0 = arith.constant 0.08333275 : f32
  %c1 = arith.constant -0.0027575155 : f32
  %c2 = arith.constant 0.00060967787 : f32
  %p1 = math.fma %c2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @sinpi_poly_f32(%t: f32) -> f32 {
  // Degree 4 on [0, 0.25], error 7.3e-09. Derived by scripts/coefficients.
  %c0 = arith.constant 1.0 : f32
  %c1 = arith.constant -1.6449333 : f32
  %c2 = arith.constant 0.81171584 : f32
  %c3 = arith.constant -0.19044282 : f32
  %c4 = arith.constant 0.02471454 : f32
  %p3 = math.fma %c4, %t, %c3 : f32
  %p2 = math.fma %p3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @lgamma_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  %half = arith.constant 0.5 : f64
  %two = arith.constant 2.0 : f64
  %zero = arith.constant 0.0 : f64
  %a = math.absf %x : f64
  %log_a = func.call @log_f64(%a) : (f64) -> f64
  %u = arith.subf %a, %one : f64
  %p = func.call @lgamma_poly_f64(%u) : (f64) -> f64
  %of_successor = arith.mulf %u, %p : f64
  %of_small = arith.subf %of_successor, %log_a : f64

  %inverse = arith.divf %one, %a : f64
  %inverse2 = arith.mulf %inverse, %inverse : f64
  %q = func.call @stirling_poly_f64(%inverse2) : (f64) -> f64
  %offset = arith.constant 0.4189385332046727 : f64
  %tail = math.fma %inverse, %q, %offset : f64
  %factor = arith.subf %a, %half : f64
  %log_less_one = arith.subf %log_a, %one : f64
  %stirling = math.fma %factor, %log_less_one, %tail : f64
  %is_root = arith.cmpf oeq, %a, %two : f64
  %of_large = arith.select %is_root, %zero, %stirling : f64

  %is_small = arith.cmpf olt, %a, %two : f64
  %of_magnitude = arith.select %is_small, %of_small, %of_large : f64
  %is_negative = arith.cmpf olt, %x, %zero : f64
  %result = scf.if %is_negative -> (f64) {
    // lgamma(-a) = -log|a sin(pi a) / pi| - lgamma(a). For a small a, log(a) drops out.
    %multiplier = arith.select %is_small, %one, %a : f64
    %subtrahend = arith.select %is_small, %of_successor, %of_large : f64
    %reflected = func.call @lgamma_reflect_f64(%x, %multiplier, %subtrahend)
        : (f64, f64, f64) -> f64
    scf.yield %reflected : f64
  } else {
    scf.yield %of_magnitude : f64
  }
  return %result : f64
}

func.func private @lgamma_reflect_f64(%x: f64, %multiplier: f64, %subtrahend: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %one = arith.constant 1.0 : f64
  // |sin(pi x) / pi| = r P(r^2), where r is the distance to the nearest integer.
  %nearest = math.roundeven %x : f64
  %signed_r = arith.subf %x, %nearest : f64
  %r = math.absf %signed_r : f64
  %r2 = arith.mulf %r, %r : f64
  %p = func.call @sinpi_poly_f64(%r2) : (f64) -> f64
  %sine = arith.mulf %r, %p : f64
  %product = arith.mulf %sine, %multiplier : f64
  %log_product = func.call @log_f64(%product) : (f64) -> f64
  %sum = arith.addf %log_product, %subtrahend : f64
  %difference = arith.negf %sum : f64
  %is_pole = arith.cmpf ueq, %r, %zero : f64
  %usual = arith.select %is_pole, %infinity, %difference : f64

  // Beside each pole from about -6 to -20 lies a zero, where the two terms cancel.
  %tolerated_loss = arith.constant 3.5 : f64
  %size = math.absf %usual : f64
  %is_below_one = arith.cmpf olt, %size, %one : f64
  %unit = arith.select %is_below_one, %one, %size : f64
  %limit = arith.mulf %unit, %tolerated_loss : f64
  %is_lossy = arith.cmpf ogt, %subtrahend, %limit : f64
  // A positive lane can get here beside a negative one, and must not cause a call.
  %is_negative = arith.cmpf olt, %x, %zero : f64
  %cancels = arith.andi %is_lossy, %is_negative : i1
  %result = scf.if %cancels -> (f64) {
    %accurate = func.call @lgamma(%x) : (f64) -> f64
    scf.yield %accurate : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @lgamma_poly_f64(%t: f64) -> f64 {
  // Degree 24 on [-1, 1], error 1.3e-16. Derived by scripts/coefficients.
  %c0 = arith.constant 0.4227843350984662 : f64
  %c1 = arith.constant 0.3224670334240912 : f64
  %c2 = arith.constant -0.06735230105307066 : f64
  %c3 = arith.constant 0.02058080842925474 : f64
  %c4 = arith.constant -0.007385551033217787 : f64
  %c5 = arith.constant 0.002890510296435296 : f64
  %c6 = arith.constant -0.0011927538384514374 : f64
  %c7 = arith.constant 0.0005096699257512114 : f64
  %c8 = arith.constant -0.0002231554155009717 : f64
  %c9 = arith.constant 9.94547731713397e-05 : f64
  %c10 = arith.constant -4.49225876016615e-05 : f64
  %c11 = arith.constant 2.051907889640717e-05 : f64
  %c12 = arith.constant -9.452816568044612e-06 : f64
  %c13 = arith.constant 4.340807855354127e-06 : f64
  %c14 = arith.constant -2.0061302636469057e-06 : f64
  %c15 = arith.constant 1.0212188848661875e-06 : f64
  %c16 = arith.constant -5.05788993130658e-07 : f64
  %c17 = arith.constant 1.2554046333387088e-07 : f64
  %c18 = arith.constant -3.4311704444245734e-08 : f64
  %c19 = arith.constant 1.2216494216631268e-07 : f64
  %c20 = arith.constant -7.403722608325899e-08 : f64
  %c21 = arith.constant -2.8423436742570484e-08 : f64
  %c22 = arith.constant 1.9384330788311795e-08 : f64
  %c23 = arith.constant 1.3043663348550025e-08 : f64
  %c24 = arith.constant -7.1902264413881734e-09 : f64
  %t2 = arith.mulf %t, %t : f64
  %p22 = math.fma %c24, %t2, %c22 : f64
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
  %p21 = math.fma %c23, %t2, %c21 : f64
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

func.func private @stirling_poly_f64(%t: f64) -> f64 {
  // Degree 11 on [0, 0.25], error 3.5e-16. Derived by scripts/coefficients.
  %c0 = arith.constant 0.08333333333331477 : f64
  %c1 = arith.constant -0.002777777769285127 : f64
  %c2 = arith.constant 0.0007936496354107459 : f64
  %c3 = arith.constant -0.0005951638072426358 : f64
  %c4 = arith.constant 0.0008390176323419968 : f64
  %c5 = arith.constant -0.0018528323309735001 : f64
  %c6 = arith.constant 0.005340970055771919 : f64
  %c7 = arith.constant -0.016238405081890783 : f64
  %c8 = arith.constant 0.042882791296773734 : f64
  %c9 = arith.constant -0.08408277320880418 : f64
  %c10 = arith.constant 0.10392775140442256 : f64
  %c11 = arith.constant -0.05951926616523386 : f64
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

func.func private @sinpi_poly_f64(%t: f64) -> f64 {
  // Degree 8 on [0, 0.25], error 7.1e-19. Derived by scripts/coefficients.
  %c0 = arith.constant 1.0 : f64
  %c1 = arith.constant -1.6449340668482264 : f64
  %c2 = arith.constant 0.8117424252833462 : f64
  %c3 = arith.constant -0.19075182412167543 : f64
  %c4 = arith.constant 0.02614784780794472 : f64
  %c5 = arith.constant -0.002346080913310161 : f64
  %c6 = arith.constant 0.00014842791667265284 : f64
  %c7 = arith.constant -6.972267559219057e-06 : f64
  %c8 = arith.constant 2.451835446198483e-07 : f64
  %p7 = math.fma %c8, %t, %c7 : f64
  %p6 = math.fma %p7, %t, %c6 : f64
  %p5 = math.fma %p6, %t, %c5 : f64
  %p4 = math.fma %p5, %t, %c4 : f64
  %p3 = math.fma %p4, %t, %c3 : f64
  %p2 = math.fma %p3, %t, %c2 : f64
  %p1 = math.fma %p2, %t, %c1 : f64
  %p0 = math.fma %p1, %t, %c0 : f64
  return %p0 : f64
}
