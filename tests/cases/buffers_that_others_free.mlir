func.func @main(%x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>, i32) {
  %c0 = arith.constant 0 : index
  %constant = arith.constant dense<[7, 8]> : tensor<2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %sum = linalg.add ins(%x, %constant : tensor<2xi32>, tensor<2xi32>)
      outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %first = tensor.extract %sum[%c0] : tensor<2xi32>

  %own = memref.alloc() : memref<i32>
  %shared = memref.alloc() : memref<i32>
  memref.store %first, %shared[] : memref<i32>
  %done = async.execute {
    %seen = memref.load %shared[] : memref<i32>
    memref.store %seen, %own[] : memref<i32>
    async.yield
  }
  async.await %done : !async.token
  %result = memref.load %own[] : memref<i32>
  memref.dealloc %own : memref<i32>
  return %x, %constant, %result : tensor<2xi32>, tensor<2xi32>, i32
}
