// A script's tiles for blocks and threads. The fill between them is the block's to do once.
// prints: 1320
// prints: 1320
!op = !transform.any_op
!a = tensor<50x33xf32>
!b = tensor<33x40xf32>
!c = tensor<50x40xf32>

module attributes {transform.with_named_sequence} {
  func.func @main() {
    %zero = arith.constant 0.0 : f32
    %a = arith.constant dense<5.0> : !a
    %b = arith.constant dense<8.0> : !b
    %empty = tensor.empty() : !c
    %start = linalg.fill ins(%zero : f32) outs(%empty : !c) -> !c
    %c = linalg.matmul ins(%a, %b : !a, !b) outs(%start : !c) -> !c
    %first = arith.constant 0 : index
    %row = arith.constant 49 : index
    %column = arith.constant 39 : index
    %x = tensor.extract %c[%first, %first] : !c
    %y = tensor.extract %c[%row, %column] : !c
    vector.print %x : f32
    vector.print %y : f32
    return
  }

  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!op) -> !op
    %tile, %blocks = transform.structured.tile_using_forall %matmul tile_sizes [16, 16]
        (mapping = [#gpu.block<y>, #gpu.block<x>]) : (!op) -> (!op, !op)
    %fused, %loop = transform.structured.fuse_into_containing_op %fill into %blocks
        : (!op, !op) -> (!op, !op)
    %part, %threads = transform.structured.tile_using_forall %tile num_threads [4, 8]
        (mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!op) -> (!op, !op)
    transform.yield
  }
}
