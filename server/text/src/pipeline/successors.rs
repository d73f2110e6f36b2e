//! Passes that MLIR has renamed or removed, and what does their work today.

const BUFFERIZE: &str = "one-shot-bufferize{bufferize-function-boundaries}";
const STANDARD_TO_LLVM: &str = "convert-arith-to-llvm,finalize-memref-to-llvm,\
    convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts";

/// Old names, with `*` for any start, and a pipeline.
pub const SUCCESSORS: &[(&str, &str)] = &[
    ("*-bufferize", BUFFERIZE),
    ("buffer-placement", "buffer-deallocation-pipeline"),
    ("buffer-deallocation", "buffer-deallocation-pipeline"),
    ("copy-removal", "canonicalize"),
    ("linalg-init-tensor-to-alloc-tensor", "empty-tensor-to-alloc-tensor"),
    ("linalg-eliminate-init-tensors", "eliminate-empty-tensors"),
    ("eliminate-alloc-tensors", "eliminate-empty-tensors"),
    ("convert-scf-to-std", "convert-scf-to-cf"),
    ("convert-loop-to-std", "convert-scf-to-cf"),
    ("lower-to-cfg", "convert-scf-to-cf"),
    ("convert-std-to-llvm", STANDARD_TO_LLVM),
    ("lower-to-llvm", STANDARD_TO_LLVM),
    ("convert-to-llvmir", STANDARD_TO_LLVM),
    ("convert-memref-to-llvm", "finalize-memref-to-llvm"),
    ("convert-linalg-to-llvm", "convert-linalg-to-loops"),
    ("linalg-lower-to-loops", "convert-linalg-to-loops"),
    ("linalg-lower-to-llvm-dialect", "convert-linalg-to-loops"),
    ("linalg-fusion-for-tensor-ops", "linalg-fuse-elementwise-ops"),
    ("linalg-named-op-conversion", "simplify-depthwise-conv"),
    ("convert-affine-to-std", "lower-affine"),
    ("convert-vector-to-loops", "convert-vector-to-scf"),
    ("convert-std-to-spirv", "convert-arith-to-spirv,convert-func-to-spirv"),
    ("std-expand", "arith-expand,memref-expand"),
    ("fold-memref-subview-ops", "fold-memref-alias-ops"),
    ("simplify-extract-strided-metadata", "expand-strided-metadata"),
    ("memref-dataflow-opt", "affine-scalrep"),
    ("simplify-affine-structures", "affine-simplify-structures"),
    ("affine-vectorize", "affine-super-vectorize"),
    ("loop-coalescing", "affine-loop-coalescing"),
    ("for-loop-peeling", "scf-for-loop-peeling"),
    ("for-loop-canonicalization", "scf-for-loop-canonicalization"),
    ("for-loop-range-folding", "scf-for-loop-range-folding"),
    ("for-loop-specialization", "scf-for-loop-specialization"),
    ("parallel-loop-fusion", "scf-parallel-loop-fusion"),
    ("parallel-loop-specialization", "scf-parallel-loop-specialization"),
    ("parallel-loop-tiling", "scf-parallel-loop-tiling"),
    ("tosa-to-linalg-on-tensors", "tosa-to-linalg-named,tosa-to-linalg"),
    ("tosa-to-standard", "tosa-to-arith,tosa-to-tensor"),
    ("async-ref-counting", "async-runtime-ref-counting"),
    ("async-ref-counting-optimization", "async-runtime-ref-counting-opt"),
    ("sparse-compiler", "sparsifier"),
    ("post-sparsification-rewrite", "lower-sparse-ops-to-foreach,lower-sparse-foreach-to-scf"),
    ("gpu-to-cubin", "nvvm-attach-target,gpu-module-to-binary"),
    ("gpu-to-hsaco", "rocdl-attach-target,gpu-module-to-binary"),
    ("gpu-lower-to-nvvm", "gpu-lower-to-nvvm-pipeline"),
    ("test-lower-to-nvvm", "gpu-lower-to-nvvm-pipeline"),
    ("test-gpu-greedy-parallel-loop-mapping", "gpu-map-parallel-loops"),
    ("test-transform-dialect-interpreter", "transform-interpreter"),
    ("test-expand-math", "math-expand-ops"),
    ("math-legalize-to-f32", "math-extend-to-supported-types"),
];

pub fn successor(name: &str) -> Option<&'static str> {
    let is_it = |old: &str| old.strip_prefix('*').map_or(name == old, |end| name.ends_with(end));
    SUCCESSORS.iter().find(|(old, _)| is_it(old)).map(|(_, new)| *new)
}
