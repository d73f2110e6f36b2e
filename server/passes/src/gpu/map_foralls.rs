//! Makes a kernel of each `scf.forall` that is mapped to a GPU's blocks or threads. Upstream does
//! this only from a script on buffers, and then lets every thread of a block repeat what the block
//! was to do once.

use super::{
    launch::{self, MAX_SHARED_BYTES, MAX_THREADS, WARP, digits},
    placement::{self, is_on_device},
    view::bytes_of,
};
use crate::{
    counts::{self, Count, Counting},
    linear::{Operand, Space},
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Access, AttributeExt, Block, Builder, Failure, Loop, Mapping, MemRef, Op, Options, Pass, Value,
    context, ty,
};

pub const PASS: Pass = Pass {
    name: "gpu-map-foralls",
    summary: "Give each mapped `scf.forall` to its blocks, warps or threads, with barriers between",
    options: &[],
    run,
};

/// For a loop over threads whose length is not known.
const USUAL_THREADS: i64 = 256;

#[derive(Clone)]
struct Mapped {
    op: Op,
    /// The threads that run one turn, unless a whole block does.
    width: Option<i64>,
    /// For each loop, its axis: 0 for x, or for `linear_dim_0`.
    axes: Vec<usize>,
    is_linear: bool,
}

impl Mapped {
    fn of(op: Op) -> Option<Self> {
        let mapping = op.attribute("mapping").filter(|_| op.name() == "scf.forall")?.as_array()?;
        let texts = mapping.iter().map(ToString::to_string).collect_vec();
        let parts =
            texts.iter().map(|it| it.strip_prefix("#gpu.")?.strip_suffix('>')?.split_once('<'));
        let (units, ids): (Vec<_>, Vec<_>) = parts.collect::<Option<_>>()?;
        let width = match units.into_iter().all_equal_value().ok()? {
            "block" => None,
            "warp" | "warpgroup" => Some(WARP),
            "thread" | "lane" => Some(1),
            _ => return None,
        };
        let axis =
            |id: &&str| "xyz".find(id).or_else(|| id.strip_prefix("linear_dim_")?.parse().ok());
        let axes = ids.iter().map(axis).collect::<Option<_>>()?;
        op.results().is_empty().then_some(Self { op, width, axes, is_linear: ids[0].len() > 1 })
    }

    /// For each loop: its start, its step and its turns.
    fn ranges(&self, b: Builder) -> Vec<[Count; 3]> {
        let mut given = self.op.operands().into_iter();
        let [from, to, by] = ["staticLowerBound", "staticUpperBound", "staticStep"].map(|name| {
            let count =
                |it: Option<i64>| it.map(Count::from).or_else(|| Some(Count::of(given.next()?, 1)));
            self.op.integers(name).into_iter().filter_map(count).collect_vec()
        });
        let turns = |from, to, by| b.quotient_up(b.most(b.minus(to, from), 0.into()), by);
        izip!(from, to, by).map(|(from, to, by)| [from, by, turns(from, to, by)]).collect()
    }

    /// The threads that it would like along x, y and z.
    fn wish(&self, width: i64) -> [i64; 3] {
        let mut sizes = [width, 1, 1];
        for (&axis, [.., turns]) in izip!(&self.axes, self.ranges(Builder::before(self.op))) {
            let Some(turns) = turns.known() else { return [USUAL_THREADS, 1, 1] };
            let size = &mut sizes[if self.is_linear { 0 } else { axis }];
            *size = size.saturating_mul(turns.max(1));
        }
        sizes
    }

    /// Its turns, where x varies fastest, by their number.
    fn turn(&self, b: Builder, ranges: &[[Count; 3]], number: Count) -> Vec<Count> {
        let order = (0..ranges.len()).sorted_by_key(|&at| self.axes[at]).rev().collect_vec();
        let digits = digits(b, number, &order.iter().map(|&at| ranges[at][2]).collect_vec());
        izip!(order, digits).sorted_by_key(|it| it.0).map(|it| it.1).collect()
    }

