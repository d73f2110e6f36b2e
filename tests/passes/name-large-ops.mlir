// pipeline: name-large-ops
// A caller in C may pass one buffer twice, so the program looks. A small op gets no name.
// CHECK: scf.if
// CHECK-NEXT: linalg.copy {kernel.name = "copy"}
// CHECK: linalg.copy {kernel.in_order}
// CHECK: linalg.fill ins
func.func @f(%x: memref<?xf32>, %y: memref<?xf32>, %z: memref<4xf32>, %number: f32)
    attributes {llvm.emit_c_interface} {
  linalg.copy ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  linalg.fill ins(%number : f32) outs(%z : memref<4xf32>)
  return
}
