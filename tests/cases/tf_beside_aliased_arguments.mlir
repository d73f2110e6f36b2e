#id = affine_map<(i) -> (i)>
!view = memref<39xi32, strided<[1], offset: ?>>
func.func private @step(%from: !view, %to: !view) {
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%from : !view) outs(%to : !view) {
  ^bb0(%before: i32, %held: i32):
    %sum = arith.addi %before, %held : i32
    linalg.yield %sum : i32
  }
  return
}

func.func @main(%x: tensor<2xi32>, %zero: index, %one: index) -> (tensor<2xi32>, memref<40xi32>) {
  %n = "tf.Neg"(%x) : (tensor<2xi32>) -> tensor<2xi32>
  %two = arith.constant 2 : i32
  %all = memref.alloc() : memref<40xi32>
  linalg.fill ins(%two : i32) outs(%all : memref<40xi32>)
  %from = memref.subview %all[%zero] [39] [1] : memref<40xi32> to !view
  %to = memref.subview %all[%one] [39] [1] : memref<40xi32> to !view
  call @step(%from, %to) : (!view, !view) -> ()
  return %n, %all : tensor<2xi32>, memref<40xi32>
}
