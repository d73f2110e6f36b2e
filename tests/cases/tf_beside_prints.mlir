#id = affine_map<(i) -> (i)>
#each = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
func.func @main(%x: tensor<3xi32>) -> tensor<3xi32> {
  %n = "tf.Neg"(%x) : (tensor<3xi32>) -> tensor<3xi32>
  %a = linalg.generic #each ins(%n : tensor<3xi32>) outs(%x : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    vector.print %in : i32
    %square = arith.muli %in, %in : i32
    linalg.yield %square : i32
  } -> tensor<3xi32>
  %b = linalg.generic #each ins(%a : tensor<3xi32>) outs(%x : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    vector.print %in : i32
    linalg.yield %in : i32
  } -> tensor<3xi32>
  return %b : tensor<3xi32>
}
