// pipeline: kernel-tile
// Two arguments may be one buffer, and a select may be either of its two.
// CHECK-LABEL: @arguments
// CHECK-NOT: scf.parallel
// CHECK-LABEL: @selected
// CHECK-NOT: scf.parallel
// What a loop carries may be any buffer that a turn yields.
// CHECK-LABEL: @carried
// CHECK-NOT: scf.parallel
// A transpose is a view, though MLIR does not say so.
// CHECK-LABEL: @transposed
// CHECK-NOT: scf.parallel
// CHECK-LABEL: @apart
// CHECK: scf.parallel
#id = affine_map<(i, j) -> (i, j)>
#each = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
!m = memref<8x8xf32>
!t = memref<8x8xf32, strided<[1, 8]>>

func.func @arguments(%x: !m, %y: !m) {
  linalg.generic #each ins(%x : !m) outs(%y : !m) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

func.func @selected(%on: i1, %x: !m) {
  %y = memref.alloca() : !m
  %either = arith.select %on, %x, %y : !m
  linalg.generic #each ins(%either : !m) outs(%y : !m) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

func.func @carried(%n: index, %x: !m) {
  %y = memref.alloca() : !m
  %last = scf.for %i = %n to %n step %n iter_args(%from = %x) -> !m {
    linalg.generic #each ins(%from : !m) outs(%y : !m) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    }
    scf.yield %y : !m
  }
  return
}

func.func @transposed() {
  %y = memref.alloca() : !m
  %t = memref.transpose %y (i, j) -> (j, i) : !m to !t
  linalg.generic #each ins(%t : !t) outs(%y : !m) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

func.func @apart(%on: i1, %x: !m, %z: !m) {
  %y = memref.alloca() : !m
  %either = arith.select %on, %x, %z : !m
  %t = memref.transpose %either (i, j) -> (j, i) : !m to !t
  linalg.generic #each ins(%t : !t) outs(%y : !m) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}
