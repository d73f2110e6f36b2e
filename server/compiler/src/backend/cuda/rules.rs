//! How the planner gives a program's loops to blocks and threads.

use crate::rule::{
    For::{Mixed, NoTfOps, Others},
    Room, Rule, prepare, take,
};
use lowerdeck_text::pipeline::Mode::{Auto, Plain};

pub fn of(room: Room) -> &'static [Rule] {
    match room {
        Room::OwnOps => &[const { SCHEDULE.only(Mixed) }],
        Room::Calls => &[],
        Room::Tensors => &[const { SCHEDULE.only(NoTfOps) }],
        Room::Loops => LOOPS,
        Room::Threads => THREADS,
        Room::Launches => LAUNCHES,
    }
}

/// The script that it writes is run as any other is.
const SCHEDULE: Rule =
    prepare("<schedulable>", &["avoid-splat-constant,fuse-producers,name-large-ops,gpu-schedule"])
        .unless("<sparse> scf.forall")
        .under(Auto);

const ORDERED_LOOPS: &str = "gpu-order-loops,convert-linalg-to-parallel-loops";

#[rustfmt::skip]
const LOOPS: &[Rule] = &[
    // Each tile is copied onto itself, until its two views are seen to be one.
    take("<mapped-forall>", &["cse,canonicalize,gpu-map-foralls", "scf-forall-to-parallel"])
        .under(Auto),
    prepare("<scheduled>", &["gpu-make-kernels{chip=$arch},canonicalize,cse"]).under(Auto),
    prepare("<long-sum>", &["block-long-sums{look=false}"]).under(Auto),
    prepare("linalg.*", &["linalg-generalize-named-ops"]).only(Others),
    // Bufferization keeps the buffers of tf ops apart. Any others may overlap.
    take("linalg.*", &[ORDERED_LOOPS]).only(Others),
    take("<serial-linalg>", &[ORDERED_LOOPS]),
    take("linalg.*", &["convert-linalg-to-parallel-loops"]),
    prepare("affine.for", &["gpu-parallelize"]).unless("gpu.*"),
    take("affine.*", &["lower-affine"]),
    take("scf.forall", &["scf-forall-to-parallel"]).unless("gpu.launch gpu.module"),
    take("<mapped-loop>", &["convert-parallel-loops-to-gpu"]),
    prepare("<parallel-reduction>", &["gpu-split-reductions"]),
    take("scf.parallel", &[
        "gpu-tile{threads=$threads unroll=$elements},gpu-vectorize,gpu-map-tiles,\
         convert-parallel-loops-to-gpu",
    ]).under(Auto),
    take("scf.parallel", &[
        "gpu-tile{threads=$threads unroll=1},gpu-map-tiles,convert-parallel-loops-to-gpu",
    ]).under(Plain),
];

#[rustfmt::skip]
const THREADS: &[Rule] = &[
    // A call has had to wait until it is known to be on the device.
    take("<library-call>", &["kernel-inline-math{only=calls}"]).only(Mixed),
];

#[rustfmt::skip]
const LAUNCHES: &[Rule] = &[
    // Outlining takes along the functions that this adds, and a kernel could not reach them later.
    take("math.ipowi math.fpowi", &["convert-math-to-funcs"]),
];
