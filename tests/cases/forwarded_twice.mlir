func.func @triple_until(%from: i32, %limit: i32) -> i32 {
  %three = arith.constant 3 : i32
  %stop = arith.constant 5000 : i32
  %r:3 = scf.while (%n = %from) : (i32) -> (i32, i32, i32) {
    %go = arith.cmpi slt, %n, %limit : i32
    %next = scf.if %go -> i32 {
      %more = arith.muli %n, %three : i32
      scf.yield %more : i32
    } else {
      scf.yield %stop : i32
    }
    scf.condition(%go) %n, %next, %next : i32, i32, i32
  } do {
  ^bb0(%was: i32, %first: i32, %second: i32):
    scf.yield %second : i32
  }
  return %r#0 : i32
}
