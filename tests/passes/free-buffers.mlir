// pipeline: free-buffers
// run: [1, 2]; 3 -> [8, 16]
!m = memref<2xi32>

// CHECK-LABEL: func.func @main
func.func @main(%x: !m, %turns: index) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // A turn frees what the last one handed it, unless that is the argument.
  // CHECK: iter_args(%[[LAST:.*]] = %arg0)
  %r = scf.for %i = %c0 to %turns step %c1 iter_args(%last = %x) -> !m {
    // CHECK-NEXT: %[[COPY:.*]] = memref.alloc
    %copy = memref.alloc() : !m
    memref.copy %last, %copy : !m to !m
    // CHECK: scf.if
    // CHECK-NEXT: memref.dealloc %[[LAST]]
    %next = memref.alloc() : !m
    // CHECK: linalg.add
    // CHECK-NEXT: memref.dealloc %[[COPY]]
    linalg.add ins(%copy, %copy : !m, !m) outs(%next : !m)
    scf.yield %next : !m
  }
  // CHECK-NOT: memref.dealloc
  return %r : !m
}

// What the program frees or stores is left to it.
// CHECK-LABEL: func.func private @own
// CHECK-COUNT-1: memref.dealloc
// CHECK-NOT: memref.dealloc
func.func private @own(%cell: memref<!m>) {
  %freed = memref.alloc() : !m
  memref.dealloc %freed : !m
  %stored = memref.alloc() : !m
  memref.store %stored, %cell[] : memref<!m>
  return
}
