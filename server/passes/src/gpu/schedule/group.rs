//! Which neighbours of an op go into its kernel.
//!
//! The outputs of the op that leads are the kernel's *points*. Another op may join if it has the
//! same points, and perhaps the *columns* that the lead reduces, and if what one op writes at a place
//! is used by the others only at that place.

use super::plan::{self, long_axes};
use crate::{
    counts::{Count, Counting},
    folds::Fold,
    gpu::launch::digits,
    linear::{Linear, Operand},
    sharing::Sharing,
};
use itertools::{Itertools, iproduct, izip};
use lowerdeck_mlir::{Builder, Loop, Op, TypeExt, Value};
use std::collections::VecDeque;

const MAX_MEMBERS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Axis {
    Point(usize),
    Column,
    Fixed(i64),
}

/// An element of a buffer, as every member would name it.
pub type Key = (Value, Vec<Axis>);

pub struct Member {
    pub linear: Linear,
    /// Its loop along each axis of the points.
    pub points: Vec<usize>,
    /// Its other loops.
    pub columns: Vec<usize>,
    pub folds: Option<Vec<Fold>>,
}

impl Member {
    /// `rank` is that of the points.
    pub fn new(linear: Linear, rank: usize) -> Self {
        let (mut points, space) = (long_axes(&linear), &linear.space);
        let mut columns = points.split_off(rank.min(points.len()));
        let reduced = space.loops_of(Loop::Reduction).into_iter();
        columns.extend(reduced.filter(|&at| space.known_size(at) != Some(1)));
        Self { folds: plan::folds(&linear), linear, points, columns }
    }

    fn known(&self, loops: &[usize]) -> Vec<Option<i64>> {
        loops.iter().map(|&at| self.linear.space.known_size(at)).collect()
    }

    pub fn sizes(&self, b: Builder, loops: &[usize]) -> Vec<Count> {
        loops.iter().map(|&at| self.linear.space.size(b, at)).collect()
    }

    pub fn turns(&self, b: Builder, loops: &[usize]) -> Count {
        b.product(self.sizes(b, loops))
    }

    /// Sets some loops' indices to those of the turn with this number.
    pub fn place(&self, b: Builder, at: &mut [Count], loops: &[usize], turn: Count) {
        izip!(loops, digits(b, turn, &self.sizes(b, loops)))
            .for_each(|(&it, digit)| at[it] = digit);
    }

    /// Each loop's index at a point, in the first column.
    pub fn at(&self, point: &[Count]) -> Vec<Count> {
        let mut at = vec![Count::from(0); self.linear.space.loops.len()];
        izip!(&self.points, point).for_each(|(&it, &index)| at[it] = index);
        at
    }

    pub fn key(&self, Operand { value, indices }: &Operand) -> Option<Key> {
        let axes = indices.iter().map(|index| {
            let mut loops =
                self.points.iter().chain(&self.columns).filter(|&&at| index.steps[at] != 0);
            let Some(&at) = loops.next() else { return Some(Axis::Fixed(index.start)) };
            (loops.next().is_none() && index.steps[at] == 1 && index.start == 0).then_some(())?;
            let point = self.points.iter().position(|&it| it == at).map(Axis::Point);
            point.or((self.columns == [at]).then_some(Axis::Column))
        });
        Some((*value, axes.collect::<Option<_>>()?))
    }

