// pipeline: cpu-vectorize{vector-bits=128}
// The register tile is as the op says: two rows of one vector, of which three lanes have a column.
// CHECK-NOT: linalg.matmul
// CHECK: vector.maskedload
// CHECK-COUNT-2: vector.fma {{.*}} : vector<4xf32>
// CHECK-NOT: vector.fma
// run: [[1, 2], [3, 4], [5, 6]]; [[1, 0, 1], [0, 1, 1]]; ones -> [[2.0, 3.0, 4.0], [4.0, 5.0, 8.0], [6.0, 7.0, 12.0]]
!c = memref<3x3xf32>
func.func @f(%a: memref<3x2xf32>, %b: memref<2x3xf32>, %c: !c) -> !c {
  linalg.matmul {kernel.name = "matmul", cpu.rows = 2, cpu.vectors = 1}
      ins(%a, %b : memref<3x2xf32>, memref<2x3xf32>) outs(%c : !c)
  return %c : !c
}
