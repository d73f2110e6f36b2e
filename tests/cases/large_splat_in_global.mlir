memref.global "private" constant @table : memref<4096x4096xf32> = dense<1.5>
func.func @main(%i: index) -> f32 {
  %table = memref.get_global @table : memref<4096x4096xf32>
  %x = memref.load %table[%i, %i] : memref<4096x4096xf32>
  return %x : f32
}
