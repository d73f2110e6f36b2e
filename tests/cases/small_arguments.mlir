!v = vector<2xf64>
func.func @main(%x: !v, %h: f16) -> (!v, !v, f16) {
  %e = math.expm1 %x : !v
  %l = math.log1p %x : !v
  %signed = math.copysign %l, %x : !v
  %half = math.log1p %h : f16
  return %e, %signed, %half : !v, !v, f16
}
