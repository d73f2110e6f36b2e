// The angle of the point (x, y): atan of the smaller coordinate over the larger, reflected into the
// point's octant.

func.func private @atan_reduced_f32(f32) -> f32
func.func private @atan_reduced_f64(f64) -> f64

func.func private @atan2_f32(%y: f32, %x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %half_pi = arith.constant 1.5707964 : f32
  %pi = arith.constant 3.1415927 : f32
  %abs_x = math.absf %x : f32
  %abs_y = math.absf %y : f32
  %is_steep = arith.cmpf ogt, %abs_y, %abs_x : f32
  %smaller = arith.select %is_steep, %abs_x, %abs_y : f32
  %larger = arith.select %is_steep, %abs_y, %abs_x : f32
  %ratio = arith.divf %smaller, %larger : f32
  // 0 / 0 counts as 0, and infinity / infinity as 1.
  %is_undefined = arith.cmpf uno, %ratio, %ratio : f32
  %t = scf.if %is_undefined -> (f32) {
    %is_zero = arith.cmpf oeq, %larger, %zero : f32
    %limit = arith.select %is_zero, %zero, %one : f32
    %has_nan = arith.cmpf uno, %x, %y : f32
    %defined = arith.select %has_nan, %ratio, %limit : f32
    scf.yield %defined : f32
  } else {
    scf.yield %ratio : f32
  }
  %in_octant = func.call @atan_reduced_f32(%t) : (f32) -> f32
  %steep = arith.subf %half_pi, %in_octant : f32
  %in_quadrant = arith.select %is_steep, %steep, %in_octant : f32
  // The sign bit, since -0 is on the left too.
  %no_bits = arith.constant 0 : i32
  %x_bits = arith.bitcast %x : f32 to i32
  %is_left = arith.cmpi slt, %x_bits, %no_bits : i32
  %left = arith.subf %pi, %in_quadrant : f32
  %magnitude = arith.select %is_left, %left, %in_quadrant : f32
  %result = math.copysign %magnitude, %y : f32
  return %result : f32
}

func.func private @atan2_f64(%y: f64, %x: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %half_pi = arith.constant 1.5707963267948966 : f64
  %pi = arith.constant 3.141592653589793 : f64
  %abs_x = math.absf %x : f64
  %abs_y = math.absf %y : f64
  %is_steep = arith.cmpf ogt, %abs_y, %abs_x : f64
  %smaller = arith.select %is_steep, %abs_x, %abs_y : f64
  %larger = arith.select %is_steep, %abs_y, %abs_x : f64
  %ratio = arith.divf %smaller, %larger : f64
  // 0 / 0 counts as 0, and infinity / infinity as 1.
  %is_undefined = arith.cmpf uno, %ratio, %ratio : f64
  %t = scf.if %is_undefined -> (f64) {
    %is_zero = arith.cmpf oeq, %larger, %zero : f64
    %limit = arith.select %is_zero, %zero, %one : f64
    %has_nan = arith.cmpf uno, %x, %y : f64
    %defined = arith.select %has_nan, %ratio, %limit : f64
    scf.yield %defined : f64
  } else {
    scf.yield %ratio : f64
  }
  %in_octant = func.call @atan_reduced_f64(%t) : (f64) -> f64
  %steep = arith.subf %half_pi, %in_octant : f64
  %in_quadrant = arith.select %is_steep, %steep, %in_octant : f64
  // The sign bit, since -0 is on the left too.
  %no_bits = arith.constant 0 : i64
  %x_bits = arith.bitcast %x : f64 to i64
  %is_left = arith.cmpi slt, %x_bits, %no_bits : i64
  %left = arith.subf %pi, %in_quadrant : f64
  %magnitude = arith.select %is_left, %left, %in_quadrant : f64
  %result = math.copysign %magnitude, %y : f64
  return %result : f64
}
