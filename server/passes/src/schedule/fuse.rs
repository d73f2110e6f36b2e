//! Moves an op's work into the op that uses its result, where that repeats none of it, or only what
//! costs less than a load. Upstream's `linalg-fuse-elementwise-ops` would also put an `exp` in a
//! matmul's inner loop, and leaves a result that is used twice in memory.

use super::worth::{self, LEAST_WORK, Worth};
use crate::linear::{Index, Linear, Operand, Space};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Block, Builder, Failure, Mapping, Op, Options, Pass, Structured, TypeExt, Value,
};

pub const PASS: Pass = Pass {
    name: "fuse-producers",
    summary: "Fold broadcasts, transposes and elementwise ops into the ops that use them",
    options: &[LEAST_WORK],
    run,
};

/// Past these, fusing would take quadratic time. A stencil has an input for each neighbour and weight.
const MAX_OPS: usize = 128;
const MAX_INPUTS: usize = 32;

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let worth = Worth::new(module, options.number(LEAST_WORK.0, 0..=1 << 62, module)?);
    for block in worth.blocks(module) {
        on_tensors(block).for_each(free_the_result);
        let mut pending = on_tensors(block).map(|it| it.op).collect_vec();
        while let Some(op) = pending.pop() {
            let linear = worth::open(op).filter(|_| op.block() == block);
            pending.extend(linear.and_then(|it| absorb_one(&it)));
        }
        on_tensors(block).for_each(own_the_start);
        sweep(block);
    }
    Ok(())
}

fn on_tensors(block: Block) -> impl Iterator<Item = Linear> {
    block.ops().into_iter().filter_map(worth::open).filter(Linear::is_on_tensors)
}

/// A result that is wanted only for its sizes, or to be written over, need not be computed.
fn free_the_result(linear: Linear) {
    let (op, b, space) = (linear.op, Builder::before(linear.op), &linear.space);
    for (at, (output, element)) in izip!(&space.outputs, linear.elements().1).enumerate() {
        let place = space.inputs.len() + at;
        if is_taken(output.value) && element.users().is_empty() && !linear.reduces() {
            let of = output.value.r#type();
            let dynamic = of.shape().into_iter().flatten().positions(|size| size.is_none());
            let like = destination(output.value);
            let sizes = dynamic.map(|axis| b.dim(like, b.index(axis as u64))).collect_vec();
            op.set_operand(place, b.op("tensor.empty", &sizes, &[of]).value());
        }
        let (result, like) = (op.results()[at], destination(op.operand(place)));
        let sizes = result.users().into_iter().filter(|it| it.name() == "tensor.dim");
        sizes.for_each(|size| size.set_operand(0, like));
    }
}

/// Whether a loop over tiles that wrote over this tensor would first have to copy it. A slice is
/// one tile of a loop that is there already.
fn is_taken(tensor: Value) -> bool {
    let users = tensor.users().into_iter().filter(|user| user.name() != "tensor.dim");
    match tensor.producer() {
        Some(op) => !matches!(op.name(), "tensor.empty" | "tensor.extract_slice"),
        None => users.count() > 1,
    }
}

/// The first tensor of the chain of structured ops that write this one.
fn destination(mut tensor: Value) -> Value {
    while let Some((op, structured)) =
        tensor.producer().and_then(|op| Some((op, Structured::of(op)?)))
    {
        tensor = structured.outputs[op.results().iter().position(|&it| it == tensor).unwrap_or(0)];
    }
    tensor
}

/// A fill that several ops start from could be tiled with none of them.
fn own_the_start(Linear { op, space }: Linear) {
    for (place, output) in (space.inputs.len()..).zip(&space.outputs) {
        let start = output.value.producer().and_then(worth::open);
        let start = start.filter(|it| is_cheap(it) && is_a_map(it));
        if let Some(start) = start.filter(|_| output.value.users().len() > 1) {
            op.set_operand(
                place,
                Builder::before(op).copy(start.op, &mut Mapping::default()).result(),
            );
        }
    }
}

fn sweep(block: Block) {
    for op in block.ops().into_iter().rev() {
        let is_ours = op.name() == "tensor.empty" || is_reshape(op) || worth::open(op).is_some();
        let results = op.results();
        if is_ours && !results.is_empty() && results.iter().all(|it| it.users().is_empty()) {
            op.erase();
        }
    }
}

fn is_a_map(linear: &Linear) -> bool {
    !linear.reduces() && !linear.reads_outputs() && linear.op.results().len() == 1
}

/// It only moves elements, or converts them.
fn is_cheap(linear: &Linear) -> bool {
    let converts =
        |op: &Op| op.dialect() == "arith" && op.operands().len() <= 1 && op.blocks().is_empty();
    let ops = linear.op.body().contents().0;
    ops.len() <= 2 && ops.iter().all(converts) && linear.space.inputs.len() <= 1
}

