// A bf16 is the high half of an f32. LLVM converts and selects bf16 one lane at a time unless the
// CPU has instructions for it, so these stand in for `arith.extf` and `arith.truncf`.

func.func private @extf_bf16_f32(%x: bf16) -> f32 {
  %sixteen = arith.constant 16 : i32
  %half = arith.bitcast %x : bf16 to i16
  %low = arith.extui %half : i16 to i32
  %bits = arith.shli %low, %sixteen : i32
  %y = arith.bitcast %bits : i32 to f32
  return %y : f32
}

func.func private @truncf_f32_bf16(%x: f32) -> bf16 {
  %is_nan = arith.cmpf uno, %x, %x : f32
  %quiet_nan = arith.constant 0x7FC00000 : f32
  %safe = arith.select %is_nan, %quiet_nan, %x : f32
  %y = func.call @round_to_bf16(%safe) : (f32) -> bf16
  return %y : bf16
}

// A NaN must have a low half of zero, or it could carry into an infinity or a zero.
func.func private @round_to_bf16(%x: f32) -> bf16 {
  %one = arith.constant 1 : i32
  %sixteen = arith.constant 16 : i32
  %bits = arith.bitcast %x : f32 to i32
  // Adding just under half carries for all that is above a tie; the last kept bit breaks a tie.
  %kept = arith.shrui %bits, %sixteen : i32
  %odd = arith.andi %kept, %one : i32
  %under_half = arith.constant 0x7FFF : i32
  %biased = arith.addi %bits, %under_half : i32
  %rounded = arith.addi %biased, %odd : i32
  %high = arith.shrui %rounded, %sixteen : i32
  %half = arith.trunci %high : i32 to i16
  %y = arith.bitcast %half : i16 to bf16
  return %y : bf16
}
