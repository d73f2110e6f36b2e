// Hurwitz's zeta: the first terms of its sum, and then the Euler-Maclaurin formula for the rest.
// Polygamma is a multiple of it. Both compute in f64.

func.func private @digamma_f64(f64) -> f64

// From libm.
func.func private @pow(f64, f64) -> f64
func.func private @tgamma(f64) -> f64

func.func private @zeta_f64(%x: f64, %q: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %one = arith.constant 1.0 : f64
  %infinity = arith.constant 0x7FF0000000000000 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  %whole_q = math.floor %q : f64
  %is_whole_q = arith.cmpf oeq, %q, %whole_q : f64
  %is_behind = arith.cmpf ole, %q, %zero : f64
  %is_pole = arith.andi %is_behind, %is_whole_q : i1
  %whole_x = math.floor %x : f64
  %is_fraction = arith.cmpf one, %x, %whole_x : f64
  %is_complex = arith.andi %is_behind, %is_fraction : i1
  %diverges = arith.cmpf ult, %x, %one : f64
  %is_undefined = arith.ori %diverges, %is_complex : i1
  %is_special = arith.ori %is_undefined, %is_pole : i1
  %start = arith.select %is_special, %one, %q : f64
  %sum = func.call @zeta_sum_f64(%x, %start) : (f64, f64) -> f64
  // At a pole, an odd power has one sign on each side.
  %half_x = arith.mulf %x, %half : f64
  %whole_half = math.floor %half_x : f64
  %is_even = arith.cmpf oeq, %half_x, %whole_half : f64
  %at_pole = arith.select %is_even, %infinity, %nan : f64
  %defined = arith.select %is_pole, %at_pole, %sum : f64
  %beyond_one = arith.select %is_undefined, %nan, %defined : f64
  %is_one = arith.cmpf oeq, %x, %one : f64
  %result = arith.select %is_one, %infinity, %beyond_one : f64
  return %result : f64
}

