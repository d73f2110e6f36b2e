func.func @main(%a: vector<2xf16>, %c: vector<2xf16>) -> vector<2xf16> {
  %r = vector.fma %a, %a, %c : vector<2xf16>
  return %r : vector<2xf16>
}
