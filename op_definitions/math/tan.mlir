// x = n pi / 2 + r with |r| <= pi / 4. With c = r cot(r), tan(x) is r / c for an even n and -c / r
// for an odd one. The series of c converges much faster than that of tan.

func.func private @narrow_c128(complex<f64>) -> complex<f32>
func.func private @sin_is_huge_f32(f32) -> i1
func.func private @sin_is_huge_f64(f64) -> i1
func.func private @sin_reduce_f32(f32, f32) -> f32
func.func private @sin_reduce_f64(f64, f64) -> f64
func.func private @widen_c64(complex<f32>) -> complex<f64>

// From libm.
func.func private @ctan(f64, f64) -> (f64, f64)
func.func private @tan(f64) -> f64
func.func private @tanf(f32) -> f32

func.func private @tan_f32(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  // Adding 1.5 * 2^22 rounds to a multiple of 1/2, and leaves n in the low bits.
  %shifter = arith.constant 6291456.0 : f32
  %inverse_pi = arith.constant 0.31830987 : f32
  %shifted = math.fma %x, %inverse_pi, %shifter : f32
  %half_n = arith.subf %shifted, %shifter : f32
  %r = func.call @sin_reduce_f32(%x, %half_n) : (f32, f32) -> f32

  // c = 1 + r^2 P(r^2).
  %r2 = arith.mulf %r, %r : f32
  %p = func.call @tan_poly_f32(%r2) : (f32) -> f32
  %c = math.fma %r2, %p, %one : f32

  %sign_position = arith.constant 31 : i32
  %no_bits = arith.constant 0 : i32
  %shifted_bits = arith.bitcast %shifted : f32 to i32
  %parity = arith.shli %shifted_bits, %sign_position : i32
  %is_odd = arith.cmpi slt, %parity, %no_bits : i32
  %minus_c = arith.negf %c : f32
  %numerator = arith.select %is_odd, %minus_c, %r : f32
  %denominator = arith.select %is_odd, %r, %c : f32
  %usual = arith.divf %numerator, %denominator : f32
  %is_huge = func.call @sin_is_huge_f32(%x) : (f32) -> i1
  %result = scf.if %is_huge -> (f32) {
    %huge = func.call @tanf(%x) : (f32) -> f32
    scf.yield %huge : f32
  } else {
    scf.yield %usual : f32
  }
  return %result : f32
}

func.func private @tan_poly_f32(%t: f32) -> f32 {
  // Degree 3 on [0, 0.627264], error 6.4e-09. Derived by scripts/coefficients.
  %c0 = arith.constant -0.33333305 : f32
  %c1 = arith.constant -0.022226572 : f32
  %c2 = arith.constant -0.0020961068 : f32
  %c3 = arith.constant -0.00024839412 : f32
  %p2 = math.fma %c3, %t, %c2 : f32
  %p1 = math.fma %p2, %t, %c1 : f32
  %p0 = math.fma %p1, %t, %c0 : f32
  return %p0 : f32
}

func.func private @tan_f64(%x: f64) -> f64 {
  %one = arith.constant 1.0 : f64
  // Adding 1.5 * 2^51 rounds to a multiple of 1/2, and leaves n in the low bits.
  %shifter = arith.constant 3377699720527872.0 : f64
  %inverse_pi = arith.constant 0.3183098861837907 : f64
  %shifted = math.fma %x, %inverse_pi, %shifter : f64
  %half_n = arith.subf %shifted, %shifter : f64
  %r = func.call @sin_reduce_f64(%x, %half_n) : (f64, f64) -> f64

  // c = 1 + r^2 P(r^2).
  %r2 = arith.mulf %r, %r : f64
  %p = func.call @tan_poly_f64(%r2) : (f64) -> f64
  %c = math.fma %r2, %p, %one : f64

  %sign_position = arith.constant 63 : i64
  %no_bits = arith.constant 0 : i64
  %shifted_bits = arith.bitcast %shifted : f64 to i64
  %parity = arith.shli %shifted_bits, %sign_position : i64
  %is_odd = arith.cmpi slt, %parity, %no_bits : i64
  %minus_c = arith.negf %c : f64
  %numerator = arith.select %is_odd, %minus_c, %r : f64
  %denominator = arith.select %is_odd, %r, %c : f64
  %usual = arith.divf %numerator, %denominator : f64
  %is_huge = func.call @sin_is_huge_f64(%x) : (f64) -> i1
  %result = scf.if %is_huge -> (f64) {
    %huge = func.call @tan(%x) : (f64) -> f64
    scf.yield %huge : f64
  } else {
    scf.yield %usual : f64
  }
  return %result : f64
}

func.func private @tan_poly_f64(%t: f64) -> f64 {
  // Degree 8 on [0, 0.627264], error 7.1e-18. Derived by scripts/coefficients.
  %c0 = arith.constant -0.3333333333333347 : f64
  %c1 = arith.constant -0.022222222222136438 : f64
  %c2 = arith.constant -0.0021164021182532478 : f64
  %c3 = arith.constant -0.00021164019205262172 : f64
  %c4 = arith.constant -2.1377916325120276e-05 : f64
  %c5 = arith.constant -2.163981900264464e-06 : f64
  %c6 = arith.constant -2.2019281808351953e-07 : f64
  %c7 = arith.constant -2.0985764198973533e-08 : f64
  %c8 = arith.constant -3.1185212207964775e-09 : f64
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

func.func private @tan_c128(%z: complex<f64>) -> complex<f64> {
  %x = complex.re %z : complex<f64>
  %y = complex.im %z : complex<f64>
  %real, %imaginary = func.call @ctan(%x, %y) : (f64, f64) -> (f64, f64)
  %result = complex.create %real, %imaginary : complex<f64>
  return %result : complex<f64>
}

func.func private @tan_c64(%z: complex<f32>) -> complex<f32> {
  %wide_z = func.call @widen_c64(%z) : (complex<f32>) -> complex<f64>
  %wide = func.call @tan_c128(%wide_z) : (complex<f64>) -> complex<f64>
  %result = func.call @narrow_c128(%wide) : (complex<f64>) -> complex<f32>
  return %result : complex<f32>
}
