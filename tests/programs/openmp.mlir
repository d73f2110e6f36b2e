// prints: 3
// prints: 4950
// prints: 99
omp.declare_reduction @sum : i32 init {
^bb0(%unused: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = llvm.add %a, %b : i32
  omp.yield(%sum : i32)
}

func.func private @omp_get_num_threads() -> i32

func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %hundred = arith.constant 100 : i32
  %total = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %zero, %total : i32, !llvm.ptr
  %seen = memref.alloc() : memref<100xi32>

  omp.parallel num_threads(%three : i32) {
    omp.master {
      %team = func.call @omp_get_num_threads() : () -> i32
      vector.print %team : i32
      omp.terminator
    }
    omp.wsloop reduction(@sum %total -> %own : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%zero) to (%hundred) step (%one) {
        %at = arith.index_cast %i : i32 to index
        memref.store %i, %seen[%at] : memref<100xi32>
        %old = llvm.load %own : !llvm.ptr -> i32
        %new = arith.addi %old, %i : i32
        llvm.store %new, %own : i32, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  %sum = llvm.load %total : !llvm.ptr -> i32
  vector.print %sum : i32
  %last = affine.load %seen[99] : memref<100xi32>
  vector.print %last : i32
  return
}
