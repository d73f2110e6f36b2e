//! How the planner gives a program to a CPU's vectors and threads.

use crate::rule::{
    For::{Kernels, Mixed, NoTfOps, Rewritten},
    Room, Rule, prepare, take,
};
use lowerdeck_text::pipeline::Mode::Auto;

pub fn of(room: Room) -> &'static [Rule] {
    match room {
        Room::OwnOps => &[const { SCHEDULE.only(Mixed) }],
        Room::Calls => CALLS,
        Room::Tensors => TENSORS,
        Room::Loops => LOOPS,
        Room::Threads => THREADS,
        Room::Launches => &[],
    }
}

/// The script that it writes is run as any other is.
const SCHEDULE: Rule = prepare(
    "<schedulable>",
    &["avoid-splat-constant,fuse-producers,name-large-ops,\
       cpu-schedule{vector-bits=$bits registers=$registers threads=$cores}"],
)
.unless("<sparse> gpu.*")
.under(Auto);

#[rustfmt::skip]
const CALLS: &[Rule] = &[
    // Before `sparsifier`, which goes all the way down.
    take("<library-call>", &["kernel-inline-math{only=calls}"]).only(Mixed),
];

#[rustfmt::skip]
const TENSORS: &[Rule] = &[
    // Each tile is copied onto itself, until its two views are seen to be one.
    prepare("<scheduled>", &["cse,canonicalize"]).unless("<tensor>").under(Auto),
    SCHEDULE.only(NoTfOps),
];

#[rustfmt::skip]
const LOOPS: &[Rule] = &[
    prepare("<scheduled-half>", &["cpu-widen-halves"]).under(Auto),
    prepare("<scheduled>", &[concat!(
        "lower-affine,kernel-inline-math{only=scheduled},",
        "cpu-vectorize{vector-bits=$bits registers=$registers},canonicalize,cse"
    )]).under(Auto),
    prepare("scf.forall", &["scf-forall-to-parallel,kernel-threads"])
        .only(Rewritten).under(Auto),
    take("linalg.generic", &["kernel-tile{tile-size=$tile},canonicalize"])
        .only(Kernels).under(Auto),
    take("linalg.generic", &["kernel-tile{tile-size=$tile}"]).only(Mixed).under(Auto),
];

#[rustfmt::skip]
const THREADS: &[Rule] = &[
    take("scf.parallel", &["kernel-threads,canonicalize,cse"]).only(Kernels).under(Auto),
    take("scf.parallel", &["kernel-threads{only-tiles}"]).only(Mixed).under(Auto),
    take("scf.parallel", &["kernel-threads{only-tiles}"]).beside("<scheduled-module>").under(Auto),
    prepare("<long-sum>", &["block-long-sums"]).under(Auto),
];