    fn buffers(&self) -> impl Iterator<Item = &Operand> + Clone {
        self.linear.space.operands().filter(|it| it.value.r#type().is_buffer())
    }

    /// Whether `other` sees what this writes only where it is written.
    fn is_safe_from(&self, other: &Self, sharing: &Sharing) -> bool {
        iproduct!(&self.linear.space.outputs, other.buffers()).all(|(own, its)| {
            match own.value == its.value {
                true => self.key(own).is_some_and(|key| other.key(its) == Some(key)),
                false => !sharing.may_share(own.value, its.value),
            }
        })
    }

    /// Whether they have a buffer in common that gives them the same points.
    fn is_tied_to(&self, other: &Self) -> bool {
        let is_whole =
            |key: &Key| (0..self.points.len()).all(|it| key.1.contains(&Axis::Point(it)));
        let own = self.linear.space.outputs.iter().filter_map(|it| self.key(it));
        own.filter(is_whole)
            .any(|key| other.buffers().any(|it| other.key(it).as_ref() == Some(&key)))
    }
}

/// In the order of the text.
pub struct Group {
    pub members: VecDeque<Member>,
    pub lead: usize,
}

impl Group {
    pub fn of(lead: Linear) -> Self {
        Self { members: [Member::new(lead, usize::MAX)].into(), lead: 0 }
    }

    pub fn lead(&self) -> &Member {
        &self.members[self.lead]
    }

    /// Takes in the ops before and after it, nearest first, for as long as they fit.
    pub fn grow(
        &mut self,
        sides: [&mut dyn Iterator<Item = Linear>; 2],
        has_columns: bool,
        sharing: &Sharing,
    ) {
        for (side, is_after) in sides.into_iter().zip([false, true]) {
            for linear in side {
                let member = Member::new(linear, self.lead().points.len());
                if !self.takes(&member, has_columns, sharing) {
                    break;
                }
                if is_after {
                    self.members.push_back(member);
                } else {
                    self.members.push_front(member);
                    self.lead += 1;
                }
            }
        }
        while self.trim() {}
    }

    fn takes(&self, member: &Member, has_columns: bool, sharing: &Sharing) -> bool {
        let lead = self.lead();
        let is_a_row = has_columns
            && lead.columns.len() == 1
            && member.known(&member.columns) == lead.known(&lead.columns)
            && (member.folds.is_some() || !member.linear.reduces())
            && (long_axes(&member.linear).len() == lead.points.len()) == member.linear.reduces();
        let is_safe =
            |it: &Member| it.is_safe_from(member, sharing) && member.is_safe_from(it, sharing);
        self.members.len() < MAX_MEMBERS
            && member.known(&member.points) == lead.known(&lead.points)
            && (is_a_row || (member.columns.is_empty() && !member.linear.reduces()))
            && self.members.iter().all(is_safe)
    }

    /// Drops an op at either end that has nothing to do with the lead. Of dynamic sizes, only a tie
    /// shows that they are the same.
    fn trim(&mut self) -> bool {
        let (mut tied, mut next, all) = (vec![self.lead], 0, &self.members);
        while let Some(&at) = tied.get(next) {
            let ties = |it: &Member| it.is_tied_to(&all[at]) || all[at].is_tied_to(it);
            tied.extend(all.iter().positions(ties).filter(|it| !tied.contains(it)).collect_vec());
            next += 1;
        }
        let is_static = !self.lead().known(&self.lead().points).contains(&None);
        let ends = [0, all.len() - 1];
        let mut stray = (0..all.len()).filter(|it| !tied.contains(it));
        match stray.find(|it| !is_static || ends.contains(it)) {
            Some(at) if at < self.lead => {
                self.lead -= 1;
                self.members.pop_front().is_some()
            }
            Some(_) => self.members.pop_back().is_some(),
            None => false,
        }
    }

    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.members.iter().map(|it| it.linear.op)
    }

    pub fn written(&self) -> impl Iterator<Item = Value> {
        self.members.iter().flat_map(|it| &it.linear.space.outputs).map(|it| it.value)
    }

    /// Whether nothing outside the kernel looks at what it holds.
    pub fn is_temporary(&self, buffer: Value) -> bool {
        let is_own =
            |op: Op| op.name() == "memref.alloc" && op.block() == self.lead().linear.op.block();
        let is_blind = |op: &Op| {
            matches!(op.name(), "memref.dealloc" | "memref.dim") || self.ops().contains(op)
        };
        buffer.producer().is_some_and(is_own) && buffer.users().iter().all(is_blind)
    }
}
