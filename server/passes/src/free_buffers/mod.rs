//! Frees each buffer after its last use. Upstream's deallocation refuses a module with a `dealloc`
//! of its own, an op of unknown effects or a loop of branches, and copies a returned argument.
//!
//! A buffer belongs to the value that first stands for it in a block: an op's result, or the
//! block's argument. That block frees it, unless its terminator hands it on. Where the value may
//! also be a buffer from elsewhere, their addresses tell the two apart as the program runs.

mod flow;

use flow::{Flow, Pedigree, buffers};
use itertools::Itertools;
use lowerdeck_mlir::{Block, Builder, Failure, Mapping, Op, Options, Pass, Value};
use std::collections::{HashMap, HashSet};

pub const PASS: Pass = Pass {
    name: "free-buffers",
    summary: "Free each buffer after its last use, also one that a loop or a call hands on",
    options: &[],
    run,
};

/// A `memref.dealloc` to be.
struct Release {
    buffer: Value,
    pedigree: Pedigree,
    /// Values beside it that come first, and own the buffer if they are the same.
    elders: Vec<Value>,
    /// The op before which it goes, for each block where the buffer's life may end, and the values
    /// that this block hands on. `None` if that cannot be told.
    places: Option<Vec<(Op, Vec<Value>)>>,
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let (flow, mut releases) = (Flow::of(module), Vec::new());
    for owner in module.walk() {
        for block in owner.blocks().into_iter().filter(|block| block.terminator().is_some()) {
            let results = block.ops().into_iter().map(Op::results);
            for siblings in [block.arguments()].into_iter().chain(results) {
                releases.extend(plan(&flow, &buffers(siblings), block, owner));
            }
        }
    }
    // Whoever is handed such a buffer would take it for its own.
    let unclear = releases.iter().filter(|release| release.places.is_none());
    let unclear: HashSet<_> = unclear.flat_map(|it| &it.pedigree.made).copied().collect();
    for release in &releases {
        let Pedigree { made, is_sure, .. } = &release.pedigree;
        if *is_sure && made.iter().all(|made| !unclear.contains(made)) {
            release.emit();
        }
    }
    Ok(())
}

/// `siblings` are a block's arguments or an op's results, of which several may be one buffer.
fn plan(flow: &Flow, siblings: &[Value], block: Block, owner: Op) -> Vec<Release> {
    let pedigrees = siblings.iter().map(|&buffer| flow.pedigree(buffer)).collect_vec();
    let made = pedigrees.iter().map(|pedigree| pedigree.made.clone()).collect_vec();
    let release = |(at, pedigree): (usize, Pedigree)| {
        let shares = |&other: &usize| made[other].iter().any(|it| made[at].contains(it));
        let [elders, kin] = [0..at, at..siblings.len()]
            .map(|others| others.filter(shares).map(|other| siblings[other]).collect_vec());
        let places = places(siblings[at], &flow.family(kin, owner), block, owner);
        Release { buffer: siblings[at], pedigree, elders, places }
    };
    pedigrees.into_iter().enumerate().filter(|(_, it)| !it.made.is_empty()).map(release).collect()
}

fn places(
    buffer: Value,
    family: &[Value],
    home: Block,
    owner: Op,
) -> Option<Vec<(Op, Vec<Value>)>> {
    let mut last_uses = HashMap::<Block, Op>::new();
    for user in family.iter().flat_map(|value| value.users()) {
        let holder =
            [user].into_iter().chain(user.ancestors()).find(|it| it.parent() == Some(owner))?;
        (holder == user || !holder.is_terminator()).then_some(())?;
        let last = last_uses.entry(holder.block()).or_insert(holder);
        *last = if last.is_before(holder) { holder } else { *last };
    }
    let branches = Branches::of(owner);
    let live = branches.on_the_way(home, last_uses.keys().copied().collect());

    let mut places = Vec::new();
    for block in [home].into_iter().chain(live.iter().copied()) {
        let end = block.terminator()?;
        let handed = end.operands().into_iter().filter(|it| family.contains(it)).collect_vec();
        let receivers = handed.iter().flat_map(|&value| end.passes_on(value)).collect_vec();
        let received = |by: &Block| {
            by.arguments().into_iter().filter(|it| receivers.contains(it)).collect_vec()
        };
        let (onward, away): (Vec<_>, Vec<_>) =
            end.successors().into_iter().partition(|it| live.contains(it));
        if onward.iter().any(|block| !received(block).is_empty()) {
            return None;
        }
        if !onward.is_empty() {
            let away = away.iter().filter(|&&it| branches.sources(it).len() == 1);
            places.extend(away.map(|block| (block.ops()[0], received(block))));
        } else if handed.iter().all(|value| value.viewed() != buffer) {
            let place = match last_uses.get(&block).copied().or(buffer.producer()) {
                Some(last) => last.next().unwrap_or(last),
                None => block.ops()[0],
            };
            places.push((place, handed));
        }
    }
    Some(places)
}

/// The branches between an op's blocks.
struct Branches {
    blocks: Vec<Block>,
    sources: HashMap<Block, Vec<Block>>,
}

impl Branches {
    fn of(owner: Op) -> Self {
        let blocks = owner.blocks();
        let ends = blocks.iter().filter_map(|block| block.terminator());
        let edges =
            ends.flat_map(|end| end.successors().into_iter().map(move |to| (to, end.block())));
        Self { sources: edges.into_group_map(), blocks }
    }

    fn sources(&self, block: Block) -> &[Block] {
        self.sources.get(&block).map_or(&[], Vec::as_slice)
    }

    /// The blocks after `home` up to any of `goals`, in the order of the text.
    fn on_the_way(&self, home: Block, mut goals: Vec<Block>) -> Vec<Block> {
        let mut found = HashSet::new();
        while let Some(block) = goals.pop() {
            if block != home && found.insert(block) {
                goals.extend(self.sources(block));
            }
        }
        self.blocks.iter().copied().filter(|block| found.contains(block)).collect()
    }
}

impl Release {
    fn emit(&self) {
        let Pedigree { made, lent, globals, .. } = &self.pedigree;
        for (place, handed) in self.places.iter().flatten() {
            let b =
                Builder::before(*place).located(made[0].producer().unwrap_or(*place).location());
            let globals = globals.iter().map(|&op| b.copy(op, &mut Mapping::default()).result());
            let others = lent.iter().chain(&self.elders).chain(handed).copied().chain(globals);
            let others = others.unique().collect_vec();
            let free = |b: Builder| b.dealloc(self.buffer);
            let address = (!others.is_empty()).then(|| b.address(self.buffer));
            let differs = |other| Some(b.compare("ne", address?, b.address(other)));
            match others.into_iter().filter_map(differs).reduce(|x, y| b.and(x, y)) {
                Some(is_ours) => b.when(is_ours, free),
                None => free(b),
            }
        }
    }
}
