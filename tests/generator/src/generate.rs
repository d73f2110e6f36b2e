//! From a seed to a program.

use crate::{
    families::{self, networks, observable},
    number::Elem::{self, BF16, F16, F32, F64, Index, Int},
    program::{Output, Program, mentions},
    types::Form,
    writer::Writer,
};
use fastrand::Rng;
use itertools::Itertools;

#[rustfmt::skip]
const ELEMS: &[Elem] = &[
    Int(1), Int(2), Int(4), Int(7), Int(8), Int(16), Int(24), Int(32), Int(32), Int(33), Int(48),
    Int(64), Index, F16, BF16, F32, F32, F32, F64,
];

/// Every so many seeds give a network.
pub const NETWORKS: u64 = 4;

/// Each other program has a few types and a few families of ops, so that those meet often.
pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let elems = (0..rng.usize(1..=3)).map(|_| ELEMS[rng.usize(..ELEMS.len())]).collect();
    let steps = families::draw(&mut rng);
    let mut left = rng.usize(2..=7);
    let mut w = Writer::new(rng, elems, steps);
    while seed.is_multiple_of(NETWORKS) {
        let mut next = w.clone();
        networks::write(&mut next).into_iter().for_each(|value| next.output(value, 0));
        if next.program.expected().is_some() {
            return next.program;
        }
        w.rng = next.rng;
    }
    while left > 0 {
        let mut next = w.clone();
        if next.step() && is_defined(&next) {
            (w, left) = (next, left - 1);
        } else {
            w.rng = next.rng;
        }
    }
    return_values(&mut w);
    w.program
}

/// Whether every value in scope could be returned.
fn is_defined(w: &Writer) -> bool {
    let mut program = w.program.clone();
    program.outputs.extend(w.scope.iter().map(|&value| Output { value, ulps: 0 }));
    program.expected().is_some()
}

/// Returns what nothing uses, and some of the rest: a value that is returned stays alive, and so is
/// never overwritten in place.
fn return_values(w: &mut Writer) {
    let counts = mentions(&w.program.to_string()).counts();
    let scope = w.scope.clone();
    for (place, &value) in scope.iter().enumerate() {
        let is_written = w.ty(value).form == Form::MemRef;
        if counts[&value] == 1 || is_written || place + 1 == scope.len() || w.one_in(4) {
            let value = observable(w, value);
            w.output(value, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A step whose meaning is never defined would be taken back each time, and go unnoticed.
    #[test]
    fn every_kind_of_step_is_kept() {
        let text = (0..1300).filter(|seed| seed % NETWORKS != 0).map(generate).join("");
        let ops = "affine.if affine.min affine.store affine.linearize_index func.call \
            linalg.batch_matmul linalg.broadcast linalg.conv_2d linalg.index linalg.map \
            linalg.reduce linalg.transpose arith.bitcast arith.floordivsi math.copysign math.fma \
            math.ipowi math.isinf index.shl memref.alloca memref.collapse_shape memref.copy \
            memref.dealloc memref.expand_shape memref.reinterpret_cast memref.transpose \
            scf.index_switch scf.reduce.return scf.while tensor.concat tensor.generate tensor.pad \
            tensor.parallel_insert_slice tensor.reshape tf.AddV2 vector.bitcast vector.contract \
            vector.compressstore vector.gather vector.multi_reduction vector.scan vector.scatter \
            vector.shuffle vector.transfer_write";
        assert_eq!(ops.split(' ').filter(|op| !text.contains(op)).join(" "), "");
    }

    #[test]
    fn a_seed_gives_one_program() {
        assert!((0..20).all(|seed| generate(seed).to_string() == generate(seed).to_string()));
    }
}
