func.func @main(%bits: i16) -> i16 {
  %x = arith.bitcast %bits : i16 to bf16
  %twice = arith.addf %x, %x : bf16
  %back = arith.bitcast %twice : bf16 to i16
  return %back : i16
}
