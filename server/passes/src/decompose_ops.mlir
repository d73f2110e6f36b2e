!any = !transform.any_op
!pack = !transform.op<"linalg.pack">
!unpack = !transform.op<"linalg.unpack">

module attributes {transform.with_named_sequence} {
  transform.named_sequence @decompose_ops(%root: !any {transform.readonly}) {
    %softmaxes = transform.structured.match ops{["linalg.softmax"]} in %root : (!any) -> !any
    transform.foreach %softmaxes : !any {
    ^bb0(%op: !any):
      %parts = transform.structured.decompose_interface %op : (!any) -> !any
    }

    %winograds = transform.structured.match ops{["linalg.winograd_filter_transform",
        "linalg.winograd_input_transform", "linalg.winograd_output_transform"]} in %root
        : (!any) -> !any
    %products = transform.structured.decompose_winograd_op %winograds : (!any) -> !any

    %packs = transform.structured.match ops{["linalg.pack"]} in %root : (!any) -> !pack
    %pack_parts:3 = transform.structured.lower_pack %packs : (!pack)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">,
            !transform.op<"linalg.transpose">)

    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root : (!any) -> !unpack
    %unpack_parts:4 = transform.structured.lower_unpack %unpacks : (!unpack)
        -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
            !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)

    %functions = transform.structured.match ops{["func.func"]} in %root : (!any) -> !any
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.lower_scan
    } : !any
    transform.yield
  }
}
