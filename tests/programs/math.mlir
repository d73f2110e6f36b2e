// prints: 1e-10
// prints: 1e-10
// prints: ( 0.842701, 0 )
// prints: 81
// prints: -4
// prints: 5
func.func @main() {
  %tiny = arith.constant 1.0e-10 : f32
  %cell = memref.alloca() : memref<f32>
  memref.store %tiny, %cell[] : memref<f32>
  %x = memref.load %cell[] : memref<f32>
  %expm1 = math.expm1 %x : f32
  vector.print %expm1 : f32
  %log1p = math.log1p %x : f32
  vector.print %log1p : f32
  %v = arith.constant dense<[1.0, 0.0]> : vector<2xf32>
  %erf = math.erf %v : vector<2xf32>
  vector.print %erf : vector<2xf32>
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %power = math.ipowi %three, %four : i32
  vector.print %power : i32
  %minus_ten = arith.constant -10 : i32
  %floor = arith.floordivsi %minus_ten, %three : i32
  vector.print %floor : i32
  %z = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  %length = complex.abs %z : complex<f32>
  vector.print %length : f32
  return
}
