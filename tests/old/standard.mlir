// The standard dialect, with and without its prefix.
// prints: 55
// prints: -3
// prints: 2147483644
// prints: 1
// prints: 4
// prints: ( 2.5, 2.5 )
// prints: 3
func @twice(%x: i32) -> i32 attributes {sym_visibility = "private"} {
  %0 = "std.addi"(%x, %x) : (i32, i32) -> i32
  std.return %0 : i32
}
func @never_called(f32) -> f32

func @sum_to(%n: i32) -> i32 {
  %zero = constant 0 : i32
  %one = std.constant 1 : i32
  br ^loop(%one, %zero : i32, i32)
^loop(%i: i32, %sum: i32):
  %more = addi %sum, %i : i32  // addf in a comment stays
  %next = addi %i, %one : i32
  %go_on = cmpi "sle", %next, %n : i32
  cond_br %go_on, ^loop(%next, %more : i32, i32), ^done
^done:
  return %more : i32
}

func @main() {
  %ten = constant 10 : i32
  %sum = call @sum_to(%ten) : (i32) -> i32
  vector.print %sum : i32

  %minus = constant -7 : i32
  %two = constant 2 : i32
  %signed = divi_signed %minus, %two : i32
  vector.print %signed : i32
  %unsigned = diviu %minus, %two : i32
  vector.print %unsigned : i32

  %x = constant -2.5 : f32
  %size = absf %x : f32
  %less = cmpf "olt", %x, %size : f32
  %bit = zexti %less : i1 to i32
  vector.print %bit : i32
  loop.if %less {
    %four = call @twice(%two) : (i32) -> i32
    vector.print %four : i32
  }
  %larger = maxf %x, %size : f32
  %both = splat %larger : vector<2xf32>
  vector.print %both : vector<2xf32>
  %up = ceilf %larger : f32
  %chosen = select %less, %up, %x : f32
  vector.print %chosen : f32
  return
}