    fn inline(&self, b: Builder, ranges: &[[Count; 3]], turn: &[Count]) {
        let index =
            |(&[from, by, _], &at): (&[Count; 3], &Count)| b.plus(from, b.times(at, by)).value(b);
        b.inline(
            self.op.body(),
            &izip!(ranges, turn).map(index).collect_vec(),
            &mut Mapping::default(),
        );
    }
}

pub fn applies(op: Op) -> bool {
    Mapped::of(op).is_some() && !is_on_device(op)
}

/// The loops in an op, or the op itself, whose turns go to less than a block.
fn inner_loops(op: Op) -> impl Iterator<Item = (Mapped, i64)> {
    op.walk().into_iter().filter_map(Mapped::of).filter_map(|it| Some((it.clone(), it.width?)))
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    ["gpu", "nvvm", "linalg"].into_iter().for_each(|it| _ = context().get_or_load_dialect(it));
    let copies = module.find_all("memref.copy").into_iter();
    copies.filter(|op| op.ancestors().any(applies)).collect_vec().into_iter().for_each(spell_out);
    let is_outermost =
        |op: &Op| applies(*op) && !op.ancestors().any(applies) && placement::can_run(*op);
    let loops =
        module.find_all("scf.forall").into_iter().filter(is_outermost).filter_map(Mapped::of);
    loops.collect_vec().iter().try_for_each(make_kernel)
}

fn make_kernel(outer: &Mapped) -> Result<(), Failure> {
    let wishes = inner_loops(outer.op).map(|(it, width)| it.wish(width));
    let mut block = wishes.fold([1; 3], |all, it| [0, 1, 2].map(|at| all[at].max(it[at])));
    let threads = block.iter().fold(1, |all: i64, &it| all.saturating_mul(it));
    let has_warps = inner_loops(outer.op).any(|it| it.1 > 1);
    if threads > MAX_THREADS || block[2] > 64 || (has_warps && threads % WARP != 0) {
        block = [(threads.min(MAX_THREADS) + WARP - 1) / WARP * WARP, 1, 1];
    }
    let b = Builder::before(outer.op);
    let (ranges, mut grid) = (outer.ranges(b), [Count::from(1); 3]);
    for (&axis, range) in izip!(&outer.axes, &ranges).filter(|_| outer.width.is_none()) {
        let size = &mut grid[if outer.is_linear { 0 } else { axis }];
        *size = b.times(*size, range[2]);
    }
    let mut member = Count::from(0);
    let launch = launch::launch_grid(b, grid, block, |b, ids| {
        let id = |at: usize| Count::of(ids[at], 0);
        member = launch::join(b, launch::join(b, id(5), block[1], id(4)), block[0], id(3));
        match (outer.width, outer.is_linear) {
            (Some(_), _) => _ = b.copy(outer.op, &mut Mapping::default()),
            (None, true) => outer.inline(b, &ranges, &outer.turn(b, &ranges, id(0))),
            (None, false) => {
                outer.inline(b, &ranges, &outer.axes.iter().map(|&it| id(it)).collect_vec())
            }
        }
    });
    outer.op.erase();
    Team { member, size: block.iter().product(), is_block: true }.spread(launch.body())
}

/// A copy with strides would call the host's library.
fn spell_out(copy: Op) {
    let [inputs, outputs] = [0, 1].map(|at| vec![Operand::whole(copy.operand(at))]);
    let loops = vec![Loop::Parallel; inputs[0].indices.len()];
    Space { inputs, outputs, loops }.build(Builder::before(copy), |_, elements| vec![elements[0]]);
    copy.erase();
}

/// The threads that are to run some ops once between them: a block's, or a warp's.
#[derive(Clone, Copy)]
struct Team {
    member: Count,
    size: i64,
    is_block: bool,
}

impl Team {
    fn wait(self, b: Builder) {
        match self.is_block {
            true => launch::barrier(b),
            false => _ = b.op("nvvm.bar.warp.sync", &[b.number(-1, ty("i32"))], &[]).build(),
        }
    }

