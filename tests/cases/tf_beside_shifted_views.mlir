#id = affine_map<(i) -> (i)>
!from = memref<39xi32, strided<[1]>>
!to = memref<39xi32, strided<[1], offset: 1>>
func.func @main(%x: tensor<2xi32>) -> (tensor<2xi32>, memref<40xi32>) {
  %n = "tf.Neg"(%x) : (tensor<2xi32>) -> tensor<2xi32>
  %one = arith.constant 1 : i32
  %all = memref.alloc() : memref<40xi32>
  linalg.fill ins(%one : i32) outs(%all : memref<40xi32>)
  %from = memref.subview %all[0] [39] [1] : memref<40xi32> to !from
  %to = memref.subview %all[1] [39] [1] : memref<40xi32> to !to
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%from : !from) outs(%to : !to) {
  ^bb0(%before: i32, %out: i32):
    %next = arith.addi %before, %one : i32
    linalg.yield %next : i32
  }
  return %n, %all : tensor<2xi32>, memref<40xi32>
}
