// A dot product on 8 lanes. vector.print goes to stdout.
func.func @dot(%a: vector<8xf32>, %b: vector<8xf32>) -> f32 {
  %products = arith.mulf %a, %b : vector<8xf32>
  %sum = vector.reduction <add>, %products fastmath<reassoc>
      : vector<8xf32> into f32
  return %sum : f32
}

func.func @main() {
  %a = arith.constant dense<[1., 2., 3., 4., 5., 6., 7., 8.]>
      : vector<8xf32>
  %squares = arith.mulf %a, %a : vector<8xf32>
  vector.print %squares : vector<8xf32>
  %sum = call @dot(%a, %a) : (vector<8xf32>, vector<8xf32>) -> f32
  vector.print %sum : f32
  return
}
