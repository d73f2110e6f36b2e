//! Finds the ops, and gives each to the generator of its kind.

use super::{
    body::Body,
    lanes::Widths,
    map,
    multiply::{Multiplication, exact_in_floats},
    nest::Nest,
    reduce::Reduction,
};
use crate::{
    cpu::{
        registers::{PARTS, REGISTERS, Registers, UNROLL, VECTOR_BITS},
        tile::INDEPENDENT,
    },
    folds::{Contraction, Fold},
    linear::Linear,
    schedule::named,
    space,
};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Failure, Loop, Mapping, Op, Options, Pass, Value, attr};
use std::collections::{HashMap, HashSet};

pub const PASS: Pass = Pass {
    name: "cpu-vectorize",
    summary: "Make loops over vectors of each scheduled op. This reorders the terms of its sums",
    options: &[VECTOR_BITS, REGISTERS],
    run,
};

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let registers = Registers::read(options, module)?;
    let ops = named::all(module).into_iter().filter(|op| op.results().is_empty()).collect_vec();
    let outermost = |op: &Op| op.ancestors().filter(|it| it.name() == "scf.forall").last();
    let tiles = ops.iter().filter_map(outermost).unique().collect_vec();
    let blocks = ops.iter().map(|op| op.block()).unique();
    let works =
        blocks.flat_map(|block| block.ops().into_iter().filter(touches_memory).tuple_windows());
    let earlier: HashMap<Op, Op> = works.map(|(first, second)| (second, first)).collect();

    let mut absorbed = HashSet::new();
    for &op in ops.iter().rev() {
        let linear = Linear::of(op).filter(|it| !absorbed.contains(&op) && can_vectorize(it));
        let Some(linear) = linear else {
            if absorbed.contains(&op) {
                op.erase()
            } else {
                named::forget(op)
            }
            continue;
        };
        let fill = earlier.get(&op).and_then(|&it| Linear::of(it)).filter(|fill| {
            named::is_named(fill.op) && fill.space.outputs[0].value == linear.space.outputs[0].value
        });
        if emit(&linear, fill.as_ref().and_then(Linear::filling), registers)? {
            absorbed.extend(fill.map(|it| it.op));
        }
        op.erase();
    }
    tiles.into_iter().for_each(share);
    Ok(())
}

fn touches_memory(op: &Op) -> bool {
    !op.is_effect_free() && !op.results().into_iter().any(Value::is_allocation)
}

fn can_vectorize(linear: &Linear) -> bool {
    let space = &linear.space;
    let has_lanes = Fold::all(linear).is_some()
        || space.outputs[0]
            .indices
            .iter()
            .any(|index| index.alone().is_some_and(|at| space.known_size(at) != Some(1)));
    has_lanes && Body::has_vector_form(linear)
}

/// `start` is what a fill has just put in its output. True if that fill is no longer needed.
fn emit(linear: &Linear, start: Option<Value>, registers: Registers) -> Result<bool, Failure> {
    let (op, b) = (linear.op, Builder::before(linear.op));
    let (nest, inputs) = Nest::of(b, linear);
    let (nest, body) = (nest.tidied(b, &nest.outputs[0]), &Body::new(linear, inputs));
    let narrow = (registers.bits / body.bits()).max(2);
    let unroll = (UNROLL.of(op, registers.unroll(linear))? as u64).next_power_of_two() as i64;
    let widths = Widths { wide: narrow * unroll, narrow };
    let Some(folds) = &body.folds else {
        let step = |b, lanes: &_, inputs: &_, outputs: &_| body.step(b, lanes, inputs, outputs);
        map::emit(b, &nest, widths, body.is_light(), &step);
        return Ok(false);
    };

    let multiplication =
        Contraction::of(linear).map(|it| multiplication(linear, &it, body, registers));
    let multiplication = multiplication.transpose()?;
    let reduction = Reduction { body, folds, widths };
    let whole = |b: Builder, nest: &Nest, start: Option<Value>| match multiplication
        .as_ref()
        .and_then(|it| Some((it, it.sides(nest)?)))
    {
        Some((multiplication, sides)) => multiplication.emit(b, nest, &sides, start),
        None => reduction.emit(b, nest),
    };
    let parts = PARTS.of(op, 1)?;
    if parts > 1 {
        reduction.in_parts(b, &nest, parts, &|b, part| whole(b, part, None));
        return Ok(false);
    }
    // With no terms, nothing would write the start.
    let depth = nest.loops_of(Loop::Reduction);
    let has_terms = depth.iter().all(|&at| nest.sizes[at].known() > Some(0));
    let takes_start =
        has_terms && multiplication.as_ref().is_some_and(|it| it.sides(&nest).is_some());
    whole(b, &nest, start.filter(|_| takes_start));
    Ok(takes_start && start.is_some())
}

fn multiplication<'a>(
    linear: &Linear,
    contraction: &Contraction,
    body: &'a Body,
    registers: Registers,
) -> Result<Multiplication<'a>, Failure> {
    let sizes = registers.for_contraction(linear, contraction);
    let [rows, vectors, depth, width] = sizes.map(|(size, usual)| size.of(linear.op, usual));
    let (narrow, &Contraction { fold, factors, .. }) =
        (registers.sums(contraction).max(2), contraction);
    let columns = Widths { wide: vectors? * narrow, narrow };
    let exact = exact_in_floats(factors);
    let (depth, by_floats) = (depth?.min(exact.unwrap_or(i64::MAX)), exact.is_some());
    Ok(Multiplication {
        body,
        fold,
        factors,
        rows: rows?,
        columns,
        depth,
        width: width?,
        by_floats,
    })
}

/// Makes a loop over tiles one that `kernel-threads` takes.
fn share(forall: Op) {
    let (rank, b) = (forall.body().arguments().len(), Builder::before(forall));
    let are = |name, number| forall.integers(name).iter().all(|&it| it == Some(number));
    if !(forall.results().is_empty()
        && are("staticLowerBound", 0)
        && are("staticStep", 1)
        && rank > 0)
    {
        return;
    }
    let mut dynamic = forall.operands().into_iter();
    let ends = forall.integers("staticUpperBound").into_iter();
    let ends = ends.filter_map(|end| end.map(|it| b.index(it as u64)).or_else(|| dynamic.next()));
    let parallel = space::parallel(b, &ends.collect_vec(), |b, indices| {
        b.inline(forall.body(), indices, &mut Mapping::default());
    });
    parallel.set_attribute(INDEPENDENT, attr("unit"));
    forall.erase();
}
