!t = tensor<4xi32>
func.func @main(%a: !t, %turns: index) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %turns step %c1 iter_args(%s = %a) -> !t {
    %e = tensor.empty() : !t
    %doubled = linalg.add ins(%s, %s : !t, !t) outs(%e : !t) -> !t
    %f = tensor.empty() : !t
    %next = linalg.sub ins(%doubled, %a : !t, !t) outs(%f : !t) -> !t
    %g = tensor.empty() : !t
    %more = linalg.add ins(%next, %a : !t, !t) outs(%g : !t) -> !t
    scf.yield %more : !t
  }
  return %r : !t
}
