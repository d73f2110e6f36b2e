//! What `auto` knows: which passes take which ops, from the highest level to the lowest.

use crate::{
    backend::Backend,
    rule::{
        For::{Kernels, Mixed, Others, TfOps},
        Role, Room, Rule, mend, prepare, room, take,
    },
};
use lowerdeck_text::pipeline::Mode::{Auto, Plain};

macro_rules! bufferize {
    ($($option:literal)*) => {
        concat!(
            "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops",
            $(" ", $option,)*
            "}"
        )
    };
}

const FRAMEWORKS: &str = "stablehlo.* <tfg-layer>";

const ANY_LAYOUT: &str = bufferize!();
const PLAIN_LAYOUT: &str = bufferize!("function-boundary-type-conversion=identity-layout-map");
const COPYING: &str =
    bufferize!("function-boundary-type-conversion=identity-layout-map" "copy-before-write");

/// The first rule that applies runs, and then the search starts again from the top, since a pass
/// may bring in ops that an earlier rule takes.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    prepare("<script>", &[RUN_SCRIPT]).under(Auto),
    // A script is a schedule, unless nothing else takes the ops that it is for.
    prepare("<script>", &["test-transform-dialect-erase-schedule", RUN_SCRIPT]).under(Plain),
    take("transform.* pdl.*", &["test-transform-dialect-erase-schedule"]),

    room(Room::OwnOps),

    // Frameworks' exports, graphs and templates.
    take("stablehlo.*", &["stablehlo-to-linalg,inline,symbol-dce,cse"]),
    take("<tfg-layer>", &["tfg-lift-graph,tfg-inline-calls,tfg-to-linalg,canonicalize,cse"]),
    take("mhlo.* chlo.*", &["hlo-drop-ranks,hlo-to-tf"]),
    take("tfg.*", &["tfg-lift-graph,tfg-inline-calls,tfg-to-tf"]),
    prepare("<tf-in-callee>", &["inline"]).only(Kernels),
    prepare("tf.*", &[
        "tf-specialize{shapes=$shapes},tf-broadcast,canonicalize,tf-to-linalg,kernel-fuse",
    ]).only(Kernels).under(Auto),
    prepare("tf.*", &["tf-specialize{shapes=$shapes},tf-broadcast,canonicalize,tf-to-linalg"])
        .only(Kernels).under(Plain),
    take("<tf-elementwise>", &["tf-broadcast,tf-to-linalg,kernel-fuse"]).only(Kernels).under(Auto),
    take("<tf-elementwise>", &["tf-broadcast,tf-to-linalg"]).only(Kernels).under(Plain),
    prepare("tf.*", &["tf-specialize{shapes=$shapes}"]).only(Mixed),
    take("<tf-elementwise>", &["tf-broadcast,tf-to-linalg{self-contained},kernel-fuse"])
        .only(Mixed).under(Auto),
    take("<tf-elementwise>", &["tf-broadcast,tf-to-linalg{self-contained}"])
        .only(Mixed).under(Plain),
    take("<tf-type>", &["tf-to-calls,cse"]),
    take("<tf-loops>", &["tf-to-loops,cse"]).only(TfOps),
    prepare("<integer-division>", &["kernel-check-integers"]).only(Kernels),
    room(Room::Calls),

    // TOSA.
    take("tosa.variable*", &["tosa-to-mlprogram"]),
    prepare("tosa.*", &[
        "func.func(tosa-optional-decompositions,tosa-infer-shapes,tosa-make-broadcastable)",
        "canonicalize,func.func(tosa-optional-decompositions,tosa-infer-shapes)",
    ]),
    take("tosa.cond_if tosa.while_loop tosa.scatter", &["func.func(tosa-to-scf)"]),
    take(
        "tosa.conv* tosa.depthwise* tosa.matmul tosa.max_pool2d tosa.avg_pool2d tosa.transpose",
        &["func.func(tosa-to-linalg-named)"],
    ),
    take("<tosa-arithmetic>", &[
        "func.func(tosa-to-linalg)",
        "canonicalize,func.func(tosa-to-linalg)",
    ]),
    take("tosa.const tosa.apply_scale", &["func.func(tosa-to-arith{include-apply-rescale=true})"]),
    take("tosa.reshape tosa.slice tosa.pad tosa.concat", &["func.func(tosa-to-tensor)"]),
    take("tosa.*", &["canonicalize"]),

    // Other ops on whole tensors.
    take("quant.qcast quant.dcast", &["func.func(lower-quant-ops)"]),
    take("<quantized>", &["strip-func-quant-types,canonicalize"]),
    take("shape.*", &["shape-to-shape-lowering,convert-shape-to-std,convert-shape-constraints"]),
    take("shape.*", &["canonicalize"]),
    take("tensor.bitcast tensor.gather tensor.scatter", &["lower-tensor-ops"]),
    take("<tensor-math>", &["convert-elementwise-to-linalg"]),
    take("linalg.pack linalg.unpack", &["decompose-ops", "lower-packs"]),
    take("linalg.softmax linalg.winograd_* vector.scan", &["decompose-ops"]),
    prepare("<tensor-in-affine-op>", &["lower-affine"]),
    prepare("<tensor-in-vector-mask>", &["func.func(lower-vector-mask)"]),
    // Before any pass brings in a library's names; and again below, for math ops that come later.
    prepare("<libm-name>", &["rename-libm-functions"]),
    prepare("<sparse-entry>", &["sparse-pass-dense"]),
    take("<sparse> sparse_tensor.*", &[
        SPARSE_LOOPS,
        "sparsifier{enable-runtime-library=false}",
        "sparsifier",
    ]),

    room(Room::Tensors),
    // A framework has an op for each step of a formula.
    prepare("linalg.generic", &["linalg-fuse-elementwise-ops"])
        .if_source_has(FRAMEWORKS).beside("<tensor>").unless("<scheduled-module>").under(Auto),

    // Tensors to buffers.
    take("<tensor>", &[concat!(
        bufferize!("function-boundary-type-conversion=identity-layout-map"),
        ",promote-buffers-to-stack"
    )]).only(Kernels),
    // Vector reads and writes need a stride of one, which only the identity layout promises.
    take("<tensor>", &[PLAIN_LAYOUT, ANY_LAYOUT, COPYING]).beside("<scheduled>"),
    take("<tensor-in-vector-op>", &[PLAIN_LAYOUT, ANY_LAYOUT, COPYING]).only(Others),
    take("<tensor>", &[PLAIN_LAYOUT, ANY_LAYOUT, COPYING]).only(Mixed),
    take("<tensor>", &[PLAIN_LAYOUT, ANY_LAYOUT, COPYING]).if_source_has(FRAMEWORKS),
    take("<tensor>", &[ANY_LAYOUT, PLAIN_LAYOUT, COPYING]).only(Others),
    take("bufferization.dealloc", &["bufferization-lower-deallocations"]),
    take("bufferization.*", &["convert-bufferization-to-memref", "canonicalize"]),

    prepare("memref.alloc", &["free-buffers"]).only(Others).if_source_has("<tensor>"),
    prepare("<temporary>", &["kernel-free-temporaries"]).only(Kernels),
    prepare("<unstrided-memref>", &["normalize-memrefs"]).unless("<unnormalizable-memref>"),
    prepare("<unstrided-memref>", &["drop-layout-maps"]),

    // Loops to vectors and threads.
    room(Room::Loops),
    take("<library-math>", &["kernel-inline-math"]).only(Kernels).under(Auto),
    // What has no op, such as digamma, has no other definition.
    take("<library-call>", &["kernel-inline-math{only=calls}"]).only(Kernels).under(Plain),
    take("<independent-loop>", &["kernel-vectorize{vector-bits=$bits unroll=$unroll}"])
        .only(TfOps).under(Auto),
    room(Room::Threads),
    take("<library-call>", &["kernel-inline-math{only=calls}"]).if_source_has(FRAMEWORKS),
    take("linalg.*", &["convert-linalg-to-loops"]),

    // Launches to kernels. Code that names the GPU itself is for it, whatever the target.
    room(Room::Launches),
    take("<small-float-arithmetic>", &["expand-small-floats"]),
    prepare("<check-in-launch>", &["gpu-return-errors"]),
    mend("<variable-in-launch>", &["gpu-pass-globals"]),
    take("gpu.launch", &[
        "canonicalize,gpu-launch-sink-index-computations,gpu-kernel-outlining,cse",
        // Folding a size of zero into its type makes invalid IR of any view of that view.
        "gpu-launch-sink-index-computations,gpu-kernel-outlining,cse",
    ]),
    prepare("gpu.launch_func", &["gpu-keep-buffers"]).under(Auto),
    prepare("gpu.launch_func", &["gpu-copy-buffers"]),
    take("<blocking-gpu-op>", &["gpu-add-streams"]),
    take("<shared-allocation>", &["gpu-share-buffers"]),
    take("nvgpu.*", &["convert-nvgpu-to-nvvm"]),

    // Structured ops to plain ones.
    // Upstream's passes look only at the host's functions.
    take("vector.mask", &["lower-vector-mask", "gpu-lower-vectors"]),
    take("vector.multi_reduction", &[
        "lower-vector-multi-reduction",
        "lower-vector-multi-reduction{lowering-strategy=inner-reduction}",
    ]),
    take("vector.transfer_* vector.print", &[
        "convert-vector-to-scf",
        "convert-vector-to-scf{full-unroll=true}",
        "convert-vector-to-scf{target-rank=0}",
    ]),
    prepare("<device-vector-op>", &["gpu-lower-vectors"]),
    take("memref.realloc", &["expand-realloc"]),
    prepare("memref.expand_shape", &["fold-memref-alias-ops"]),
    take("memref.subview memref.expand_shape memref.collapse_shape", &[
        "expand-strided-metadata",
        "lower-expand-shape,expand-strided-metadata",
    ]),
    take("affine.delinearize_index affine.linearize_index", &["affine-expand-index-ops"]),
    take("affine.*", &["lower-affine"]),
    take("async.func async.call", &["async-func-to-async-runtime"]),
    take("async.execute async.await* async.create_group async.add_to_group", &[
        "async-to-async-runtime,async-runtime-ref-counting,async-runtime-ref-counting-opt",
        "async-to-async-runtime",
    ]),
    take("math.ipowi math.fpowi", &["convert-math-to-funcs"]),
    // Its body must stay one block until it is gone.
    take("memref.alloca_scope", &["finalize-memref-to-llvm"]),
    take("scf.*", &["convert-scf-to-cf"]),
    take("async.*", &["convert-async-to-llvm"]),

    // The LLVM dialect.
    take("spirv.*", &["convert-spirv-to-llvm"]),
    take("complex.*", &["convert-complex-to-standard"]),
    prepare("<untargeted-gpu-module>", &["nvvm-attach-target{chip=$arch}"]),
    take("<device-op>", &[
        "gpu.module(convert-gpu-to-nvvm)",
        "gpu.module(convert-gpu-to-nvvm{has-redux})",
    ]),
    prepare("nvvm.*", &["convert-nvvm-to-llvm"]).only(Others),
    prepare("<libm-name>", &["rename-libm-functions"]),
    take("math.clampf", &["math-expand-ops{ops=clampf}"]),
    // This pass loses the sign of a zero in any maximum or minimum that is still there.
    take("arith.scaling_*", &["convert-arith-to-llvm,arith-expand", "arith-expand"]),
    take("x86vector.* amx.* arm_sve.* arm_neon.*", &[
        "convert-vector-to-llvm{enable-x86vector enable-amx enable-arm-sve enable-arm-neon}",
    ]),
    take("vector.*", &[
        "convert-vector-to-llvm",
        "convert-vector-to-llvm{vector-contract-lowering=outerproduct}",
    ]),
    take("math.*", &["convert-math-to-llvm"])
        .unless("math.erf* math.cbrt math.asinh math.acosh math.atanh"),
    take("math.*", &["convert-math-to-llvm,convert-math-to-libm"]),
    take("complex.*", &["convert-complex-to-llvm", "convert-complex-to-libm"]),
    take("memref.*", &[OUR_ALLOCATOR]).only(TfOps),
    take("memref.*", &[OUR_ALLOCATOR]).beside("<scheduled-module>"),
    take("memref.*", &["finalize-memref-to-llvm"]).only(Others),
    take("index.*", &["convert-index-to-llvm"]),
    take("arith.*", &["convert-arith-to-llvm"]),
    take("func.*", &["convert-func-to-llvm"]),
    take("cf.assert", &["kernel-return-errors"]).only(TfOps),
    take("cf.*", &["convert-cf-to-llvm"]),
    take("<host-gpu-op>", &["gpu-to-llvm"]),
    take("ub.*", &["convert-ub-to-llvm"]),
    take("omp.*", &["convert-openmp-to-llvm"]),
    take("ptr.* mpi.*", &["convert-to-llvm"]),
    take("builtin.unrealized_conversion_cast", &["reconcile-unrealized-casts"]),
];

/// It keeps large buffers from one call to the next.
const OUR_ALLOCATOR: &str = "finalize-memref-to-llvm{use-generic-functions}";

const RUN_SCRIPT: &str = "transform-interpreter,test-transform-dialect-erase-schedule";

/// The first half of `sparsifier`, which leaves the rest to the other rules. It frees nothing, so
/// the buffers that grow are left to `free-buffers` too.
const SPARSE_LOOPS: &str = "linalg-generalize-named-ops,sparsification-and-bufferization,\
                            sparse-storage-specifier-to-llvm,canonicalize,\
                            expand-realloc{emit-deallocs=false}";

/// Tried before the rules, if those alone lead nowhere. They fold away what no pass would take.
pub const OPENINGS: &[&str] = &["canonicalize", "inline,symbol-dce"];

/// All that can be done for IR with ops that we do not know.
pub const CLEAN_UP: &str = "canonicalize,cse";

/// The rules with a back end's own in their rooms.
pub fn table(backend: &dyn Backend) -> Vec<&'static Rule> {
    let filled = |rule: &'static Rule| match rule.role {
        Role::Room(room) => backend.rules(room),
        _ => std::slice::from_ref(rule),
    };
    RULES.iter().flat_map(filled).collect()
}
