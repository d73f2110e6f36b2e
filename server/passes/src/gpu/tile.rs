//! Cuts a parallel loop into a loop over blocks and a loop over each block's threads.
//!
//! Neighbouring threads take neighbouring runs of elements, so that a warp's accesses coalesce. A
//! thread that has more to do than one run goes on to the next after all the block's threads.

use super::{
    placement,
    vectorize::{self, LANES},
};
use crate::{
    sharing::Sharing,
    space::{self, Axis},
};
use itertools::{Itertools, izip};
use lowerdeck_api::Request;
use lowerdeck_mlir::{Builder, Failure, Mapping, Op, Options, Pass, Value, i64_attr, string_attr};

pub const PASS: Pass = Pass {
    name: "gpu-tile",
    summary: "Cut each parallel loop into tiles for blocks, and each tile into runs for threads",
    options: &[
        ("threads", "256", "The threads in a block; `16x16` for the last two axes of a loop"),
        ("unroll", "auto", "The elements of a thread; `auto` is as many as one access can carry"),
    ],
    run,
};

/// Says what a loop counts: `blocks` or `threads`.
pub const LEVEL: &str = "kernel.counts";

/// CUDA's limits on a block: in all, and along z.
const MAX_THREADS: u64 = 1024;
const MAX_DEPTH: u64 = 64;

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let threads = read_threads(options.text("threads")).ok_or_else(|| {
        let message = format!(
            "On a GPU, `tile_size` is the threads in a block: up to {MAX_THREADS} in all, along at \
             most three axes, and up to {MAX_DEPTH} along the first of three. It is {}.",
            options.text("threads")
        );
        Failure::at(module, message)
    })?;
    let unroll = match options.text("unroll") {
        "auto" => None,
        _ => Some(options.number("unroll", 1..=Request::MAX_UNROLL, module)?),
    };
    let mut loops = placement::loops(module);
    loops.retain(|op| op.results().is_empty());
    loops.iter().for_each(|&parallel| placement::hoist_globals(parallel, |_| true));
    let sharing = Sharing::of(module);
    let lanes = |&op: &Op| space::counts_up(op).then(|| vectorize::most_lanes(op, &sharing))?;
    for (&parallel, most_lanes) in izip!(&loops, loops.iter().map(lanes).collect_vec()) {
        tile(parallel, &threads, unroll, most_lanes);
        parallel.erase();
    }
    Ok(())
}

fn read_threads(text: &str) -> Option<Vec<u64>> {
    let sizes: Vec<u64> = text.split('x').map(|size| size.parse().ok()).collect::<Option<_>>()?;
    let fits = (1..=MAX_THREADS).contains(&lowerdeck_api::element_count(&sizes)?)
        && (sizes.len() < 3 || (sizes.len() == 3 && sizes[0] <= MAX_DEPTH));
    fits.then_some(sizes)
}

/// The axes of a loop that one axis of a block covers, as if they were one.
struct Side<'a> {
    axes: &'a [Axis],
    turns: Value,
    threads: Value,
    /// How many turns a block takes.
    tile: Value,
}

/// The last sizes go with the last axes. What either list has over is folded into its first.
fn sides<'a>(b: Builder, axes: &'a [Axis], threads: &[u64], unroll: u64) -> Vec<Side<'a>> {
    fn groups<T>(list: &[T], count: usize) -> impl Iterator<Item = &[T]> {
        let (first, rest) = list.split_at(list.len() - count + 1);
        [first].into_iter().chain(rest.chunks(1))
    }
    let count = axes.len().min(threads.len());
    let side = |(axes, threads, number): (&'a [Axis], &[u64], usize)| {
        let threads = threads.iter().product();
        let tile = b.index(if number == count { threads * unroll } else { threads });
        let turns = space::product(b, axes.iter().map(|axis| axis.turns));
        Side { axes, turns, threads: b.index(threads), tile }
    };
    izip!(groups(axes, count), groups(threads, count), 1..).map(side).collect()
}

fn tile(parallel: Op, threads: &[u64], unroll: Option<u64>, most_lanes: Option<u64>) {
    // Upstream's conversion would make a launch of any loop with this attribute.
    parallel.find_all("scf.parallel").iter().for_each(|inner| inner.remove_attribute("mapping"));
    let unroll = unroll.or(most_lanes).unwrap_or(1);
    let lanes = most_lanes.map(|most| most.min(1 << unroll.trailing_zeros()));
    let runs = unroll / lanes.unwrap_or(1);

    let b = Builder::before(parallel);
    let axes = space::axes(b, parallel);
    let sides = sides(b, &axes, threads, unroll);
    // A grid cannot be empty.
    let at_least_one = |count| b.apply("arith.maxui", &[count, b.index(1)]);
    let blocks = sides.iter().map(|side| at_least_one(space::divide_up(b, side.turns, side.tile)));
    let blocks = blocks.collect_vec();
    let threads = sides.iter().map(|side| side.threads).collect_vec();

    // The grid has one axis, since its others hold only 65,535 blocks.
    let grid = space::parallel(b, &[space::product(b, blocks.clone())], |b, block| {
        let block = space::parallel(b, &threads, |b, thread| {
            let work = |b: Builder, run: Option<Value>| {
                let mut thread = thread.to_vec();
                let last = thread.last_mut().expect("a block has an axis");
                *last =
                    run.map_or(*last, |run| b.addi(b.muli(run, threads[sides.len() - 1]), *last));
                *last = lanes.map_or(*last, |lanes| b.muli(*last, b.index(lanes)));
                let turns = izip!(&sides, space::digits(b, block[0], &blocks), thread)
                    .map(|(side, block, thread)| b.addi(b.muli(block, side.tile), thread));
                elements(b, parallel, &sides, &turns.collect_vec(), lanes);
                Vec::new()
            };
            match runs {
                1 => _ = work(b, None),
                _ => {
                    let range = [b.index(0), b.index(runs), b.index(1)];
                    vectorize::unroll_fully(b.repeat(range, &[], |b, run, _| work(b, Some(run))));
                }
            }
        });
        block.set_attribute(LEVEL, string_attr("threads"));
    });
    grid.set_attribute(LEVEL, string_attr("blocks"));
}

/// The loop's body for one run, which begins at `turns`, as far as it is inside the loop's bounds.
fn elements(b: Builder, parallel: Op, sides: &[Side], turns: &[Value], lanes: Option<u64>) {
    let body = |b: Builder, turns: &[Value]| {
        let indices = izip!(sides, turns).flat_map(|(side, &at)| space::indices(b, side.axes, at));
        b.inline(parallel.body(), &indices.collect_vec(), &mut Mapping::default())
    };
    if let Some(lanes) = lanes {
        let end = b.apply("arith.minui", &[b.addi(turns[0], b.index(lanes)), sides[0].turns]);
        let run = b.repeat([turns[0], end, b.index(1)], &[], |b, turn, _| body(b, &[turn]));
        return run.set_attribute(LANES, i64_attr(lanes as i64));
    }
    let inside = izip!(sides, turns).map(|(side, &turn)| b.compare("ult", turn, side.turns));
    let inside = inside.reduce(|x, y| b.and(x, y)).expect("a block has an axis");
    b.when(inside, |b| _ = body(b, turns));
}
