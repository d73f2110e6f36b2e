//! What `auto` knows: which passes take which ops, from the highest level to the lowest.

/// Which programs a rule is for. A kernel is a program that began with `tf` ops.
#[derive(Clone, Copy, PartialEq)]
pub enum For {
    Any,
    Kernels,
    Others,
}

pub struct Rule {
    pub scope: For,
    /// Op names, `prefix*` patterns and the census's `<marks>`.
    pub when: &'static str,
    /// Patterns that rule it out.
    pub unless: &'static str,
    /// `$name` stands for a value that the request decides.
    pub passes: &'static str,
}

const fn rule(scope: For, when: &'static str, passes: &'static str) -> Rule {
    Rule { scope, when, unless: "", passes }
}

use For::{Any, Kernels, Others};

/// The first rule that applies runs, and then the search starts again from the top, since a pass
/// may bring in ops that an earlier rule takes.
pub const RULES: &[Rule] = &[
    rule(Any, "<script>", "transform-interpreter"),
    rule(Any, "transform.*", "test-transform-dialect-erase-schedule"),
    // Templates.
    rule(Kernels, "<tf-in-callee>", "inline"),
    rule(Kernels, "tf.*", "$broadcast,tf-to-linalg,kernel-fuse"),
    rule(Kernels, "<integer-division>", "kernel-check-integers"),
    // Tensors.
    rule(
        Any,
        "tosa.*",
        "func.func(tosa-optional-decompositions,tosa-infer-shapes,tosa-make-broadcastable,\
         tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},\
         tosa-to-scf,tosa-to-tensor),canonicalize",
    ),
    rule(Any, "shape.*", "shape-to-shape-lowering,convert-shape-to-std,convert-shape-constraints"),
    rule(Any, "shape.assuming", "canonicalize"),
    rule(Any, "<tensor-math>", "convert-elementwise-to-linalg"),
    rule(Any, "linalg.softmax linalg.pack linalg.unpack vector.scan", "decompose-ops"),
    rule(Any, "<tensor-in-affine-op>", "lower-affine"),
    rule(Any, "<sparse>", "sparsifier{enable-runtime-library=false}"),
    rule(
        Kernels,
        "<tensor>",
        "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops \
         function-boundary-type-conversion=identity-layout-map},promote-buffers-to-stack",
    ),
    // Vector reads and writes need a stride of one, which only the identity layout promises.
    rule(
        Others,
        "<tensor-in-vector-op>",
        "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops \
         function-boundary-type-conversion=identity-layout-map}",
    ),
    rule(
        Others,
        "<tensor>",
        "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}",
    ),
    rule(Any, "bufferization.*", "convert-bufferization-to-memref"),
    // Buffers and loops.
    rule(Any, "<unstrided-memref>", "normalize-memrefs"),
    rule(Kernels, "linalg.generic", "kernel-tile{tile-size=$tile},canonicalize"),
    rule(Kernels, "<library-math>", "kernel-inline-math"),
    rule(Kernels, "<independent-loop>", "kernel-vectorize{vector-bits=$bits unroll=$unroll}"),
    rule(Kernels, "scf.parallel", "kernel-threads,canonicalize,cse"),
    rule(Any, "linalg.*", "convert-linalg-to-loops"),
    rule(Any, "vector.mask", "lower-vector-mask"),
    rule(Any, "vector.multi_reduction", "lower-vector-multi-reduction"),
    rule(Any, "vector.transfer_* vector.print", "convert-vector-to-scf"),
    rule(Any, "memref.realloc", "expand-realloc"),
    rule(Any, "memref.expand_shape", "fold-memref-alias-ops"),
    rule(
        Any,
        "memref.subview memref.expand_shape memref.collapse_shape",
        "expand-strided-metadata",
    ),
    rule(Any, "affine.delinearize_index affine.linearize_index", "affine-expand-index-ops"),
    rule(Any, "affine.*", "lower-affine"),
    rule(Any, "math.ipowi math.fpowi", "convert-math-to-funcs"),
    // Its body must stay one block until it is gone.
    rule(Any, "memref.alloca_scope", "finalize-memref-to-llvm"),
    rule(Any, "scf.*", "convert-scf-to-cf"),
    // The LLVM dialect.
    rule(Any, "complex.*", "convert-complex-to-standard"),
    rule(Any, "math.clampf", "math-expand-ops{ops=clampf}"),
    rule(Any, "arith.ceildiv* arith.floordivsi arith.scaling_*", "arith-expand"),
    // `convert-math-to-llvm` would make it exp(x) - 1. This pass fails on any op that libm lacks.
    Rule {
        unless: "math.copysign math.absi math.ct* math.is* math.sincos math.rsqrt",
        ..rule(Any, "math.expm1", "convert-math-to-libm")
    },
    rule(Any, "vector.*", "convert-vector-to-llvm"),
    Rule {
        unless: "math.erf* math.cbrt math.asinh math.acosh math.atanh math.log1p",
        ..rule(Any, "math.*", "convert-math-to-llvm")
    },
    rule(Any, "math.*", "convert-math-to-llvm{approximate-log1p=false},convert-math-to-libm"),
    rule(Any, "complex.*", "convert-complex-to-llvm"),
    rule(Kernels, "memref.*", "finalize-memref-to-llvm{use-generic-functions}"),
    rule(Others, "memref.*", "finalize-memref-to-llvm"),
    rule(Any, "index.*", "convert-index-to-llvm"),
    rule(Any, "arith.*", "convert-arith-to-llvm"),
    rule(Any, "func.*", "convert-func-to-llvm"),
    rule(Kernels, "cf.assert", "kernel-return-errors"),
    rule(Any, "cf.*", "convert-cf-to-llvm"),
    rule(Any, "ub.*", "convert-ub-to-llvm"),
    rule(Any, "builtin.unrealized_conversion_cast", "reconcile-unrealized-casts"),
];

/// All that can be done for IR with ops that we do not know.
pub const CLEAN_UP: &str = "canonicalize,cse";
