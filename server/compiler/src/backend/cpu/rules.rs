//! How the planner gives a program to a CPU's vectors and threads.

use crate::rule::{
    For::{Kernels, Mixed, Rewritten},
    Room, Rule, prepare, take,
};
use lowerdeck_text::pipeline::Mode::Auto;

pub fn of(room: Room) -> &'static [Rule] {
    match room {
        Room::Calls => CALLS,
        Room::Buffers => BUFFERS,
        Room::Loops => LOOPS,
        Room::Threads => THREADS,
        Room::Launches => &[],
    }
}

#[rustfmt::skip]
const CALLS: &[Rule] = &[
    // Before `sparsifier`, which goes all the way down.
    take("<library-call>", &["kernel-inline-math{only=calls}"]).only(Mixed),
];

#[rustfmt::skip]
const BUFFERS: &[Rule] = &[
    prepare("scf.forall", &["scf-forall-to-parallel,kernel-threads"])
        .only(Rewritten).under(Auto),
];

#[rustfmt::skip]
const LOOPS: &[Rule] = &[
    take("linalg.generic", &["kernel-tile{tile-size=$tile},canonicalize"])
        .only(Kernels).under(Auto),
    take("linalg.generic", &["kernel-tile{tile-size=$tile}"]).only(Mixed).under(Auto),
];

#[rustfmt::skip]
const THREADS: &[Rule] = &[
    take("scf.parallel", &["kernel-threads,canonicalize,cse"]).only(Kernels).under(Auto),
    take("scf.parallel", &["kernel-threads{only-tiles}"]).only(Mixed).under(Auto),
];
