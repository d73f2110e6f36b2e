// A function in x86's long double, which has 11 bits more than f64.
// Each result comes back as two f64s, whose sum it is. A name is put in place of FUNCTION.

func.func @reference(%xs: memref<?xf64>) -> memref<?x2xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = memref.dim %xs, %c0 : memref<?xf64>
  %ys = memref.alloc(%count) : memref<?x2xf64>
  scf.for %i = %c0 to %count step %c1 {
    %narrow = memref.load %xs[%i] : memref<?xf64>
    %x = arith.extf %narrow : f64 to f80
    %y = func.call @FUNCTION(%x) : (f80) -> f80
    %high = arith.truncf %y : f80 to f64
    %back = arith.extf %high : f64 to f80
    %rest = arith.subf %y, %back : f80
    %low = arith.truncf %rest : f80 to f64
    memref.store %high, %ys[%i, %c0] : memref<?x2xf64>
    memref.store %low, %ys[%i, %c1] : memref<?x2xf64>
  }
  return %ys : memref<?x2xf64>
}

// From libm.
func.func private @acosl(f80) -> f80
func.func private @acoshl(f80) -> f80
func.func private @asinl(f80) -> f80
func.func private @asinhl(f80) -> f80
func.func private @atanl(f80) -> f80
func.func private @atanhl(f80) -> f80
func.func private @ceill(f80) -> f80
func.func private @cosl(f80) -> f80
func.func private @coshl(f80) -> f80
func.func private @erfl(f80) -> f80
func.func private @erfcl(f80) -> f80
func.func private @expl(f80) -> f80
func.func private @expm1l(f80) -> f80
func.func private @fabsl(f80) -> f80
func.func private @floorl(f80) -> f80
func.func private @lgammal(f80) -> f80
func.func private @logl(f80) -> f80
func.func private @log1pl(f80) -> f80
func.func private @rintl(f80) -> f80
func.func private @sinl(f80) -> f80
func.func private @sinhl(f80) -> f80
func.func private @sqrtl(f80) -> f80
func.func private @tanl(f80) -> f80
func.func private @tanhl(f80) -> f80

func.func private @identity(%x: f80) -> f80 {
  return %x : f80
}

func.func private @negate(%x: f80) -> f80 {
  %y = arith.negf %x : f80
  return %y : f80
}

func.func private @square(%x: f80) -> f80 {
  %y = arith.mulf %x, %x : f80
  return %y : f80
}

func.func private @reciprocal(%x: f80) -> f80 {
  %one = arith.constant 1.0 : f80
  %y = arith.divf %one, %x : f80
  return %y : f80
}

func.func private @rsqrt(%x: f80) -> f80 {
  %root = func.call @sqrtl(%x) : (f80) -> f80
  %y = func.call @reciprocal(%root) : (f80) -> f80
  return %y : f80
}

func.func private @relu(%x: f80) -> f80 {
  %zero = arith.constant 0.0 : f80
  %is_negative = arith.cmpf olt, %x, %zero : f80
  %y = arith.select %is_negative, %zero, %x : f80
  return %y : f80
}

func.func private @sign(%x: f80) -> f80 {
  %zero = arith.constant 0.0 : f80
  %is_zero = arith.cmpf oeq, %x, %zero : f80
  %size = func.call @fabsl(%x) : (f80) -> f80
  %unit = arith.divf %x, %size : f80
  %y = arith.select %is_zero, %zero, %unit : f80
  return %y : f80
}

func.func private @sigmoid(%x: f80) -> f80 {
  %one = arith.constant 1.0 : f80
  %minus_x = arith.negf %x : f80
  %exp = func.call @expl(%minus_x) : (f80) -> f80
  %sum = arith.addf %one, %exp : f80
  %y = arith.divf %one, %sum : f80
  return %y : f80
}

// Below zero, digamma(x) = digamma(1 - x) - pi / tan(pi x).
func.func private @digamma(%x: f80) -> f80 {
  %zero = arith.constant 0.0 : f80
  %is_negative = arith.cmpf olt, %x, %zero : f80
  %y = scf.if %is_negative -> f80 {
    %one = arith.constant 1.0 : f80
    %mirrored = arith.subf %one, %x : f80
    %mirror = func.call @digamma_positive(%mirrored) : (f80) -> f80
    // A literal would have only the digits of an f64.
    %minus_one = arith.constant -1.0 : f80
    %pi = func.call @acosl(%minus_one) : (f80) -> f80
    %whole = func.call @rintl(%x) : (f80) -> f80
    %part = arith.subf %x, %whole : f80
    %angle = arith.mulf %pi, %part : f80
    %tan = func.call @tanl(%angle) : (f80) -> f80
    %pole = arith.divf %pi, %tan : f80
    %reflected = arith.subf %mirror, %pole : f80
    %is_whole = arith.cmpf oeq, %part, %zero : f80
    %nan = arith.divf %part, %part : f80
    %result = arith.select %is_whole, %nan, %reflected : f80
    scf.yield %result : f80
  } else {
    %result = func.call @digamma_positive(%x) : (f80) -> f80
    scf.yield %result : f80
  }
  return %y : f80
}

// 64 steps of digamma(x) = digamma(x + 1) - 1 / x. Then, with z = x + 64 and w = 1 / z^2,
// digamma(z) = ln z - 1 / 2z - w / 12 + w^2 / 120 - w^3 / 252 + w^4 / 240, to within 1e-20.
func.func private @digamma_positive(%x: f80) -> f80 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %one = arith.constant 1.0 : f80
  %steps = arith.constant 64.0 : f80
  %z = arith.addf %x, %steps : f80
  %r = arith.divf %one, %z : f80
  %w = arith.mulf %r, %r : f80
  %k1 = arith.constant -0.08333333333333333 : f80
  %k2 = arith.constant 0.008333333333333333 : f80
  %k3 = arith.constant -0.003968253968253968 : f80
  %k4 = arith.constant 0.004166666666666667 : f80
  %half = arith.constant -0.5 : f80
  %p3 = func.call @multiply_add(%k4, %w, %k3) : (f80, f80, f80) -> f80
  %p2 = func.call @multiply_add(%p3, %w, %k2) : (f80, f80, f80) -> f80
  %p1 = func.call @multiply_add(%p2, %w, %k1) : (f80, f80, f80) -> f80
  %p0 = func.call @multiply_add(%p1, %r, %half) : (f80, f80, f80) -> f80
  %log = func.call @logl(%z) : (f80) -> f80
  %far = func.call @multiply_add(%p0, %r, %log) : (f80, f80, f80) -> f80
  %y, %none = scf.for %i = %c0 to %c64 step %c1
      iter_args(%sum = %far, %left = %steps) -> (f80, f80) {
    %k = arith.subf %left, %one : f80
    %shifted = arith.addf %x, %k : f80
    %term = arith.divf %one, %shifted : f80
    %next = arith.subf %sum, %term : f80
    scf.yield %next, %k : f80, f80
  }
  return %y : f80
}

func.func private @multiply_add(%a: f80, %b: f80, %c: f80) -> f80 {
  %product = arith.mulf %a, %b : f80
  %sum = arith.addf %product, %c : f80
  return %sum : f80
}
