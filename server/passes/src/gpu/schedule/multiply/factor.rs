//! Brings tiles of a factor from global memory. Its rows, columns and terms may each be several
//! loops, so a convolution needs no copy of its windows.

use super::tile::{Engine, Tile};
use crate::{
    counts::{Count, Counting},
    gpu::{
        launch::{self, join, or_else, values},
        schedule::{
            element::{evaluate, indices, load, resize, sources},
            group::{Group, Member},
            plan::last_index,
        },
        view::is_aligned,
    },
    sharing::Sharing,
};
use itertools::izip;
use lowerdeck_mlir::{Builder, TypeExt, TypeLike, Value, float_attr, i64_attr};

/// The 16-bit floats in one access.
const RUN: i64 = 8;

pub struct Factor<'a> {
    pub member: &'a Member,
    /// In the op's body.
    pub value: Value,
    pub side: Vec<usize>,
    pub depth: Vec<usize>,
}

impl Factor<'_> {
    pub fn is_along_depth(&self) -> bool {
        let inputs = sources(self.member, &[self.value]).into_iter().map(|it| it.1);
        let input = inputs.max_by_key(|it| it.indices.len());
        let last = input.and_then(|it| last_index(&self.member.linear, it));
        last.is_some_and(|it| self.side.iter().all(|&at| it.steps[at] == 0))
    }

    /// Several, if it is a buffer of 16-bit floats whose rows are whole and aligned runs.
    pub fn run(&self, group: &Group, sharing: &Sharing) -> i64 {
        let fits = || {
            let &[(element, input)] = &sources(self.member, &[self.value])[..] else { return None };
            let (at, buffer) = (input.indices.last()?.alone()?, input.value);
            let loops = if self.is_along_depth() { &self.depth } else { &self.side };
            let fits = element == self.value
                && loops.last() == Some(&at)
                && input.indices.iter().filter(|it| it.steps[at] != 0).count() == 1
                && (*buffer.r#type().shape()?.last()?)? % RUN as u64 == 0
                && is_aligned(buffer, sharing)
                && group.written().all(|it| !sharing.may_share(it, buffer));
            fits.then_some(RUN)
        };
        fits().unwrap_or(1)
    }
}

/// One thread's share in that.
pub struct Loader<'a> {
    factor: &'a Factor<'a>,
    pub board: Value,
    /// For each of its runs: the loops' indices, its term within a tile, and its place on the board.
    slots: Vec<(Vec<Count>, Count, [Value; 2])>,
    /// What stands for a term past the last.
    padding: Value,
    depth: i64,
}

impl<'a> Loader<'a> {
    /// `first` is the tile's first row or column, and `at` has the batch's indices.
    pub fn new(
        b: Builder,
        (number, factor): (usize, &'a Factor<'a>),
        (tile, engine): (&Tile, &dyn Engine),
        [thread, first]: [Count; 2],
        at: &[Count],
    ) -> Self {
        let (side, run, element) = (tile.sides[number], tile.runs[number], engine.element());
        let end = factor.member.turns(b, &factor.side);
        let last = b.minus(end, if tile.is_along_depth[number] { 1 } else { run }.into());
        let slot = |nth: i64| {
            let slot = engine.slot(b, number, join(b, nth.into(), tile.threads(), thread));
            // A row past the last is computed from that one, and never stored.
            let (index, mut at) = (b.plus(first, slot.side), at.to_vec());
            let is_even = end.known().is_some_and(|it| it % side == 0);
            factor.member.place(
                b,
                &mut at,
                &factor.side,
                if is_even { index } else { b.least(index, last) },
            );
            (at, slot.depth, values(b, slot.spot))
        };
        let of = if run > 1 { element.vector_of(run as u64) } else { element };
        // The product of the two paddings leaves even a sum of -0 as it is.
        let padding = match element.is_float() && number == 0 {
            true => b.splat(float_attr(-0.0, element), of),
            false => b.number(0, of),
        };
        let [rows, columns] = engine.shape(number);
        let board = launch::shared(b, element, &[2, rows, columns]);
        let slots = (0..side * tile.depth / run / tile.threads()).map(slot).collect();
        Self { factor, board, slots, padding, depth: tile.depth }
    }

    /// Loads the tile that begins at a term, which may be past the last.
    pub fn fetch(&self, b: Builder, first: Count) -> Vec<Value> {
        let Factor { member, value, ref depth, .. } = *self.factor;
        let (end, of) = (member.turns(b, depth), self.padding.r#type());
        let fetch = |(at, offset, _): &(Vec<Count>, Count, _)| {
            let term = b.plus(first, *offset);
            let guard = match first.known() {
                Some(first) if end.known() >= Some(first + self.depth) => None,
                _ => Some(b.compare("ult", term.value(b), end.value(b))),
            };
            or_else(b, guard, self.padding, |b| {
                let mut at = at.clone();
                member.place(b, &mut at, depth, term);
                let made = evaluate(b, member, &at, &[value], |b, input| match of.is_vector() {
                    false => load(b, input, &at),
                    true => {
                        let operands = [vec![input.value], indices(b, input, &at)].concat();
                        b.op("vector.load", &operands, &[of])
                            .attr("alignment", i64_attr(16))
                            .value()
                    }
                });
                resize(b, made[0], of)
            })
        };
        self.slots.iter().map(fetch).collect()
    }

    pub fn put(&self, b: Builder, stage: Value, fetched: &[Value]) {
        for (&(_, _, [row, column]), &value) in izip!(&self.slots, fetched) {
            if value.r#type().is_vector() {
                let operands = [value, self.board, stage, row, column];
                b.op("vector.store", &operands, &[]).attr("alignment", i64_attr(16)).build();
            } else {
                b.store(value, self.board, &[stage, row, column]);
            }
        }
    }
}
