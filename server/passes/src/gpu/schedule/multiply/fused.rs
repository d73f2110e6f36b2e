//! Each thread multiplies a few rows by a few columns with FMAs, from 16-byte reads of shared memory.
//!
//! A thread's columns are neighbours there, but lie apart in the output. So a warp's stores coalesce
//! whatever the output's alignment is.

use super::tile::{Engine, Slot, Tile};
use crate::{
    counts::{Count, Counting},
    folds::{Fold, add_product},
    gpu::{
        launch::{join, split},
        vectorize::unroll_fully,
    },
};
use itertools::{Itertools, iproduct, izip};
use lowerdeck_mlir::{Builder, Type, TypeExt, Value, i64_attr};

/// Eight words are a sector of global memory.
pub const LEAST_DEPTH: i64 = 8;

pub struct Fused {
    pub tile: Tile,
    pub fold: Fold,
    /// It has 32 bits or 64.
    pub element: Type,
}

impl Fused {
    fn lanes(&self) -> i64 {
        128 / i64::from(self.element.bits().unwrap_or(64))
    }

    /// The threads along a side.
    fn across(&self, side: usize) -> i64 {
        self.tile.sides[side] / self.tile.own[side]
    }

    /// Where a thread's nth row or column is in shared memory.
    fn position(&self, b: Builder, side: usize, thread: Count, nth: i64) -> Count {
        let (own, lanes) = (split(b, thread, self.across(1))[side], self.lanes());
        join(b, own, lanes, nth / lanes * lanes * self.across(side) + nth % lanes)
    }
}

impl Engine for Fused {
    fn element(&self) -> Type {
        self.element
    }

    fn shape(&self, factor: usize) -> [i64; 2] {
        [self.tile.depth, self.tile.sides[factor] + self.lanes()]
    }

    fn slot(&self, b: Builder, factor: usize, number: Count) -> Slot {
        let [depth, position] = match self.tile.is_along_depth[factor] {
            false => split(b, number, self.tile.sides[factor]),
            true => {
                let [rest, near] = split(b, number, LEAST_DEPTH);
                let [far, position] = split(b, rest, self.tile.sides[factor]);
                [join(b, far, LEAST_DEPTH, near), position]
            }
        };
        let column = || {
            let [rest, lane] = split(b, position, self.lanes());
            let [vector, thread] = split(b, rest, self.across(1));
            join(b, join(b, vector, self.lanes(), lane), self.across(1), thread)
        };
        Slot { side: if factor == 0 { position } else { column() }, depth, spot: [depth, position] }
    }

    fn zeros(&self, b: Builder) -> Vec<Value> {
        let zero = self.fold.identity(b, self.element.vector_of(self.lanes() as u64));
        vec![zero; (self.tile.own[0] * self.tile.own[1] / self.lanes()) as usize]
    }

    fn multiply(
        &self,
        b: Builder,
        thread: Count,
        boards: [Value; 2],
        stage: Value,
        sums: &[Value],
    ) -> Vec<Value> {
        let (lanes, of) = (self.lanes(), sums[0].r#type());
        let starts = [0, 1].map(|side| {
            let all = (0..self.tile.own[side]).step_by(lanes as usize);
            all.map(|nth| self.position(b, side, thread, nth).value(b)).collect_vec()
        });
        let range = [0, self.tile.depth as u64, 1].map(|it| b.index(it));
        let terms = b.repeat(range, sums, |b, term, sums| {
            let [rows, columns] = [0, 1].map(|side| {
                let load = |&at| b.op("vector.load", &[boards[side], stage, term, at], &[of]);
                starts[side]
                    .iter()
                    .map(|at| load(at).attr("alignment", i64_attr(16)).value())
                    .collect_vec()
            });
            let spread =
                |(row, lane)| b.convert("vector.broadcast", b.lane(row, b.index(lane)), of);
            let rows = iproduct!(rows, 0..lanes as u64).map(spread).collect_vec();
            let pairs = izip!(iproduct!(rows, columns), sums);
            pairs.map(|((x, y), &sum)| add_product(b, [x, y], sum)).collect()
        });
        unroll_fully(terms);
        terms.results()
    }

    fn elements(&self, b: Builder, thread: Count, sums: &[Value]) -> Vec<([Count; 2], Value)> {
        let first = b.remainder(thread, self.across(1).into());
        let rows = (0..self.tile.own[0]).map(|nth| self.position(b, 0, thread, nth)).collect_vec();
        let columns = (0..self.tile.own[1]).map(|nth| join(b, nth.into(), self.across(1), first));
        let scalars =
            iproduct!(sums, 0..self.lanes() as u64).map(|(&it, at)| b.lane(it, b.index(at)));
        izip!(iproduct!(rows, columns.collect_vec()).map(<[_; 2]>::from), scalars).collect()
    }
}
