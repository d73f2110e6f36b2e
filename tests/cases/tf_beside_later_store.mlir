#id = affine_map<(i) -> (i)>
func.func @main(%x: tensor<3xi32>) -> tensor<3xi32> {
  %ten = arith.constant 10 : i32
  %zero = arith.constant 0 : i32
  %cell = memref.alloca() : memref<i32>
  memref.store %ten, %cell[] : memref<i32>
  %a = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%x : tensor<3xi32>) outs(%x : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    %more = memref.load %cell[] : memref<i32>
    %sum = arith.addi %in, %more : i32
    linalg.yield %sum : i32
  } -> tensor<3xi32>
  memref.store %zero, %cell[] : memref<i32>
  %n = "tf.Neg"(%a) : (tensor<3xi32>) -> tensor<3xi32>
  return %n : tensor<3xi32>
}