func.func private @zeta_sum_f64(%x: f64, %q: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %one = arith.constant 1.0 : f64
  %least = arith.constant 10.0 : f64
  %most = arith.constant 90.0 : f64
  %minus_x = arith.negf %x : f64
  // The formula needs a start that is well past x, unless the terms have died out by then.
  %reach = arith.minnumf %x, %most : f64
  %far = arith.addf %reach, %least : f64
  %head, %a = scf.while (%sum = %zero, %at = %q) : (f64, f64) -> (f64, f64) {
    %is_near = arith.cmpf olt, %at, %far : f64
    scf.condition(%is_near) %sum, %at : f64, f64
  } do {
  ^bb0(%sum: f64, %at: f64):
    %term = func.call @pow(%at, %minus_x) : (f64, f64) -> f64
    %more = arith.addf %sum, %term : f64
    %next = arith.addf %at, %one : f64
    scf.yield %more, %next : f64, f64
  }
  %inverse = arith.divf %one, %a : f64
  %inverse2 = arith.mulf %inverse, %inverse : f64
  // The Bernoulli number of 2j over the factorial of 2j.
  %b10 = arith.constant -2.17486869855806192e-16 : f64
  %b9 = arith.constant 8.58606205627784517e-15 : f64
  %b8 = arith.constant -3.38968029632258272e-13 : f64
  %b7 = arith.constant 1.33825365306846789e-11 : f64
  %b6 = arith.constant -5.28419013868749322e-10 : f64
  %b5 = arith.constant 2.08767569878681002e-08 : f64
  %b4 = arith.constant -8.26719576719576754e-07 : f64
  %b3 = arith.constant 3.30687830687830710e-05 : f64
  %b2 = arith.constant -1.38888888888888894e-03 : f64
  %b1 = arith.constant 8.33333333333333287e-02 : f64
  %n9 = arith.constant 17.0 : f64
  %s9 = func.call @zeta_term_f64(%b10, %b9, %x, %n9, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %n8 = arith.constant 15.0 : f64
  %s8 = func.call @zeta_term_f64(%s9, %b8, %x, %n8, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %n7 = arith.constant 13.0 : f64
  %s7 = func.call @zeta_term_f64(%s8, %b7, %x, %n7, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %n6 = arith.constant 11.0 : f64
  %s6 = func.call @zeta_term_f64(%s7, %b6, %x, %n6, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %n5 = arith.constant 9.0 : f64
  %s5 = func.call @zeta_term_f64(%s6, %b5, %x, %n5, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %n4 = arith.constant 7.0 : f64
  %s4 = func.call @zeta_term_f64(%s5, %b4, %x, %n4, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %n3 = arith.constant 5.0 : f64
  %s3 = func.call @zeta_term_f64(%s4, %b3, %x, %n3, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %n2 = arith.constant 3.0 : f64
  %s2 = func.call @zeta_term_f64(%s3, %b2, %x, %n2, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %n1 = arith.constant 1.0 : f64
  %s1 = func.call @zeta_term_f64(%s2, %b1, %x, %n1, %inverse2)
      : (f64, f64, f64, f64, f64) -> f64
  %x_over_a = arith.mulf %x, %inverse : f64
  %corrected = math.fma %s1, %x_over_a, %half : f64
  %power = func.call @pow(%a, %minus_x) : (f64, f64) -> f64
  %has_died = arith.cmpf oeq, %power, %zero : f64
  %product = arith.mulf %power, %corrected : f64
  %ends = arith.select %has_died, %zero, %product : f64
  %one_less_x = arith.subf %one, %x : f64
  %raised = func.call @pow(%a, %one_less_x) : (f64, f64) -> f64
  %integral = arith.divf %raised, %one_less_x : f64
  %tail = arith.subf %ends, %integral : f64
  %result = arith.addf %head, %tail : f64
  return %result : f64
}

// b + later * (x + n) * (x + n + 1) / a^2
func.func private @zeta_term_f64(%later: f64, %b: f64, %x: f64, %n: f64, %inverse2: f64) -> f64 {
  %first = arith.addf %x, %n : f64
  %both = math.fma %first, %first, %first : f64
  %factor = arith.mulf %both, %inverse2 : f64
  %result = math.fma %later, %factor, %b : f64
  return %result : f64
}

func.func private @polygamma_f64(%n: f64, %x: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %one = arith.constant 1.0 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  %order = arith.addf %n, %one : f64
  %zeta = func.call @zeta_f64(%order, %x) : (f64, f64) -> f64
  %factorial = func.call @tgamma(%order) : (f64) -> f64
  %size = arith.mulf %factorial, %zeta : f64
  %negated = arith.negf %size : f64
  %half_n = arith.mulf %n, %half : f64
  %whole_half = math.floor %half_n : f64
  %is_even = arith.cmpf oeq, %half_n, %whole_half : f64
  %higher = arith.select %is_even, %negated, %size : f64
  %digamma = func.call @digamma_f64(%x) : (f64) -> f64
  %is_first = arith.cmpf oeq, %n, %zero : f64
  %defined = arith.select %is_first, %digamma, %higher : f64
  %whole = math.floor %n : f64
  %natural = math.absf %whole : f64
  %is_natural = arith.cmpf oeq, %n, %natural : f64
  %result = arith.select %is_natural, %defined, %nan : f64
  return %result : f64
}

func.func private @zeta_f32(%x: f32, %y: f32) -> f32 {
  %wide_x = arith.extf %x : f32 to f64
  %wide_y = arith.extf %y : f32 to f64
  %wide = func.call @zeta_f64(%wide_x, %wide_y) : (f64, f64) -> f64
  %result = arith.truncf %wide : f64 to f32
  return %result : f32
}

func.func private @polygamma_f32(%x: f32, %y: f32) -> f32 {
  %wide_x = arith.extf %x : f32 to f64
  %wide_y = arith.extf %y : f32 to f64
  %wide = func.call @polygamma_f64(%wide_x, %wide_y) : (f64, f64) -> f64
  %result = arith.truncf %wide : f64 to f32
  return %result : f32
}
