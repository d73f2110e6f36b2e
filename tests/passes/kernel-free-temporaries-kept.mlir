// pipeline: kernel-free-temporaries
// A buffer stays if it is stored, given to a call, returned through a loop or a select, or used by
// work that may not be done yet.
// CHECK-NOT: memref.dealloc
// CHECK-LABEL: @only_read
// CHECK: %[[BUFFER:.*]] = memref.alloc
// CHECK: memref.dealloc %[[BUFFER]]
// CHECK-NEXT: return
!m = memref<4xf32>
func.func private @keep(!m)

func.func @stored(%list: memref<!m>) {
  %buffer = memref.alloc() : !m
  memref.store %buffer, %list[] : memref<!m>
  return
}

func.func @given() {
  %buffer = memref.alloc() : !m
  call @keep(%buffer) : (!m) -> ()
  return
}

func.func @returned(%on: i1, %n: index, %x: !m) -> !m {
  %buffer = memref.alloc() : !m
  %last = scf.for %i = %n to %n step %n iter_args(%carried = %x) -> !m {
    %either = arith.select %on, %carried, %buffer : !m
    scf.yield %either : !m
  }
  return %last : !m
}

func.func @in_use(%x: !m) -> !async.token {
  %buffer = memref.alloc() : !m
  %done = async.execute {
    memref.copy %x, %buffer : !m to !m
    async.yield
  }
  return %done : !async.token
}

func.func @only_read(%at: index) -> vector<2xf32> {
  %buffer = memref.alloc() : !m
  %half = memref.subview %buffer[0] [2] [1] : !m to memref<2xf32, strided<[1]>>
  %pair = vector.load %half[%at] : memref<2xf32, strided<[1]>>, vector<2xf32>
  return %pair : vector<2xf32>
}
