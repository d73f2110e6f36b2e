memref.global "private" @count : memref<i32> = dense<0>
func.func private @add(%n: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %more = arith.cmpi sgt, %n, %zero : i32
  scf.if %more {
    %count = memref.get_global @count : memref<i32>
    memref.store %n, %count[] : memref<i32>
    %less = arith.subi %n, %one : i32
    func.call @add(%less) : (i32) -> ()
  }
  return
}
func.func @main(%n: i32) -> i32 {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    func.call @add(%n) : (i32) -> ()
    gpu.terminator
  }
  %count = memref.get_global @count : memref<i32>
  %last = memref.load %count[] : memref<i32>
  return %last : i32
}
