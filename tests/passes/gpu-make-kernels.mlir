// pipeline: name-large-ops, gpu-schedule, transform-interpreter, test-transform-dialect-erase-schedule
// pipeline: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map}
// pipeline: gpu-make-kernels
// CHECK: gpu.launch
// CHECK: memref.alloc() {{.*}} #gpu.address_space<workgroup>
// CHECK: gpu.barrier
// CHECK-NOT: linalg.matmul
func.func @f(%a: tensor<128x128xf32>, %c: tensor<128x128xf32>) -> tensor<128x128xf32> {
  %r = linalg.matmul ins(%a, %a : tensor<128x128xf32>, tensor<128x128xf32>)
      outs(%c : tensor<128x128xf32>) -> tensor<128x128xf32>
  return %r : tensor<128x128xf32>
}
