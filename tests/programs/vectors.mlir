// prints: ( 5, 11 )
// prints: ( 4, 6 )
// prints: 3
// prints: ( 1, 3, 6, 10 )
func.func @main() {
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf32>
  %x = vector.extract %a[0] : vector<2xf32> from vector<2x2xf32>
  %zeros = arith.constant dense<0.0> : vector<2xf32>
  %product = vector.contract {
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>,
                       affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      %a, %x, %zeros : vector<2x2xf32>, vector<2xf32> into vector<2xf32>
  vector.print %product : vector<2xf32>
  %sums = vector.multi_reduction <add>, %a, %zeros [0] : vector<2x2xf32> to vector<2xf32>
  vector.print %sums : vector<2xf32>
  %flat = vector.shape_cast %a : vector<2x2xf32> to vector<4xf32>
  %mask = vector.constant_mask [2] : vector<4xi1>
  %first_two = vector.mask %mask { vector.reduction <add>, %flat : vector<4xf32> into f32 }
      : vector<4xi1> -> f32
  vector.print %first_two : f32
  %start = arith.constant dense<0.0> : vector<f32>
  %scan:2 = vector.scan <add>, %flat, %start {inclusive = true, reduction_dim = 0 : i64}
      : vector<4xf32>, vector<f32>
  vector.print %scan#0 : vector<4xf32>
  return
}
