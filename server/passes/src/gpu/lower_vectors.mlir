!any = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @lower_vectors(%root: !any {transform.readonly}) {
    %modules = transform.structured.match ops{["gpu.module"]} in %root : (!any) -> !any
    transform.apply_patterns to %modules {
      transform.apply_patterns.vector.lower_broadcast
      transform.apply_patterns.vector.lower_contraction lowering_strategy = outerproduct
      transform.apply_patterns.vector.lower_multi_reduction lowering_strategy = innerreduction
      transform.apply_patterns.vector.lower_outerproduct
      transform.apply_patterns.vector.lower_masks
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.vector.lower_shape_cast
      transform.apply_patterns.vector.lower_transpose
      transform.apply_patterns.vector.lower_transfer max_transfer_rank = 1
      transform.apply_patterns.vector.materialize_masks
    } : !any
    transform.yield
  }
}
