// Each of these needs a pass to run earlier than it otherwise would.
// prints: 9
// prints: 0.5
// prints: 0
#tiled = affine_map<(i) -> (i floordiv 4, i mod 4)>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9.0 : f32
  %empty = tensor.empty() : tensor<2xf32>
  %filled = affine.for %i = 0 to 2 iter_args(%so_far = %empty) -> tensor<2xf32> {
    %next = tensor.insert %nine into %so_far[%i] : tensor<2xf32>
    affine.yield %next : tensor<2xf32>
  }
  %last = tensor.extract %filled[%c1] : tensor<2xf32>
  vector.print %last : f32

  %four = arith.constant 4.0 : f32
  %buffer = memref.alloc() : memref<8xf32, #tiled>
  affine.store %four, %buffer[5] : memref<8xf32, #tiled>
  %x = affine.load %buffer[5] : memref<8xf32, #tiled>
  %root = math.rsqrt %x : f32
  vector.print %root : f32

  memref.alloca_scope {
    scf.for %i = %c0 to %c1 step %c1 {
      %zero = arith.subf %x, %x : f32
      %same = math.expm1 %zero : f32
      vector.print %same : f32
    }
  }
  return
}
