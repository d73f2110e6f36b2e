//! Upstream's way to take a pack apart needs static tiles. This one takes any.

use itertools::Itertools;
use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, TypeExt, Value};

pub const PASS: Pass = Pass {
    name: "lower-packs",
    summary: "Turn linalg.pack and linalg.unpack into a linalg.generic that fetches each element",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for op in module.walk() {
        let fetch = match op.name() {
            "linalg.pack" => fetch_packed,
            "linalg.unpack" => fetch_unpacked,
            _ => continue,
        };
        let (b, destination) = (Builder::before(op), op.operand(1));
        let layout = Layout::of(op, b);
        let generic = b.elementwise(&[], &[destination], |b, _| {
            let at = (0..rank(destination)).map(|axis| b.loop_index(axis)).collect_vec();
            vec![fetch(b, op, &layout, &at)]
        });
        op.replace(&generic.results());
    }
    Ok(())
}

fn rank(tensor: Value) -> usize {
    tensor.r#type().shape().map_or(0, |shape| shape.len())
}

struct Layout {
    /// For each outer axis of the packed tensor, the axis of the plain one.
    outer: Vec<usize>,
    /// For each inner axis, the axis of the plain tensor and the size of a tile along it.
    inner: Vec<(usize, Value)>,
}

impl Layout {
    fn of(op: Op, b: Builder) -> Self {
        let axes =
            |name| op.integers(name).into_iter().flatten().map(|it| it as usize).collect_vec();
        let sizes = op.integers("static_inner_tiles");
        let dynamic = sizes.iter().filter(|size| size.is_none()).count();
        let mut given = op.operands().into_iter().tail(dynamic);
        let sizes = sizes
            .iter()
            .flat_map(|size| size.map(|it| b.index(it as u64)).or_else(|| given.next()));
        let mut outer = axes("outer_dims_perm");
        if outer.is_empty() {
            outer.extend(0..rank(op.operand(0)).min(rank(op.operand(1))));
        }
        Self { outer, inner: axes("inner_dims_pos").into_iter().zip(sizes).collect() }
    }
}

fn fetch_packed(b: Builder, op: Op, layout: &Layout, at: &[Value]) -> Value {
    let (source, (tiles, within)) = (op.operand(0), at.split_at(layout.outer.len()));
    let mut plain = tiles.to_vec();
    layout.outer.iter().zip(tiles).for_each(|(&axis, &index)| plain[axis] = index);
    let mut inside = b.boolean(true);
    for (&(axis, size), &offset) in layout.inner.iter().zip(within) {
        plain[axis] = b.addi(b.muli(plain[axis], size), offset);
        inside = b.and(inside, b.compare("ult", plain[axis], b.dim(source, b.index(axis as u64))));
    }
    let [padding] = op.operand_segments()[2][..] else { return b.load(source, &plain) };
    b.branch(inside, |b, inside| vec![if inside { b.load(source, &plain) } else { padding }])[0]
}

fn fetch_unpacked(b: Builder, op: Op, layout: &Layout, at: &[Value]) -> Value {
    let (mut tiles, mut within) = (at.to_vec(), Vec::new());
    for &(axis, size) in &layout.inner {
        tiles[axis] = b.apply("arith.divui", &[at[axis], size]);
        within.push(b.apply("arith.remui", &[at[axis], size]));
    }
    b.load(op.operand(0), &layout.outer.iter().map(|&axis| tiles[axis]).chain(within).collect_vec())
}
