//! The ops that programs are made of. A family is a file with a table of steps.

mod affine;
mod calls;
mod contractions;
mod control;
mod floats;
mod integers;
mod linalg;
mod memrefs;
pub mod networks;
mod parallel;
mod tensors;
mod tf;
mod transfers;
mod vector_reductions;
mod vectors;

// What the families build on.
mod combining;
mod elementwise;
mod operands;
mod reshapes;
mod slices;
mod structured;

pub use operands::observable;

use crate::writer::{Room, Step};

/// Each is in one of so many programs.
const FAMILIES: &[(usize, &[(Room, Step)])] = &[
    (3, affine::STEPS),
    (4, calls::STEPS),
    (4, contractions::STEPS),
    (2, control::STEPS),
    (1, floats::STEPS),
    (1, integers::STEPS),
    (2, linalg::STEPS),
    (3, memrefs::STEPS),
    (3, parallel::STEPS),
    (3, tensors::STEPS),
    (6, tf::STEPS),
    (4, transfers::STEPS),
    (4, vector_reductions::STEPS),
    (4, vectors::STEPS),
];

/// The steps of some of the families, of which each family gets about the same share.
pub fn draw(rng: &mut fastrand::Rng) -> Vec<(Room, Step)> {
    let chosen = FAMILIES.iter().filter(|(odds, _)| rng.usize(..odds) == 0);
    chosen.flat_map(|(_, steps)| steps.iter().copied().cycle().take(24)).collect()
}
