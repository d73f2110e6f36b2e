//! How large a group's tiles are. A tile is what a thread takes at a time.

use super::{groups::Group, machine::Machine};
use crate::folds::Role;
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Loop, TypeExt};

/// A contraction does this many turns in the time that another op takes for one.
const QUICKER: i64 = 8;
/// With this many rows in each tile, packing costs little, and more tiles share the work better.
const AMPLE_ROWS: i64 = 512;
/// What a tile of a contraction's group may write, in bytes, and still find it in the second cache.
const ROOM: i64 = 1 << 20;
/// A tile's rows are whole lines of a cache, and whole vectors.
const LINE: i64 = 64;

/// How a group would like to be cut, along each of its loops.
struct Wish {
    tiles: i64,
    roles: Vec<Role>,
    /// Each size is a multiple of this.
    least: Vec<i64>,
}

/// For each loop that the group may be tiled along.
pub fn sizes(group: &Group, machine: Machine) -> Vec<i64> {
    let wish = for_contraction(group, machine).unwrap_or_else(|| for_memory(group, machine.grain));
    let whole = (0..group.rank).map(|at| group.size(at)).collect_vec();
    let (mut parts, mut tiles) = (vec![1; group.rank], whole.clone());
    loop {
        let counts = izip!(&whole, &tiles).map(|(size, tile)| (size + tile - 1) / tile);
        let is_enough = counts.fold(1, i64::saturating_mul) >= wish.tiles;
        let Some(at) = next_cut(&tiles, &wish).filter(|_| !is_enough) else { return tiles };
        parts[at] *= 2;
        let (tile, least) = ((whole[at] + parts[at] - 1) / parts[at], wish.least[at]);
        tiles[at] = (tile + least - 1) / least * least;
    }
}

/// Each tile packs its factors anew, so there are as few as keep the threads busy.
fn for_contraction(group: &Group, Machine { registers, threads, grain }: Machine) -> Option<Wish> {
    let found = group.members.iter().filter_map(|it| Some((it, it.contraction.as_ref()?)));
    let (member, contraction) = found.max_by_key(|(it, _)| it.linear.space.work())?;
    let roles = member.loops[..group.rank].iter().map(|&at| contraction.roles[at]).collect_vec();
    let [_, (_, vectors), ..] = registers.for_contraction(&member.linear, contraction);
    let mut least = vec![1; group.rank];
    if let Some(last) = last_axis(group) {
        least[last] = vectors * registers.sums(contraction);
    }
    // A fill and the op that starts from it write one buffer.
    let spaces = group.members.iter().filter(|it| it.linear.filling().is_none());
    let written = spaces.map(|it| &it.linear.space).flat_map(|space| {
        let count = space.turns(space.loops_of(Loop::Parallel));
        let bits = space.outputs.iter().map(|it| it.value.r#type().bits().unwrap_or(64));
        bits.map(move |bits| count.saturating_mul(bits.div_ceil(8).into()))
    });
    let space = &member.linear.space;
    let rows = space.turns([Role::Batch, Role::Rows].map(|it| contraction.loops(it)).concat());
    let busy =
        (rows / AMPLE_ROWS).clamp(2 * threads, 4 * threads).min(space.work() / QUICKER / grain);
    let tiles =
        (written.fold(0, i64::saturating_add) / ROOM).max(if threads > 1 { busy } else { 1 });
    Some(Wish { tiles, roles, least })
}

fn for_memory(group: &Group, grain: i64) -> Wish {
    let work = group.members.iter().map(|it| it.linear.space.work()).max().unwrap_or(0);
    let (mut roles, mut least) = (vec![Role::Batch; group.rank], vec![1; group.rank]);
    if let Some(last) = last_axis(group).filter(|_| is_along_outputs(group)) {
        least[last] = LINE;
    }
    if let Some((crossed, last)) = crossed_loop(group).zip(last_axis(group)) {
        (roles[crossed], roles[last]) = (Role::Rows, Role::Columns);
        (least[crossed], least[last]) = (LINE, LINE);
    }
    Wish { tiles: work / grain, roles, least }
}

fn last_axis(group: &Group) -> Option<usize> {
    group.rank.checked_sub(1).filter(|_| group.rank == group.root().loops.len())
}

/// Batches first, since their tiles have nothing in common. Then the longer side.
fn next_cut(tiles: &[i64], Wish { roles, least, .. }: &Wish) -> Option<usize> {
    let those = |role| roles.iter().positions(move |&it| it == role);
    let first = |role| those(role).find(|&at| tiles[at] > least[at]);
    let extent = |role| those(role).map(|at| tiles[at]).fold(1, i64::saturating_mul);
    // Tiles side by side pack different columns, and tiles above each other the same ones.
    let sides = match extent(Role::Columns) >= extent(Role::Rows) / 2 {
        true => [Role::Columns, Role::Rows],
        false => [Role::Rows, Role::Columns],
    };
    [Role::Batch].into_iter().chain(sides).find_map(first)
}

/// Whether the root's vectors will lie along the last axis of its output.
fn is_along_outputs(group: &Group) -> bool {
    let (root, last) = (group.root(), group.root().loops[group.rank - 1]);
    let mut ends = root.linear.space.inputs.iter().filter_map(|it| it.indices.last());
    !root.linear.reduces() || ends.any(|index| index.steps[last] != 0)
}

/// In a transposition, the loop along which an input runs, where the output runs along another.
fn crossed_loop(group: &Group) -> Option<usize> {
    let root = group.root();
    let (&last, others) = root.loops[..group.rank].split_last()?;
    let inputs = root.linear.space.inputs.iter().filter(|it| it.moves_with(last));
    let mut ends = inputs.filter_map(|it| it.indices.last()?.alone());
    ends.find_map(|end| others.iter().position(|&it| it == end))
}
