memref.global "private" constant @table : memref<70x70xf32> = dense<1.5>
func.func @main(%i: index) -> f32 {
  %table = memref.get_global @table : memref<70x70xf32>
  %x = memref.load %table[%i, %i] : memref<70x70xf32>
  return %x : f32
}
