func.func @count(%out: memref<1xi32>) {
  %one = arith.constant 1 : index
  %threads = arith.constant 96 : index
  %any = memref.cast %out : memref<1xi32> to memref<*xi32>
  gpu.host_register %any : memref<*xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
      threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %one, %sz = %one) {
    %own = arith.index_cast %tx : index to i32
    %sum = gpu.all_reduce add %own uniform {} : (i32) -> i32
    %is_first = arith.cmpi eq, %tx, %bx : index
    scf.if %is_first {
      gpu.printf "%d\n", %sum : i32
    }
    gpu.terminator
  }
  return
}
