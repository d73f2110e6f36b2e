//! Joins elementwise generics into one, so that what passes between them stays in registers.
//! Upstream's `linalg-fuse-elementwise-ops` leaves a result that is used twice in memory.

use crate::{generic::Elementwise, math_library};
use itertools::Itertools;
use lowerdeck_mlir::{Access, Builder, Failure, Mapping, Op, Options, Pass, TypeExt, Value};
use std::collections::{HashMap, HashSet};

pub const PASS: Pass = Pass {
    name: "kernel-fuse",
    summary: "Join elementwise ops into one loop with no temporary tensors",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let holders = module.walk().into_iter().filter(|op| op.dialect() != "linalg");
    // Inner blocks first: fusing may erase the op that holds one.
    for block in holders.flat_map(Op::blocks).rev().collect_vec() {
        let ops = block.ops();
        if ops.iter().filter(|op| op.name() == "linalg.generic").count() > 1 {
            let groups = ops.split(|&op| is_barrier(op)).flat_map(groups).collect_vec();
            groups.iter().filter(|group| group.len() > 1).for_each(|group| fuse(group));
        }
    }
    Ok(())
}

/// Whether it may matter that an op comes before or after this one.
fn is_barrier(op: Op) -> bool {
    let changes = |access| matches!(access, Access::Write | Access::Free);
    math_library::effects(op).is_none_or(|effects| effects.iter().any(|it| changes(it.access)))
}

/// Generics that share a tensor have one shape. Each group is in the order of the block.
fn groups(ops: &[Op]) -> Vec<Vec<Op>> {
    // What a body does with a sparse tensor decides which of its elements are visited.
    let is_dense = |operand: &Value| !operand.r#type().has_encoding();
    let fits = |g: &Elementwise| {
        !g.op.results().is_empty() && !g.reads_outputs() && g.op.operands().iter().all(is_dense)
    };
    let generics = ops.iter().copied().filter_map(Elementwise::of).filter(fits).collect_vec();

    let mut leader = (0..generics.len()).collect_vec();
    let find = |leader: &[usize], member| {
        std::iter::successors(Some(member), |&at| Some(leader[at]).filter(|&up| up != at)).last()
    };
    let mut last_seen = HashMap::<Value, usize>::new();
    for (index, generic) in generics.iter().enumerate() {
        for tensor in generic.inputs.iter().chain(&generic.op.results()) {
            let other = last_seen.insert(*tensor, index);
            if let Some(root) = other.and_then(|other| find(&leader, other)) {
                leader[root] = index;
            }
        }
    }
    // A leader comes after its members, so one sweep from the end settles them all.
    for index in (0..leader.len()).rev() {
        leader[index] = leader[leader[index]];
    }
    let groups = leader.into_iter().zip(generics.iter().map(|g| g.op)).into_group_map();
    groups.into_iter().sorted_by_key(|&(leader, _)| leader).map(|(_, group)| group).collect()
}

fn fuse(group: &[Op]) {
    let members: HashSet<Op> = group.iter().copied().collect();
    let generics = group.iter().copied().filter_map(Elementwise::of).collect_vec();
    let last = group[group.len() - 1];
    let is_internal = |tensor: &Value| tensor.producer().is_some_and(|op| members.contains(&op));
    let outside_users = |result: &Value| {
        result.users().into_iter().filter(|user| !members.contains(user)).collect_vec()
    };
    let pairs = generics.iter().flat_map(|g| g.op.results().into_iter().zip(g.outputs.clone()));
    let (kept, outputs): (Vec<_>, Vec<_>) =
        pairs.filter(|(result, _)| !outside_users(result).is_empty()).unzip();

    // The fused op takes the place of the last member, so nothing before that may need a result.
    let too_early = |user: Op| user.holder_in(last.block()).is_some_and(|op| !last.is_before(op));
    let needed_early = kept.iter().flat_map(outside_users).any(too_early);
    if kept.is_empty() || needed_early || generics.iter().flat_map(|g| &g.outputs).any(is_internal)
    {
        return;
    }

    let inputs = generics.iter().flat_map(|generic| generic.inputs.clone());
    let inputs = inputs.filter(|tensor| !is_internal(tensor)).unique().collect_vec();
    let fused = Builder::before(last).elementwise(&inputs, &outputs, |b, elements| {
        // Maps each tensor to its element; a body that indexes a whole tensor must not see that.
        let mut element_of = Mapping::default();
        element_of.extend(&inputs, elements);
        for generic in &generics {
            let arguments = element_of.all(&generic.inputs);
            let results = b.inline(generic.op.body(), &arguments, &mut Mapping::default());
            element_of.extend(&generic.op.results(), &results);
        }
        element_of.all(&kept)
    });
    kept.iter().zip(fused.results()).for_each(|(old, new)| old.replace_uses(new));

    let empties = generics.iter().flat_map(|g| &g.outputs).filter_map(|tensor| tensor.producer());
    let empties = empties.filter(|op| op.name() == "tensor.empty").unique().collect_vec();
    group.iter().rev().for_each(|op| op.erase());
    empties.into_iter().filter(|op| op.result().users().is_empty()).for_each(Op::erase);
}
