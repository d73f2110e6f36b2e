//! Which kind of kernel an op gets, and the sizes that suit it.

use crate::{
    folds::{Contraction, Fold, Role},
    gpu::launch::{MAX_THREADS, WARP},
    linear::{Index, Linear, Operand},
    schedule::Size,
};
use itertools::Itertools;
use lowerdeck_mlir::{Failure, Loop, TypeExt, TypeLike, Value};

const fn size(attribute: &'static str, meaning: &'static str, most: i64) -> Size {
    Size { attribute, meaning, most }
}

const ROWS: Size = size("gpu.rows", "rows of a block's tile", 256);
const COLUMNS: Size = size("gpu.columns", "columns of a block's tile", 256);
const DEPTH: Size = size("gpu.depth", "terms that shared memory holds at a time", 64);
const THREAD_ROWS: Size = size("gpu.thread_rows", "rows of a thread's sums", 16);
const THREAD_COLUMNS: Size = size("gpu.thread_columns", "columns of a thread's sums", 16);
const SHARERS: Size = size("gpu.threads", "threads that share one output's terms", MAX_THREADS);
const PARTS: Size = size("gpu.parts", "blocks that share one output's terms", 1024);
const MOVERS: Size = size("gpu.threads", "threads that move a tile of 32 by 32", MAX_THREADS);

/// About as many threads as keep a large card's memory busy.
const BUSY: i64 = 1 << 16;
/// A thread keeps up to so many elements of a row in registers.
pub const SLOTS: i64 = 8;
/// With more terms, a thread keeps a second set of sums, and adds to it block by block.
pub const LONG: i64 = 8192;
/// A narrower side than this would leave most of a tile empty.
const LEAST_SIDE: i64 = 8;

pub enum Plan {
    Multiply(Contraction),
    /// `is_along` if neighbouring terms are neighbours in memory.
    Reduce {
        is_along: bool,
    },
    /// An input runs along one loop, and the output along another.
    Transpose {
        crossed: usize,
        last: usize,
    },
}

/// The loops along an output's axes, less those of one turn.
pub fn long_axes(linear: &Linear) -> Vec<usize> {
    let loops = linear.space.outputs[0].indices.iter().filter_map(Index::alone);
    loops.filter(|&at| linear.space.known_size(at) != Some(1)).collect()
}

/// The index along which an operand's elements are neighbours.
pub fn last_index<'a>(linear: &Linear, operand: &'a Operand) -> Option<&'a Index> {
    let is_long = |at| linear.space.known_size(at) != Some(1);
    operand.indices.iter().rfind(|it| it.steps.iter().positions(|&step| step != 0).any(is_long))
}

/// Of a reduction that threads can share.
pub fn folds(linear: &Linear) -> Option<Vec<Fold>> {
    let fits = |fold: &Fold| match fold.term.r#type() {
        of if of.is_float() => of.bits() >= Some(16),
        of => of.bits() <= Some(64),
    };
    Fold::all(linear).filter(|folds| folds.iter().all(fits))
}

/// The factors as 16-bit floats, if they are that or are widened from that to f32.
pub fn halves(contraction: &Contraction) -> Option<[Value; 2]> {
    let [x, y] = contraction.factors.map(|it| {
        let widening = it.producer().filter(|op| op.name() == "arith.extf" && it.r#type().is_f32());
        widening.map_or(it, |op| op.operand(0))
    });
    (x.r#type() == y.r#type() && (x.r#type().is_f16() || x.r#type().is_bf16())).then_some([x, y])
}

fn power(count: i64) -> i64 {
    (count.clamp(1, 1 << 40) as u64).next_power_of_two() as i64
}

impl Plan {
    pub fn of(linear: &Linear) -> Option<Self> {
        let space = &linear.space;
        if !linear.reduces() {
            let last = *long_axes(linear).last()?;
            let inputs = space.inputs.iter().filter(|it| it.moves_with(last));
            let mut ends = inputs.filter_map(|it| last_index(linear, it)?.alone());
            let is_wide = |at| space.guess(at) >= LEAST_SIDE;
            let crossed = ends.find(|&at| at != last && is_wide(at) && is_wide(last))?;
            return Some(Self::Transpose { crossed, last });
        }
        folds(linear)?;
        let suits = |it: &Contraction| {
            let [rows, columns, terms] =
                [Role::Rows, Role::Columns, Role::Depth].map(|role| space.turns(it.loops(role)));
            rows.min(columns) >= LEAST_SIDE
                && terms <= LONG.max(4 * space.turns(space.loops_of(Loop::Parallel)))
                && !it.fold.term.r#type().is_index()
        };
        Contraction::of(linear).filter(suits).map(Self::Multiply).or_else(|| {
            let turns =
                |it: &&Operand| space.turns((0..space.loops.len()).filter(|&at| it.moves_with(at)));
            let last = space.inputs.iter().max_by_key(turns).and_then(|it| last_index(linear, it));
            let moves = |at: usize| last.is_some_and(|it| it.steps[at] != 0) && space.guess(at) > 1;
            Some(Self::Reduce { is_along: !space.loops_of(Loop::Parallel).into_iter().any(moves) })
        })
    }

    pub fn usual_sizes(&self, linear: &Linear) -> Vec<(Size, i64)> {
        let space = &linear.space;
        let [outputs, terms] =
            [Loop::Parallel, Loop::Reduction].map(|it| space.turns(space.loops_of(it)));
        match *self {
            Self::Multiply(ref it) => {
                let [rows, columns] =
                    [Role::Rows, Role::Columns].map(|role| space.turns(it.loops(role)));
                let is_known =
                    it.loops(Role::Depth).iter().all(|&at| space.known_size(at).is_some());
                // Large tiles read less, but must be enough for all the multiprocessors.
                let is_large =
                    rows.min(columns) >= 128 && outputs >= 1 << 20 && is_known && terms <= LONG;
                let is_narrow = it.fold.term.r#type().bits() <= Some(32);
                let (side, depth, own) =
                    if is_large && is_narrow { (128, 8, 8) } else { (64, 16, 4) };
                let [rows, columns] = [rows, columns].map(|it| power(it).clamp(WARP, side));
                let depth = if halves(it).is_some() { 32 } else { depth };
                vec![
                    (ROWS, rows),
                    (COLUMNS, columns),
                    (DEPTH, depth),
                    (THREAD_ROWS, own),
                    (THREAD_COLUMNS, own),
                ]
            }
            Self::Reduce { is_along } => {
                let threads = match is_along {
                    true if terms > SLOTS * MAX_THREADS => 256,
                    true => power(terms).min(WARP).max(power(terms) / SLOTS),
                    false if outputs >= BUSY / 2 || terms < 64 => 1,
                    false => 8,
                };
                let (each, all) = (terms / threads, outputs.saturating_mul(threads));
                let parts =
                    if each < 128 { 1 } else { power((each / 16).min(BUSY / all)).min(PARTS.most) };
                vec![(SHARERS, threads), (PARTS, parts)]
            }
            Self::Transpose { .. } => vec![(MOVERS, 256)],
        }
    }

    /// As [`Self::usual_sizes`] lists them: each the op's own if it has one, as a power of two.
    pub fn sizes(&self, linear: &Linear) -> Result<Vec<i64>, Failure> {
        let sizes = self.usual_sizes(linear).into_iter();
        sizes.map(|(size, usual)| size.of(linear.op, usual).map(power)).collect()
    }
}
