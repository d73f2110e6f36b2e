// A kernel sees what the host put in a global, and the host what the kernel made of it.
// prints: 14
memref.global "private" @total : memref<i32> = dense<1>
func.func private @read() -> i32 {
  %total = memref.get_global @total : memref<i32>
  %x = memref.load %total[] : memref<i32>
  return %x : i32
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %total = memref.get_global @total : memref<i32>
  memref.store %seven, %total[] : memref<i32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %same = memref.get_global @total : memref<i32>
    %x = memref.load %same[] : memref<i32>
    %y = func.call @read() : () -> i32
    %twice = arith.addi %x, %y : i32
    memref.store %twice, %same[] : memref<i32>
    gpu.terminator
  }
  %result = memref.load %total[] : memref<i32>
  vector.print %result : i32
  return
}