    fn spread(self, block: Block) -> Result<(), Failure> {
        // Whether some threads may not be done with memory yet, and whether they may have written it.
        let (mut is_busy, mut has_written) = (false, false);
        for op in block.contents().0.into_iter().filter(|_| self.size > 1) {
            let (b, effects) = (Builder::before(op), op.effects());
            let writes =
                effects.as_ref().is_none_or(|all| all.iter().any(|it| it.access == Access::Write));
            if op.results().into_iter().any(Value::is_allocation) {
                self.share(op)?;
                continue;
            }
            let is_gone = op.name() == "memref.dealloc";
            let holds_loops = inner_loops(op).next().is_some();
            if is_gone || (op.is_effect_free() && !holds_loops) {
                is_gone.then(|| op.erase());
                continue;
            }
            if has_written || (is_busy && writes) {
                self.wait(b);
            }
            (is_busy, has_written) = (true, writes);
            match Mapped::of(op).and_then(|it| Some((it.width.filter(|&it| it <= self.size)?, it)))
            {
                Some((width, mapped)) => self.deal(&mapped, width)?,
                None if holds_loops => {
                    for inner in op.blocks() {
                        self.spread(inner)?;
                        inner
                            .terminator()
                            .into_iter()
                            .for_each(|end| self.wait(Builder::before(end)));
                    }
                    (is_busy, has_written) = (false, false);
                }
                // An op of the GPU's own is written for all the threads.
                None if !writes
                    || op
                        .walk()
                        .iter()
                        .any(|it| matches!(it.dialect(), "gpu" | "nvgpu" | "nvvm")) => {}
                None if op.results().is_empty() => {
                    let is_first = b.compare_with("eq", self.member.value(b), 0);
                    b.when(is_first, |b| _ = b.copy(op, &mut Mapping::default()));
                    op.erase();
                }
                None => {
                    let message = "This writes memory and has a result, so it needs a loop over threads of its own.";
                    return Err(Failure::at(op, message));
                }
            }
        }
        Ok(())
    }

    /// If there are more turns than takers, each takes several.
    fn deal(self, mapped: &Mapped, width: i64) -> Result<(), Failure> {
        let b = Builder::before(mapped.op);
        let (ranges, [taker, lane]) = (mapped.ranges(b), launch::split(b, self.member, width));
        let (turns, takers) = (b.product(ranges.iter().map(|it| it[2])), self.size / width);
        let body = |b: Builder, number| mapped.inline(b, &ranges, &mapped.turn(b, &ranges, number));
        match turns.known().filter(|&it| it <= takers) {
            Some(turns) => b.when(b.compare_with("ult", taker.value(b), turns), |b| body(b, taker)),
            None => counts::each(b, [taker, turns, takers.into()], body),
        }
        let made = mapped.op.block().ops().into_iter().take_while(|&it| it != mapped.op).last();
        mapped.op.erase();
        let warp = Self { member: lane, size: width, is_block: false };
        made.map_or(Ok(()), |it| warp.spread(it.body()))
    }

    fn share(self, allocation: Op) -> Result<(), Failure> {
        let (b, of) = (Builder::before(allocation), allocation.result().r#type());
        let fits = |it: &MemRef| {
            let count = it.shape.iter().try_fold(1, |all: u64, size| all.checked_mul((*size)?));
            count
                .zip(bytes_of(it.element))
                .is_some_and(|(n, bytes)| n <= MAX_SHARED_BYTES as u64 / bytes)
        };
        let memref = MemRef::of(of).filter(|it| self.is_block && fits(it)).ok_or_else(|| {
            Failure::at(
                allocation,
                "What a block's threads share must have a fixed size of up to 48 KiB.",
            )
        })?;
        let shared = launch::shared_like(b, memref);
        let is_same = shared.r#type() == of;
        allocation.replace(&[if is_same {
            shared
        } else {
            b.convert("memref.memory_space_cast", shared, of)
        }]);
        Ok(())
    }
}
