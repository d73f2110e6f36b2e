#id = affine_map<(i) -> (i)>
#each = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
func.func @main(%x: tensor<64xi8>) -> i8 {
  %n = "tf.Neg"(%x) : (tensor<64xi8>) -> tensor<64xi8>
  %blank = tensor.empty() : tensor<64xi4>
  %nibbles = linalg.generic #each ins(%n : tensor<64xi8>) outs(%blank : tensor<64xi4>) {
  ^bb0(%in: i8, %out: i4):
    %low = arith.trunci %in : i8 to i4
    linalg.yield %low : i4
  } -> tensor<64xi4>
  %c5 = arith.constant 5 : index
  %nibble = tensor.extract %nibbles[%c5] : tensor<64xi4>
  %wide = arith.extsi %nibble : i4 to i8
  return %wide : i8
}
