// Vector ops that were merged, or that changed their form.
// prints: ( 3, -4 )
// prints: 2
// prints: ( 1, 2, 3, 2 )
// prints: -4
// prints: 200
// prints: 3
// prints: ( 3, -1 )
// prints: 6
func.func @main() {
  %square = arith.constant dense<[[1, 2], [3, -4]]> : vector<2x2xi32>
  %row = vector.extract %square[1] : vector<2x2xi32>
  vector.print %row : vector<2xi32>
  %flat = vector.shape_cast %square : vector<2x2xi32> to vector<4xi32>
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i64
  %second = vector.extractelement %flat[%one : i32] : vector<4xi32>
  vector.print %second : i32
  %changed = vector.insertelement %second, %flat[%three : i64] : vector<4xi32>
  vector.print %changed : vector<4xi32>
  %least = vector.reduction "min", %flat : vector<4xi32> into i32
  vector.print %least : i32
  %bytes = arith.constant dense<[1, 200]> : vector<2xui8>
  %largest = vector.reduction "max", %bytes : vector<2xui8> into ui8
  vector.print %largest : ui8
  %floats = arith.sitofp %flat : vector<4xi32> to vector<4xf32>
  %most = vector.reduction <maxf>, %floats : vector<4xf32> into f32
  vector.print %most : f32
  %sums = vector.multi_reduction #vector.kind<add>, %square [1] : vector<2x2xi32> to vector<2xi32>
  vector.print %sums : vector<2xi32>

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %total = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%c0) -> index {
    scf.reduce(%i) : index {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
    scf.yield
  }
  vector.print %total : index
  return
}
