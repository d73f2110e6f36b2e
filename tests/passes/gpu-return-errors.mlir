// pipeline: gpu-return-errors
// CHECK: %[[FLAG:.*]] = memref.alloca() : memref<i32>
// CHECK: gpu.launch
// CHECK-NOT: cf.assert
// CHECK: memref.atomic_rmw assign %c1_i32{{.*}}, %[[FLAG]][]
// CHECK-NEXT: nvvm.exit
// CHECK: gpu.terminator
// CHECK: cf.assert {{.*}}, "it must hold"
func.func @f(%n: index, %holds: i1) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    cf.assert %holds, "it must hold"
    gpu.terminator
  }
  return
}
