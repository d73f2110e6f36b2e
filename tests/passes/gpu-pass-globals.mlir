// pipeline: gpu-pass-globals
// CHECK: memref.get_global @total
// CHECK-NEXT: gpu.launch
// CHECK-NEXT: memref.get_global @step
memref.global "private" @total : memref<i32> = dense<1>
memref.global "private" constant @step : memref<i32> = dense<2>

func.func @f(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %step = memref.get_global @step : memref<i32>
    %total = memref.get_global @total : memref<i32>
    %x = memref.load %step[] : memref<i32>
    memref.store %x, %total[] : memref<i32>
    gpu.terminator
  }
  return
}
