// pipeline: cpu-vectorize
// error: `cpu.unroll`, the registers that one turn fills, is a number from 1 to 16.
func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  linalg.copy {kernel.name = "copy", cpu.unroll = 0} ins(%x : memref<8xf32>) outs(%y : memref<8xf32>)
  return
}
