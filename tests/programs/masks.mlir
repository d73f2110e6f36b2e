// prints: ( 1, 2, 3, -1 )
// prints: 6
// prints: ( 3, 7 )
// prints: ( ( 1, 3 ), ( 2, 4 ) )
// prints: 3.5
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %padding = arith.constant -1.0 : f32
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %mask = vector.create_mask %c3 : vector<4xi1>
  %some = vector.mask %mask {
    vector.transfer_read %x[%c0], %padding {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  vector.print %some : vector<4xf32>
  %sum = vector.mask %mask { vector.reduction <add>, %some : vector<4xf32> into f32 }
      : vector<4xi1> -> f32
  vector.print %sum : f32

  %square = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf32>
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %rows = vector.multi_reduction <add>, %square, %zeros [1] : vector<2x2xf32> to vector<2xf32>
  vector.print %rows : vector<2xf32>
  %flat = vector.shape_cast %square : vector<2x2xf32> to vector<4xf32>
  %turned = llvm.intr.matrix.transpose %flat {rows = 2 : i32, columns = 2 : i32}
      : vector<4xf32> into vector<4xf32>
  %columns = vector.shape_cast %turned : vector<4xf32> to vector<2x2xf32>
  vector.print %columns : vector<2x2xf32>

  // 3.4 is nearest to 3.5 with three bits of mantissa.
  %wide = arith.constant 3.4 : f32
  %small = arith.truncf %wide : f32 to f8E4M3FN
  %rounded = arith.extf %small : f8E4M3FN to f32
  vector.print %rounded : f32
  return
}
