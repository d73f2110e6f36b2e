// pipeline: kernel-check-integers
// CHECK: cf.assert %{{.*}}, "integer division by zero"
// CHECK: arith.divsi
// run: -2147483648; -1 -> -2147483648
// run: -7; 2 -> -3
func.func @f(%x: i32, %y: i32) -> i32 {
  %0 = arith.divsi %x, %y : i32
  return %0 : i32
}
