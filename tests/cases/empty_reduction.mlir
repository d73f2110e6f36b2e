!v = vector<3xi32>
func.func @add(%x: !v, %acc: !v) -> (!v, !v) {
  %all = vector.multi_reduction <add>, %x, %acc [] : !v to !v
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %some = vector.mask %mask {
    vector.multi_reduction <add>, %x, %acc [] : !v to !v
  } : vector<3xi1> -> !v
  return %all, %some : !v, !v
}
