// pipeline: kernel-vectorize{vector-bits=64 unroll=2}
// CHECK: vector.load {{.*}} vector<4xf32>
// The rare side runs only if a lane needs it, and calls libm lane by lane.
// CHECK: %[[ANY:.*]] = vector.reduction <or>
// CHECK-NEXT: scf.if %[[ANY]]
// CHECK: vector.extract
// CHECK-NEXT: func.call @cbrtf
// Booleans are stored a byte each.
// CHECK: vector.store {{.*}} vector<4xi8>
// The scalar loop takes the rest.
// CHECK: scf.for
// CHECK-NEXT: memref.load
// run: [1, 27, 3, 4, 3, 64] -> [false, true, true, false, true, false]
func.func private @cbrtf(f32) -> f32

func.func @f(%x: memref<?xf32>) -> memref<?xi1> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3.0 : f32
  %ten = arith.constant 10.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  %y = memref.alloc(%n) : memref<?xi1>
  scf.for %i = %c0 to %n step %c1 {
    %in = memref.load %x[%i] : memref<?xf32>
    %large = arith.cmpf ogt, %in, %ten : f32
    %small = scf.if %large -> f32 {
      %root = func.call @cbrtf(%in) : (f32) -> f32
      %whole = math.roundeven %root : f32
      scf.yield %whole : f32
    } else {
      scf.yield %in : f32
    }
    %is_three = arith.cmpf oeq, %small, %three : f32
    memref.store %is_three, %y[%i] : memref<?xi1>
  } {kernel.independent}
  return %y : memref<?xi1>
}