/// Gives the op that takes its place.
fn absorb_one(user: &Linear) -> Option<Op> {
    user.space.inputs.iter().enumerate().find_map(|(place, input)| {
        let producer = input.value.producer()?;
        match is_reshape(producer) {
            true => absorb_reshape(user, place, producer),
            false => absorb(user, input, &worth::open(producer)?),
        }
    })
}

fn is_reshape(op: Op) -> bool {
    matches!(op.name(), "tensor.expand_shape" | "tensor.collapse_shape")
}

/// One that only adds axes of size one, or drops them.
fn absorb_reshape(user: &Linear, place: usize, reshape: Op) -> Option<Op> {
    let (source, mut space) = (reshape.operand(0), user.space.clone());
    let [from, to] = [source, reshape.result()].map(|it| it.r#type().shape().unwrap_or_default());
    let is_long = |size: &&Option<u64>| **size != Some(1);
    from.iter().filter(is_long).eq(to.iter().filter(is_long)).then_some(())?;
    let mut long = izip!(&to, &user.space.inputs[place].indices).filter(|(size, _)| is_long(size));
    let index = |size| match is_long(&size) {
        true => long.next().map(|(_, index)| index.clone()),
        false => Some(Index::zero(space.loops.len())),
    };
    let indices = from.iter().map(index).collect::<Option<_>>()?;
    space.inputs[place] = Operand { value: source, indices };
    (space.has_sizes() && !source.r#type().has_encoding()).then_some(())?;
    let fused = space.build(Builder::before(user.op), |b, elements| {
        user.inline(b, elements, &mut Mapping::default(), Builder::loop_index)
    });
    Some(replace(user.op, fused, reshape))
}

fn absorb(user: &Linear, input: &Operand, producer: &Linear) -> Option<Op> {
    let space = &user.space;
    let is_seen_once = |at| space.known_size(at) == Some(1) || input.axis_of(at).is_some();
    let repeats_nothing = producer.op.block() == user.op.block()
        && input.value.users().len() == space.inputs.iter().filter(|&it| it == input).count()
        && input.indices.iter().all(|index| index.steps.iter().filter(|&&it| it != 0).count() < 2)
        && (0..space.loops.len()).all(is_seen_once);
    let size = user.op.walk().len() + producer.op.walk().len();
    (is_a_map(producer) && (is_cheap(producer) || repeats_nothing) && size <= MAX_OPS)
        .then_some(())?;

    // Where each of the producer's loops is, by the user's.
    let loops = (0..producer.space.loops.len())
        .map(|at| Some(&input.indices[producer.space.outputs[0].axis_of(at)?]));
    let loops: Vec<_> = loops.collect::<Option<_>>()?;
    let moved = |Operand { value, indices }: &Operand| {
        let index = |index: &Index| {
            let start = Index { start: index.start, ..Index::zero(space.loops.len()) };
            izip!(&loops, &index.steps).fold(start, |sum, (at, &by)| sum.plus(at, by))
        };
        Operand { value: *value, indices: indices.iter().map(index).collect() }
    };
    let brought = producer.space.inputs.iter().map(moved).collect_vec();
    let mut inputs = Vec::new();
    for old in &space.inputs {
        for new in if old == input { &brought[..] } else { std::slice::from_ref(old) } {
            inputs.extend((!inputs.contains(new)).then(|| new.clone()));
        }
    }
    let fused = Space { inputs, ..space.clone() };
    let can_count = producer.counters().iter().all(|&(_, at)| loops[at].alone().is_some());
    (fused.has_sizes() && fused.inputs.len() <= MAX_INPUTS && can_count).then_some(())?;

    let op = fused.build(Builder::before(user.op), |b, elements| {
        let element = |of: &Operand| Some(elements[fused.inputs.iter().position(|it| it == of)?]);
        let given = brought.iter().filter_map(element).collect_vec();
        let index = |b: Builder, at: usize| b.loop_index(loops[at].alone().unwrap_or_default());
        let made = producer.inline(b, &given, &mut Mapping::default(), index)[0];
        let inputs =
            space.inputs.iter().map(|it| element(it).filter(|_| it != input).unwrap_or(made));
        let given = inputs.chain(elements[fused.inputs.len()..].iter().copied()).collect_vec();
        user.inline(b, &given, &mut Mapping::default(), Builder::loop_index)
    });
    Some(replace(user.op, op, producer.op))
}

fn replace(user: Op, fused: Op, producer: Op) -> Op {
    user.replace(&fused.results());
    if producer.result().users().is_empty() {
        producer.erase();
    }
    fused
}
