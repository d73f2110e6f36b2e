// pipeline: decompose-ops, fuse-producers, name-large-ops, cpu-schedule
// pipeline: set-script-sizes{sizes=map_2.tile0:5}, transform-interpreter
// pipeline: test-transform-dialect-erase-schedule
// All of a softmax is in one loop over rows, and its exponentials are computed once.
// CHECK-NOT: linalg.generic
// CHECK: scf.forall ({{.*}}) in (200)
// CHECK: tensor<5x300xf32>
// CHECK: math.exp
// CHECK-NOT: math.exp
// CHECK: scf.forall.in_parallel
// CHECK-NOT: linalg.generic
!m = tensor<1000x300xf32>
func.func @f(%x: !m) -> !m {
  %empty = tensor.empty() : !m
  %y = linalg.softmax dimension(1) ins(%x : !m) outs(%empty : !m) -> !m
  return %y : !m
}
