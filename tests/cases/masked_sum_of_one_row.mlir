func.func @main(%row: vector<1x3xi32>, %start: vector<3xi32>, %one: vector<1xi32>, %s: i32,
    %n: index, %t: tensor<2xi32>) -> (vector<3xi32>, i32, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %some = vector.create_mask %c1, %n : vector<1x3xi1>
  %sums = vector.mask %some {
    vector.multi_reduction <add>, %row, %start [0] : vector<1x3xi32> to vector<3xi32>
  } : vector<1x3xi1> -> vector<3xi32>
  %none = vector.create_mask %c0 : vector<1xi1>
  %sum = vector.mask %none {
    vector.multi_reduction <add>, %one, %s [0] : vector<1xi32> to i32
  } : vector<1xi1> -> i32
  // A kernel, so that the way down for a GPU has `canonicalize` in it.
  %twice = arith.addi %t, %t : tensor<2xi32>
  return %sums, %sum, %twice : vector<3xi32>, i32, tensor<2xi32>
}
