//! Finds each named op that leads a kernel, gathers its neighbours, and gives them to the builder of
//! its kind. The other ops are left to the passes that take any loop.

use super::{group::Group, multiply, plan::Plan, reduce, transpose};
use crate::{gpu::placement, linear::Linear, schedule::named, sharing::Sharing};
use itertools::Itertools;
use lowerdeck_mlir::{Block, Builder, Failure, Mapping, Op, Options, Pass, Value, context};
use std::collections::HashSet;

pub const PASS: Pass = Pass {
    name: "gpu-make-kernels",
    summary: "Build a kernel for each scheduled op and its neighbours. This reorders their sums",
    options: &[("chip", "sm_80", "The architecture, which decides on the tensor cores")],
    run,
};

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let capability = options.text("chip").trim_matches(|c: char| !c.is_ascii_digit()).parse();
    let capability =
        capability.map_err(|_| Failure::at(module, "`chip` is a name such as sm_80."))?;
    ["gpu", "math", "ub", "vector"]
        .into_iter()
        .for_each(|it| _ = context().get_or_load_dialect(it));
    // What a parallel loop holds or calls is part of that loop's kernel.
    let loops = ["scf.parallel", "scf.forall", "affine.parallel", "gpu.launch"];
    let loops = loops.into_iter().flat_map(|name| module.find_all(name)).collect_vec();
    let taken: HashSet<_> =
        loops.iter().flat_map(|&op| placement::callees(op)).chain(loops.clone()).collect();
    let ops = named::all(module).into_iter().filter(|op| op.results().is_empty());
    let blocks = ops.filter(|op| !op.ancestors().any(|it| taken.contains(&it))).map(Op::block);
    let sharing = Sharing::of(module);
    for block in blocks.unique().collect_vec() {
        block.ops().into_iter().filter_map(scheduled).for_each(|it| _ = sink_fill(&it));
        make_kernels(block, capability, &sharing)?;
    }
    named::all(module).into_iter().filter(|op| op.results().is_empty()).for_each(named::forget);
    Ok(())
}

fn scheduled(op: Op) -> Option<Linear> {
    named::is_named(op).then(|| Linear::pure(op))?.filter(|it| !it.is_on_tensors())
}

/// Moves the first filling of a new buffer down to the op that starts from it.
fn sink_fill(fill: &Linear) -> Option<()> {
    let (op, buffer) = (fill.op, fill.filling().and(Some(fill.space.outputs[0].value))?);
    let users = buffer.users().into_iter().filter(|it| *it != op && it.name() != "memref.dim");
    let users: Vec<_> = users.map(|it| it.holder_in(op.block())).collect::<Option<_>>()?;
    let next = users.into_iter().reduce(|x, y| if x == y || x.is_before(y) { x } else { y })?;
    (buffer.is_allocation() && op.is_before(next) && scheduled(next).is_some()).then(|| {
        Builder::before(next).copy(op, &mut Mapping::default());
        op.erase();
    })
}

fn make_kernels(block: Block, capability: u64, sharing: &Sharing) -> Result<(), Failure> {
    let does_work = |op: &Op| {
        let allocates = op.results().into_iter().any(Value::is_allocation);
        !op.is_effect_free() && !allocates && op.name() != "memref.dealloc"
    };
    let ops = block.ops().into_iter().filter(does_work).collect_vec();
    // Those before the first are in a kernel already.
    let (mut first, mut at) = (0, 0);
    while let Some(&op) = ops.get(at) {
        at += 1;
        let Some((plan, lead)) = scheduled(op).and_then(|it| Some((Plan::of(&it)?, it))) else {
            continue;
        };
        let (sizes, mut group) = (plan.sizes(&lead)?, Group::of(lead));
        if !matches!(plan, Plan::Transpose { .. }) {
            let has_columns = matches!(plan, Plan::Reduce { is_along: true }) && sizes[1] == 1;
            let fits = |&op: &Op| {
                scheduled(op).filter(|it| {
                    matches!(Plan::of(it), None | Some(Plan::Reduce { is_along: true }))
                })
            };
            let mut before = ops[first..at - 1].iter().rev().map_while(fits);
            group.grow([&mut before, &mut ops[at..].iter().map_while(fits)], has_columns, sharing);
        }
        at += group.members.len() - 1 - group.lead;
        first = at;
        let (last, start) = (ops[at - 1], group.members[0].linear.op);
        let b = Builder::before(last).located(op.location());
        // What was freed between the ops is now freed after their kernel.
        let between =
            std::iter::successors(Some(start), |it| it.next()).take_while(|&it| it != last);
        let frees = between.filter(|it| it.name() == "memref.dealloc").collect_vec();
        match plan {
            Plan::Multiply(it) => {
                let sizes = std::array::from_fn(|at| sizes[at]);
                multiply::emit(b, &group, &it, sizes, capability, sharing)?;
            }
            Plan::Reduce { is_along } => reduce::emit(b, &group, is_along, [sizes[0], sizes[1]]),
            Plan::Transpose { crossed, last } => {
                transpose::emit(b, group.lead(), [crossed, last], sizes[0])
            }
        }
        for free in frees {
            b.copy(free, &mut Mapping::default());
            free.erase();
        }
        group.ops().for_each(Op::erase);
    }
    Ok(())
}
