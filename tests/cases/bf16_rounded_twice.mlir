func.func @main(%n: vector<2xi32>, %a: bf16, %b: bf16, %c: bf16) -> (vector<2xi32>, i16) {
  %near = arith.sitofp %n : vector<2xi32> to vector<2xbf16>
  %back = arith.fptosi %near : vector<2xbf16> to vector<2xi32>
  %sum = math.fma %a, %b, %c : bf16
  %whole = arith.fptosi %sum : bf16 to i16
  return %back, %whole : vector<2xi32>, i16
}
