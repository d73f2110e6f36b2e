// pipeline: expand-small-floats
// CHECK-NOT: arith.truncf {{.*}} to f8
// CHECK-NOT: arith.scaling
// run: 1.1 -> [1.0, 1.0, 1.25, 1.0, 1.0]; 2.0
// run: -1.125 -> [-1.0, -1.25, -1.0, -1.0, -1.25]; -2.0
// run: 1e6 -> [inf, 57344.0, inf, 57344.0, inf]; 24.0
// run: -inf -> [-inf, -inf, -inf, -inf, -inf]; -24.0
func.func @f(%x: f32) -> (vector<5xf32>, f32) {
  %0 = arith.truncf %x to_nearest_even : f32 to f8E5M2
  %1 = arith.truncf %x downward : f32 to f8E5M2
  %2 = arith.truncf %x upward : f32 to f8E5M2
  %3 = arith.truncf %x toward_zero : f32 to f8E5M2
  %4 = arith.truncf %x to_nearest_away : f32 to f8E5M2
  %narrow = vector.from_elements %0, %1, %2, %3, %4 : vector<5xf8E5M2>
  %rounded = arith.extf %narrow : vector<5xf8E5M2> to vector<5xf32>
  // It is rounded to a power of two.
  %scale = arith.constant 4.5 : f32
  %scaled = arith.scaling_truncf %x, %scale : f32, f32 to f4E2M1FN
  %back = arith.scaling_extf %scaled, %scale : f4E2M1FN, f32 to f32
  return %rounded, %back : vector<5xf32>, f32
}
