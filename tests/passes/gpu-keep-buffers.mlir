// pipeline: gpu-kernel-outlining, gpu-keep-buffers
// CHECK: %[[KEPT:.*]] = gpu.alloc
// CHECK-NOT: gpu.memcpy
// CHECK: gpu.launch_func {{.*}}%[[KEPT]]
// CHECK-NOT: gpu.memcpy {{.*}}%[[KEPT]]
// CHECK: gpu.launch_func {{.*}}%[[KEPT]]
func.func @f(%y: memref<8xindex>) {
  %1 = arith.constant 1 : index
  %8 = arith.constant 8 : index
  %between = memref.alloc() : memref<8xindex>
  gpu.launch blocks(%a, %b, %c) in (%d = %1, %e = %1, %f = %1) threads(%i, %j, %k) in (%l = %8, %m = %1, %n = %1) {
    memref.store %i, %between[%i] : memref<8xindex>
    gpu.terminator
  }
  gpu.launch blocks(%a, %b, %c) in (%d = %1, %e = %1, %f = %1) threads(%i, %j, %k) in (%l = %8, %m = %1, %n = %1) {
    %x = memref.load %between[%i] : memref<8xindex>
    memref.store %x, %y[%i] : memref<8xindex>
    gpu.terminator
  }
  memref.dealloc %between : memref<8xindex>
  return
}
