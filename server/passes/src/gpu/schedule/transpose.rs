//! A kernel whose inputs run across its output. A block reads a square of them by rows, and takes it
//! from shared memory by columns.

use super::{
    element::{Held, evaluate, load, sources},
    group::Member,
    plan::last_index,
};
use crate::{
    counts::{self, Count, Counting},
    gpu::launch::{self, WARP, barrier, both, join, split, values, when, within},
    linear::{Index, Operand},
    schedule::script,
};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, TypeExt};

/// More would not fit in shared memory.
const MAX_CROSSED: usize = 4;

/// What is done with an element: at the loops' indices, and at its place in the square.
type Visit<'a> = dyn Fn(Builder, &[Count], [Count; 2]) + 'a;

pub fn emit(b: Builder, member: &Member, loops @ [crossed, last]: [usize; 2], threads: i64) {
    let (threads, wanted) = (threads.max(WARP), member.linear.op.body().contents().1);
    let others = member.points.iter().copied().filter(|it| !loops.contains(it)).collect_vec();
    let ends = member.sizes(b, &loops);
    let tiles = ends.iter().map(|&it| b.quotient_up(it, WARP.into()));
    let grid = [member.turns(b, &others)].into_iter().chain(tiles).collect_vec();
    let name = script::name(member.linear.op);
    launch::launch(b, &name, b.product(grid.clone()), threads, |b, block, thread| {
        let (tile, [warp, lane]) = (launch::digits(b, block, &grid), split(b, thread, WARP));
        let mut corner = member.at(&[]);
        member.place(b, &mut corner, &others, tile[0]);
        let is_crossed = |it: &&Operand| {
            it.moves_with(last)
                && last_index(&member.linear, it).and_then(Index::alone) == Some(crossed)
        };
        let inputs = sources(member, &wanted).into_iter().map(|it| it.1).filter(is_crossed);
        let boards = inputs.take(MAX_CROSSED).map(|input| {
            // With an odd number of words in a row, a column has an element in each bank.
            let element = input.value.r#type().element();
            let padding = (32 / i64::from(element.bits().unwrap_or(64).max(8))).max(1);
            (input, launch::shared(b, element, &[WARP, WARP + padding]))
        });
        let boards = boards.collect_vec();
        let sweep = |is_reading: bool, body: &Visit<'_>| {
            counts::each(b, [warp, WARP.into(), (threads / WARP).into()], |b, row| {
                let (offsets, mut at) =
                    (if is_reading { [lane, row] } else { [row, lane] }, corner.clone());
                let [x, y] = [0, 1].map(|side| {
                    at[loops[side]] = join(b, tile[1 + side], WARP, offsets[side]);
                    within(b, at[loops[side]], ends[side], WARP)
                });
                when(b, both(b, x, y), |b| body(b, &at, [offsets[1], offsets[0]]));
            });
        };
        sweep(true, &|b, at, spot| {
            boards
                .iter()
                .for_each(|&(it, board)| b.store(load(b, it, at), board, &values(b, spot)));
        });
        barrier(b);
        sweep(false, &|b, at, spot| {
            let made = evaluate(b, member, at, &wanted, |b, operand| {
                match boards.iter().find(|it| it.0 == operand) {
                    Some(&(_, board)) => b.load(board, &values(b, spot)),
                    None => load(b, operand, at),
                }
            });
            let mut held = Held::default();
            held.write(b, member, at, &made);
            held.store(b, None);
        });
    });
}
