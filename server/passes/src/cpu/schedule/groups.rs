//! Which ops are tiled together, so that what passes between them stays in a cache. None of a
//! group's work is done twice.

use super::machine::Machine;
use crate::{
    folds::{Contraction, Fold, Role},
    linear::Linear,
    schedule::named,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Loop, Op};
use std::collections::{HashMap, HashSet};

/// With fewer rows for a thread than a grain over this, a contraction would mostly be packing.
const ROWS_TO_A_GRAIN: i64 = 256;

pub struct Member {
    pub linear: Linear,
    pub contraction: Option<Contraction>,
    /// Its loop for each of those that the group is tiled along.
    pub loops: Vec<usize>,
}

impl Member {
    fn new(linear: Linear, loops: Vec<usize>) -> Self {
        Self { contraction: Contraction::of(&linear), linear, loops }
    }
}

/// The first member is the last op, and each other one comes after all its users.
pub struct Group {
    pub members: Vec<Member>,
    /// How many of the members' `loops` it may be tiled along.
    pub rank: usize,
}

impl Group {
    pub fn root(&self) -> &Member {
        &self.members[0]
    }

    pub fn size(&self, at: usize) -> i64 {
        self.root().linear.space.guess(self.root().loops[at])
    }
}

/// In the order of the text. An op that an earlier script has given sizes keeps them.
pub fn of(module: Op, machine: Machine) -> Vec<Group> {
    let ops = named::all(module).into_iter().filter(|&op| !named::has_sizes(op)).collect_vec();
    let places: HashMap<_, _> = ops.iter().copied().zip(0usize..).collect();
    let (mut groups, mut taken) = (Vec::new(), HashSet::new());
    for linear in ops.into_iter().rev().filter_map(Linear::of) {
        if !taken.contains(&linear.op) {
            let group = grow(linear, machine, &places);
            taken.extend(group.members.iter().map(|it| it.linear.op));
            groups.push(group);
        }
    }
    groups.reverse();
    groups
}

/// Whether threads should share a reduction's terms, since they cannot share its outputs well.
pub fn takes_parts(linear: &Linear, grain: i64) -> bool {
    let space = &linear.space;
    let [outputs, terms] =
        [Loop::Parallel, Loop::Reduction].map(|it| space.turns(space.loops_of(it)));
    let largest = space.inputs.iter().max_by_key(|it| it.indices.len());
    let mut axes = largest.into_iter().flat_map(|it| &it.indices).filter_map(|index| index.alone());
    let outermost = axes.find(|&at| space.guess(at) > 1).map(|at| space.loops[at]);
    let is_lopsided = match Contraction::of(linear) {
        Some(_) => terms > 4 * outputs,
        None => {
            outputs < 4
                || (outermost == Some(Loop::Reduction) && terms >= grain / 64 && outputs <= 1 << 14)
        }
    };
    is_lopsided && space.work() >= 2 * grain && Fold::all(linear).is_some()
}

fn grow(linear: Linear, machine: Machine, places: &HashMap<Op, usize>) -> Group {
    let space = &linear.space;
    let loops = space.outputs[0].indices.iter().filter_map(|index| index.alone());
    let is_shared =
        linear.op.ancestors().any(|it| matches!(it.name(), "scf.forall" | "scf.parallel"));
    let can_tile = !is_shared && !takes_parts(&linear, machine.grain);
    let loops = loops.filter(|&at| can_tile && space.guess(at) > 1).collect_vec();
    let mut group = Group { rank: loops.len(), members: vec![Member::new(linear, loops)] };

    let producers = |op: Op| op.operands().into_iter().filter_map(|it| it.producer());
    let mut pending = producers(group.root().linear.op).collect_vec();
    // The last first, so that each of an op's users has been judged before it.
    while let Some(last) = pending.iter().position_max_by_key(|op| places.get(op)) {
        let op = pending[last];
        pending.retain(|&it| it != op);
        let joined = Linear::of(op).filter(|_| places.contains_key(&op));
        if let Some(member) = joined.and_then(|it| join(&group, it, machine)) {
            group.rank = member.loops.len();
            group.members.push(member);
            pending.extend(producers(op));
        }
    }
    group
}

fn join(group: &Group, linear: Linear, machine: Machine) -> Option<Member> {
    let &[result] = &linear.op.results()[..] else { return None };
    let uses = group.members.iter().flat_map(|member| {
        let operands = member.linear.space.operands();
        operands.filter(|it| it.value == result).map(move |it| (member, it))
    });
    let uses = uses.collect_vec();
    let fits = uses.len() == result.users().len()
        && linear.op.block() == group.root().linear.op.block()
        && !takes_parts(&linear, machine.grain);
    // A tile must need a slice that no other does.
    let own_loop = |at: usize| {
        let mut axes = uses.iter().map(|(member, operand)| {
            let along = member.loops[at];
            let axes = operand.indices.iter().filter(|index| index.steps[along] != 0);
            operand.axis_of(along).filter(|_| axes.count() == 1)
        });
        linear.space.outputs[0].indices[axes.all_equal_value().ok()??].alone()
    };
    let loops = (0..group.rank).map_while(own_loop).collect_vec();
    // Two slices of it would each be computed.
    let is_one_slice = uses.iter().all(|(_, it)| it.indices.iter().all(|it| it.alone().is_some()))
        || uses.len() == 1;
    let member = Member::new(linear, loops);
    let rank = member.loops.len();
    (fits && is_one_slice && rank > 0 && leaves_enough(group, &member, machine)).then_some(member)
}

/// Whether the threads still have work if the group is tiled along the newcomer's loops alone.
fn leaves_enough(
    group: &Group,
    newcomer: &Member,
    Machine { threads, grain, .. }: Machine,
) -> bool {
    let rank = newcomer.loops.len();
    let turns = (0..rank).map(|at| group.size(at)).fold(1, i64::saturating_mul);
    let suits = |member: &Member| {
        let Some(Contraction { roles, .. }) = &member.contraction else { return true };
        let loops = izip!(0..rank, &member.loops);
        let batches = loops.filter(|&(_, &it)| roles[it] == Role::Batch).map(|it| group.size(it.0));
        let keeps_columns = member.loops[..rank].iter().any(|&it| roles[it] == Role::Columns);
        keeps_columns
            || batches.fold(1, i64::saturating_mul) >= threads
            || turns >= grain / ROWS_TO_A_GRAIN * threads
    };
    (rank == group.rank || turns >= threads) && group.members.iter().chain([newcomer]).all(suits)
}
