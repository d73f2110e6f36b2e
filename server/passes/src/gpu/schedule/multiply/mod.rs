//! A contraction's kernel. A block keeps two tiles of each factor in shared memory, and fetches the
//! next while it multiplies the last. The ops that follow are done as each sum is stored.

mod cores;
mod factor;
mod fused;
mod tile;

use super::{
    element::{Held, resize, wide},
    group::Group,
    plan::{self, LONG},
};
use crate::{
    counts::{self, Count, Counting},
    folds::{Contraction, Role},
    gpu::launch::{self, MAX_SHARED_BYTES, MAX_THREADS, WARP, barrier, both, when, within},
    schedule::script,
    sharing::Sharing,
};
use cores::Cores;
use factor::{Factor, Loader};
use fused::Fused;
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Failure, TypeExt, TypeLike, Value, integer_type};
use tile::{Engine, Tile};

/// A long sum starts from zero again after so many terms.
const BLOCK: i64 = 1024;

/// `capability` is 80 for `sm_80`.
pub fn emit(
    b: Builder,
    group: &Group,
    contraction: &Contraction,
    sizes: [i64; 5],
    capability: u64,
    sharing: &Sharing,
) -> Result<(), Failure> {
    let (lead, depth) = (group.lead(), contraction.loops(Role::Depth));
    let loops = |role| {
        lead.points.iter().copied().filter(|&at| contraction.roles[at] == role).collect_vec()
    };
    let least = |halves: &[Value; 2]| if halves[0].r#type().is_f16() { 75 } else { 80 };
    let halves = plan::halves(contraction).filter(|it| capability >= least(it));
    let factors = [(0, Role::Rows), (1, Role::Columns)].map(|(at, role)| Factor {
        member: lead,
        value: halves.unwrap_or(contraction.factors)[at],
        side: loops(role),
        depth: depth.clone(),
    });
    let [rows, columns, terms, own @ ..] = sizes;
    let mut tile = Tile {
        sides: [rows, columns].map(|it| it.max(WARP)),
        depth: terms,
        own: own.map(|it| it.max(4)),
        is_along_depth: factors.each_ref().map(Factor::is_along_depth),
        runs: factors.each_ref().map(|it| halves.map_or(1, |_| it.run(group, sharing))),
    };
    let least = if halves.is_some() { cores::SQUARE } else { fused::LEAST_DEPTH };
    // Each thread has a run of each factor to fetch.
    let needed = [0, 1].map(|at| tile.threads() * tile.runs[at] / tile.sides[at]);
    tile.depth = needed.into_iter().fold(terms.max(least), i64::max);
    let engine: &dyn Engine = match (halves, wide(contraction.fold.term.r#type())) {
        (Some([it, _]), _) => {
            &Cores { tile, element: it.r#type(), terms: if capability < 80 { 8 } else { 16 } }
        }
        (None, of) if of.is_float() => &Fused { tile, fold: contraction.fold, element: of },
        (None, of) => {
            let element = integer_type(of.bits().unwrap_or(64).next_power_of_two().max(32));
            &Fused { tile, fold: contraction.fold, element }
        }
    };
    check(&tile, engine, halves.is_some()).map_err(|cause| Failure::at(lead.linear.op, cause))?;

    let ends = factors.each_ref().map(|it| lead.turns(b, &it.side));
    let tiles = [0, 1].map(|at| b.quotient_up(ends[at], tile.sides[at].into()));
    let grid = [lead.turns(b, &loops(Role::Batch)), tiles[0], tiles[1]];
    let name = script::name(lead.linear.op);
    launch::launch(b, &name, b.product(grid), tile.threads(), |b, block, thread| {
        let (place, mut at) = (launch::digits(b, block, &grid), lead.at(&[]));
        lead.place(b, &mut at, &loops(Role::Batch), place[0]);
        let firsts = [0, 1].map(|it| b.times(place[1 + it], tile.sides[it].into()));
        let loaders = [0, 1].map(|it| {
            Loader::new(b, (it, &factors[it]), (&tile, engine), [thread, firsts[it]], &at)
        });
        let sums = sum(b, (&tile, engine), &loaders, thread, lead.turns(b, &depth));
        for (offsets, sum) in engine.elements(b, thread, &sums) {
            let indices = [0, 1].map(|it| b.plus(firsts[it], offsets[it]));
            let [x, y] = [0, 1].map(|it| within(b, indices[it], ends[it], tile.sides[it]));
            when(b, both(b, x, y), |b| {
                let mut at = at.clone();
                izip!(&factors, indices)
                    .for_each(|(it, index)| lead.place(b, &mut at, &it.side, index));
                finish(b, group, &lead.points.iter().map(|&it| at[it]).collect_vec(), sum);
            });
        }
    });
    Ok(())
}

fn check(tile: &Tile, engine: &dyn Engine, has_cores: bool) -> Result<(), String> {
    let elements: i64 = [0, 1].map(|at| 2 * engine.shape(at).iter().product::<i64>()).iter().sum();
    let (bytes, threads) =
        (elements * i64::from(engine.element().bits().unwrap_or(64) / 8), tile.threads());
    let holds_a_warp = (0..2).all(|at| tile.sides[at] >= tile.own[at] * cores::LANES[at]);
    match () {
        () if !(WARP..=MAX_THREADS).contains(&threads) => Err(format!(
            "These sizes give a block {threads} threads, and it needs {WARP} to {MAX_THREADS}."
        )),
        () if bytes > MAX_SHARED_BYTES => Err(format!(
            "These sizes take {bytes} bytes of shared memory, and a block has {MAX_SHARED_BYTES}."
        )),
        () if has_cores && !holds_a_warp => Err("A warp on the tensor cores takes 8 times a \
            thread's rows and 4 times its columns, and the tile is smaller than that."
            .into()),
        () => Ok(()),
    }
}

fn sum(
    b: Builder,
    (tile, engine): (&Tile, &dyn Engine),
    loaders: &[Loader<'_>; 2],
    thread: Count,
    terms: Count,
) -> Vec<Value> {
    let (zeros, depth) = (engine.zeros(b), Count::from(tile.depth));
    loaders.iter().for_each(|it| it.put(b, b.index(0), &it.fetch(b, 0.into())));
    barrier(b);
    let stage_of = |b: Builder, first| b.remainder(b.quotient(first, depth), 2.into()).value(b);
    let mut step = |b: Builder, first: Count, sums: &[Value]| {
        let (next, boards) = (b.plus(first, depth), loaders.each_ref().map(|it| it.board));
        let fetched = loaders.each_ref().map(|it| it.fetch(b, next));
        let sums = engine.multiply(b, thread, boards, stage_of(b, first), sums);
        izip!(loaders, &fetched).for_each(|(it, fetched)| it.put(b, stage_of(b, next), fetched));
        barrier(b);
        sums
    };
    if terms.known().is_some_and(|it| it <= LONG) || !engine.element().is_float() {
        return counts::carry(b, [0.into(), terms, depth], &zeros, &mut step);
    }
    counts::carry(b, [0.into(), terms, BLOCK.into()], &zeros, &mut |b, first, totals| {
        let end = b.least(b.plus(first, BLOCK.into()), terms);
        let sums = counts::carry(b, [first, end, depth], &zeros, &mut step);
        izip!(totals, sums).map(|(&total, sum)| b.add(total, sum)).collect()
    })
}

/// Runs the whole group at one point, whose sum is known.
fn finish(b: Builder, group: &Group, point: &[Count], sum: Value) {
    let mut held = Held::default();
    for member in &group.members {
        match &member.folds {
            Some(folds) => {
                let sum = resize(b, sum, wide(folds[0].term.r#type()));
                held.finish(b, member, &member.at(point), &[sum]);
            }
            None => held.map(b, member, &member.at(point)),
        }
    }
    held.store(b, Some(group));
}
