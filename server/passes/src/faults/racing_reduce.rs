//! In upstream's `gpu.all_reduce`, each lane that joins the warps' totals stores its own result in one
//! place. Unless the warps number a power of two, those results differ.

use super::fault::{Fault, rewrite};
use crate::{
    counts::{Count, Counting},
    gpu::launch::{self, MAX_THREADS, WARP, barrier},
};
use lowerdeck_mlir::{Builder, Mapping, Op, Pass, Value, attr, ty};

pub const FAULT: Fault = Fault {
    mark: "<racing-reduce>",
    spoils,
    culprits: "convert-gpu-to-nvvm",
    way: "avoid-racing-reduce",
    pass: Some(Pass {
        name: "avoid-racing-reduce",
        summary: "Reduce over a block by halves in shared memory, with a barrier after each",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    let is_sound = || {
        let sizes = op.ancestors().find_map(|it| {
            it.attribute("known_block_size").map(|_| it.integers("known_block_size"))
        })?;
        let threads = sizes.into_iter().product::<Option<i64>>()?;
        Some((threads as u64).div_ceil(WARP as u64).is_power_of_two())
    };
    op.name() == "gpu.all_reduce"
        && op.ancestors().any(|it| it.name() == "gpu.func")
        && op.blocks().len() <= 1
        && is_sound() != Some(true)
}

fn combine(b: Builder, op: Op, [x, y]: [Value; 2]) -> Value {
    let Some(kind) = op.attribute("op").map(|it| it.to_string()) else {
        return b.inline(op.body(), &[x, y], &mut Mapping::default())[0];
    };
    let kind = kind.trim_end_matches('>').rsplit(' ').next().unwrap_or_default();
    let ending = match kind {
        "add" | "mul" if lowerdeck_mlir::TypeLike::is_float(&x.r#type()) => "f",
        "add" | "mul" | "and" | "or" | "xor" => "i",
        _ => "",
    };
    b.apply(&format!("arith.{kind}{ending}"), &[x, y])
}

fn avoid(op: Op) {
    let (b, value) = (Builder::before(op), op.operand(0));
    let [ids, sizes] = ["gpu.thread_id", "gpu.block_dim"].map(|name| {
        let along = |axis| {
            b.op(name, &[], &[ty("index")]).attr("dimension", attr(&format!("#gpu<dim {axis}>")))
        };
        ["z", "y", "x"].map(|axis| Count::of(along(axis).value(), 1))
    });
    let own =
        (1..3).fold(ids[0], |number, at| b.plus(b.times(number, sizes[at]), ids[at])).value(b);
    let (board, count) =
        (launch::shared(b, value.r#type(), &[MAX_THREADS]), b.product(sizes).value(b));
    b.store(value, board, &[own]);
    barrier(b);
    b.each(b.index(0), b.index(MAX_THREADS.ilog2().into()), |b, round| {
        let half = b.apply("arith.shrui", &[b.index(MAX_THREADS as u64 / 2), round]);
        let other = b.addi(own, half);
        b.when(b.and(b.compare("ult", own, half), b.compare("ult", other, count)), |b| {
            b.store(combine(b, op, [own, other].map(|at| b.load(board, &[at]))), board, &[own]);
        });
        barrier(b);
    });
    let total = b.load(board, &[b.index(0)]);
    barrier(b);
    op.replace(&[total]);
}
