// pipeline: gpu-map-foralls
// CHECK: gpu.launch
// CHECK-NOT: scf.forall
// CHECK: memref.store
func.func @f(%x: memref<4x32xindex>) {
  scf.forall (%i) in (4) {
    scf.forall (%j) in (32) {
      memref.store %j, %x[%i, %j] : memref<4x32xindex>
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<x>]}
  return
}
