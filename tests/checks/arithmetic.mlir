// run: 7; 0
// run: 7; 2 passes
func.func @main(%x: i32, %y: i32) -> i32 {
  %r = arith.divsi %x, %y : i32 // stops: `arith.divsi` is a division by zero: 7 by 0.
  return %r : i32
}
// -----
// run: -128; -1
func.func @main(%x: i8, %y: i8) -> i8 {
  %r = arith.divsi %x, %y : i8 // stops: divides -128 by -1, which overflows
  return %r : i8
}
// -----
// run: [5, 6, 7]; [1, 0, 3]
func.func @main(%x: tensor<3xi64>, %y: tensor<3xi64>) -> tensor<3xi64> {
  %r = arith.remui %x, %y : tensor<3xi64> // stops: division by zero: 6 by 0
  return %r : tensor<3xi64>
}
// -----
// run: [5, 6, 7, 8]; [1, 2, 0, 3]
func.func @main(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %r = arith.divui %x, %y : vector<4xi32> // stops: division by zero: 7 by 0
  return %r : vector<4xi32>
}
// -----
// LLVM would fold it away.
// run:
func.func @main() -> i32 {
  %x = arith.constant 7 : i32
  %y = arith.constant 0 : i32
  %r = arith.divui %x, %y : i32 // stops: division by zero
  return %r : i32
}
// -----
// run: 3; 40
// run: 3; 31 passes
func.func @main(%x: i32, %n: i32) -> i32 {
  %s = arith.shli %x, %n : i32 // stops: `arith.shli` shifts by 40, and its type has 32 bits
  %r = arith.addi %s, %x : i32
  return %r : i32
}
// -----
// run:
func.func @main() {
  %x = arith.constant 3 : i8
  %n = arith.constant 9 : i8
  %r = arith.shrui %x, %n : i8 // stops: shifts by 9
  vector.print %r : i8
  return
}
// -----
// A bad value that is never used is no fault, in a call, in memory, or in a lane.
// run: 3; 40
func.func private @shift(%x: i32, %n: i32) -> i32 {
  %r = arith.shli %x, %n : i32
  return %r : i32
}
func.func @main(%x: i32, %n: i32) -> (i32, i32, i1) {
  %c32 = arith.constant 32 : i32
  %bad = call @shift(%x, %n) : (i32, i32) -> i32
  %cell = memref.alloca() : memref<i32>
  memref.store %bad, %cell[] : memref<i32>
  %back = memref.load %cell[] : memref<i32>
  %fits = arith.cmpi ult, %n, %c32 : i32
  %chosen = arith.select %fits, %back, %x : i32
  %lanes = vector.from_elements %bad, %x : vector<2xi32>
  %twice = arith.addi %lanes, %lanes : vector<2xi32>
  %lane = vector.extract %twice[1] : i32 from vector<2xi32>
  %big = arith.cmpi ugt, %bad, %x : i32
  %both = arith.andi %fits, %big : i1
  return %chosen, %lane, %both : i32, i32, i1
}
// -----
// run: 3; 40
func.func private @shift(%x: i32, %n: i32) -> i32 {
  %r = arith.shli %x, %n : i32 // stops: and the branch in `scf.if` on line
  return %r : i32
}
func.func @main(%x: i32, %n: i32) {
  %bad = call @shift(%x, %n) : (i32, i32) -> i32
  %big = arith.cmpi ugt, %bad, %x : i32
  scf.if %big {
    vector.print %x : i32
  }
  return
}
// -----
// run: [1, 2, 3]; [1, 64, 2]
func.func @main(%x: tensor<3xi64>, %n: tensor<3xi64>) -> tensor<3xi64> {
  %r = arith.shrsi %x, %n : tensor<3xi64> // stops: and element [1] of output 1 depends on it
  return %r : tensor<3xi64>
}
// -----
// run: 128.0
// run: nan
// run: -129.0
// run: -128.9 passes
// run: 127.9 passes
func.func @main(%x: f32) -> i8 {
  %r = arith.fptosi %x : f32 to i8 // stops: which a signed i8 cannot hold
  return %r : i8
}
// -----
// run: 2147483647; 1
// run: 2147483646; 1 passes
func.func @main(%x: i32, %y: i32) -> (i32, i32) {
  %wraps = arith.muli %x, %x : i32
  %r = arith.addi %x, %y overflow<nsw> : i32 // stops: overflows on 2147483647 and 1, though it says `nsw`
  return %wraps, %r : i32, i32
}
// -----
// run: nan
// run: 2.0 passes
func.func @main(%x: f32) -> f32 {
  %r = arith.addf %x, %x fastmath<fast> : f32 // stops: is given a NaN
  return %r : f32
}
// -----
// run: [1, 2, 3, 4]; 4
// run: [1, 2, 3, 4]; 3 passes
func.func @main(%v: vector<4xf32>, %i: index) -> f32 {
  %r = vector.extract %v[%i] : f32 from vector<4xf32> // stops: index 4 of 4
  %e = math.exp %r : f32
  return %e : f32
}
// -----
// run: false
// run: true passes
func.func @main(%c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %none = ub.poison : i32 // stops: poison
  %r = arith.select %c, %one, %none : i32
  return %r : i32
}
// -----
// run: [1.0, nan]
// run: [1.0, 1e30] passes
func.func @main(%x: tensor<2xf32>) -> tensor<2xi8> {
  %r = tosa.cast %x : (tensor<2xf32>) -> tensor<2xi8> // stops: converts NaN
  return %r : tensor<2xi8>
}
