//! Splits an `scf.parallel` with results in two: a loop that stores each turn's terms, which a GPU
//! can run, and a plain one that combines them in order, so that the result is the CPU's.

use super::placement;
use crate::space;
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Failure, Mapping, Op, Options, Pass, TypeExt, TypeLike, Value};

pub const PASS: Pass = Pass {
    name: "gpu-split-reductions",
    summary: "Let a parallel loop store the terms of its reduction, and combine them afterwards",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let is_storable = |it: &Value| it.r#type().is_number() || it.r#type().is_vector();
    let fits_in_memory = |op: &Op| op.results().iter().all(is_storable);
    let loops = placement::loops(module).into_iter().filter(|op| !op.results().is_empty());
    loops.filter(fits_in_memory).for_each(split);
    Ok(())
}

fn split(parallel: Op) {
    let b = Builder::before(parallel);
    let axes = space::axes(b, parallel);
    let turns = space::product(b, axes.iter().map(|axis| axis.turns));
    let buffers = parallel.results().iter().map(|it| b.alloc(turns, it.r#type())).collect_vec();
    space::parallel(b, &[turns], |b, turn| {
        let indices = space::indices(b, &axes, turn[0]);
        let terms = b.inline(parallel.body(), &indices, &mut Mapping::default());
        izip!(terms, &buffers).for_each(|(term, &buffer)| b.store(term, buffer, turn));
    });

    let reduce = *parallel.body().ops().last().expect("a loop has a terminator");
    let initial = &parallel.operands()[3 * axes.len()..];
    let combined = b.fold(b.index(0), turns, initial, |b, turn, so_far| {
        let combine = |(rule, &so_far, &buffer)| {
            b.inline(rule, &[so_far, b.load(buffer, &[turn])], &mut Mapping::default())[0]
        };
        izip!(reduce.blocks(), so_far, &buffers).map(combine).collect()
    });
    buffers.into_iter().for_each(|buffer| b.dealloc(buffer));
    parallel.replace(&combined);
}
