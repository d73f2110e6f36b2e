// prints: 42
// prints: 140
async.func @twice(%x: i32) -> !async.value<i32> {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}

func.func @main() {
  %c21 = arith.constant 21 : i32
  %doubled = async.call @twice(%c21) : (i32) -> !async.value<i32>
  %token, %passed = async.execute(%doubled as %x: !async.value<i32>) -> !async.value<i32> {
    async.yield %x : i32
  }
  %answer = async.await %passed : !async.value<i32>
  vector.print %answer : i32

  // Eight tasks write a square each.
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %squares = memref.alloc() : memref<8xindex>
  %group = async.create_group %c8 : !async.group
  scf.for %i = %c0 to %c8 step %c1 {
    %done = async.execute {
      %square = arith.muli %i, %i : index
      memref.store %square, %squares[%i] : memref<8xindex>
      async.yield
    }
    %rank = async.add_to_group %done, %group : !async.token
  }
  async.await_all %group
  %all = vector.load %squares[%c0] : memref<8xindex>, vector<8xindex>
  %total = vector.reduction <add>, %all : vector<8xindex> into index
  vector.print %total : index
  return
}
