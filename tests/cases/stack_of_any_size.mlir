func.func private @rank(%m: memref<*xi64>) -> index attributes {no_inline} {
  %rank = memref.rank %m : memref<*xi64>
  return %rank : index
}

func.func @main(%size: index, %turns: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %turns step %c1 iter_args(%sum = %c0) -> index {
    %scratch = memref.alloca(%size) : memref<?xi64>
    %any = memref.cast %scratch : memref<?xi64> to memref<*xi64>
    %rank = func.call @rank(%any) : (memref<*xi64>) -> index
    %next = arith.addi %sum, %rank : index
    scf.yield %next : index
  }
  return %total : index
}
