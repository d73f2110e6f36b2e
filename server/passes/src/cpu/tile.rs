//! Turns an elementwise generic on buffers into loops over tiles. A tile is a run of elements in
//! row-major order, so all tiles are alike whether the rows are few and long or many and short.

use crate::{generic::Elementwise, gpu, math_library, overlap::has_distinct_places, space};
use itertools::Itertools;
use lowerdeck_api::Request;
use lowerdeck_mlir::{
    Access, Builder, Effect, Failure, Mapping, Op, Options, Pass, Value, attr, ty,
};
use std::collections::HashSet;

pub const PASS: Pass = Pass {
    name: "kernel-tile",
    summary: "Cut each elementwise op into tiles that can run side by side, and loop over them",
    options: &[("tile-size", "32768", "The elements that a thread takes at a time")],
    run,
};

/// Marks a loop whose turns do not depend on each other.
pub const INDEPENDENT: &str = "kernel.independent";

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let tile_size = options.number("tile-size", 1..=Request::MAX_TILE_SIZE, module)?;
    let generics = module.walk().into_iter().filter_map(Elementwise::of);
    let fits = |g: &Elementwise| {
        g.op.results().is_empty() && (1..=2).contains(&g.rank) && !gpu::is_on_device(g.op)
    };
    // Inner ones first, since tiling an op copies what it holds.
    for generic in generics.filter(fits).collect_vec().into_iter().rev().filter(is_independent) {
        tile(&generic, tile_size);
        generic.op.erase();
    }
    Ok(())
}

/// Whether it is proved that no element's turn can see another's, or be seen to come before it.
fn is_independent(generic: &Elementwise) -> bool {
    let (operands, outputs) = (generic.op.operands(), &generic.outputs);
    let is_own_memory = |&output: &Value| {
        has_distinct_places(output)
            && operands.iter().all(|&other| other == output || !other.may_alias(output))
    };
    let is_harmless = |effect: &Effect| {
        effect.op.name() == "cf.assert"
            || (effect.access == Access::Read && !outputs.iter().any(|&it| effect.may_touch(it)))
    };
    let mut effects = generic.op.body().ops().into_iter().map(math_library::effects);
    outputs.iter().all(is_own_memory)
        && effects.all(|effects| effects.is_some_and(|effects| effects.iter().all(is_harmless)))
}

fn tile(generic: &Elementwise, tile_size: u64) {
    let b = Builder::before(generic.op);
    let (one, tile_size) = (b.index(1), b.index(tile_size));
    let sizes = (0..generic.rank as u64).map(|axis| b.dim(generic.outputs[0], b.index(axis)));
    let sizes = sizes.collect_vec();
    let count = space::product(b, sizes.clone());

    let tiles = space::parallel(b, &[space::divide_up(b, count, tile_size)], |b, tile| {
        let begin = b.muli(tile[0], tile_size);
        let end = b.apply("arith.minui", &[b.addi(begin, tile_size), count]);
        let &[_, columns] = &sizes[..] else {
            return elements(b, generic, None, [begin, end, one]);
        };
        let first_row = b.apply("arith.divui", &[begin, columns]);
        b.each(first_row, space::divide_up(b, end, columns), |b, row| {
            let start = b.muli(row, columns);
            let first = b.subi(b.apply("arith.maxui", &[begin, start]), start);
            let last = b.apply("arith.minui", &[b.subi(end, start), columns]);
            elements(b, generic, Some(row), [first, last, one]);
        });
    });
    tiles.set_attribute(INDEPENDENT, attr("unit"));
}

/// The loop along one row. What is the same for the whole row comes before it.
fn elements(b: Builder, generic: &Elementwise, row: Option<Value>, range: [Value; 3]) {
    let block = generic.op.body();
    let (ops, yielded) = block.contents();
    let is_index = |op: &Op| op.name() == "linalg.index";
    let (indices, ops): (Vec<Op>, Vec<Op>) = ops.into_iter().partition(is_index);
    let along_row = generic.rank as i64 - 1;
    let (columns, rows): (Vec<Op>, Vec<Op>) =
        indices.into_iter().partition(|op| op.integer("dim") == Some(along_row));

    let varying = block.arguments().into_iter().chain(columns.iter().map(|op| op.result()));
    let mut varying: HashSet<Value> = varying.collect();
    let mut is_guarded = false;
    let (each, once): (Vec<Op>, Vec<Op>) = ops.into_iter().partition(|&op| {
        let mut used = op.walk().into_iter().flat_map(Op::operands);
        let only_reads = math_library::effects(op)
            .is_some_and(|effects| effects.iter().all(|effect| effect.access == Access::Read));
        // A check stays ahead of the division or the load that it may guard.
        is_guarded |= !only_reads;
        let can_move = is_index_arithmetic(op) && (!is_guarded || op.is_pure());
        let stays = !can_move || used.any(|value| varying.contains(&value));
        varying.extend(op.results().into_iter().filter(|_| stays));
        stays
    });

    let mut mapping = Mapping::default();
    rows.iter().zip(row.iter().cycle()).for_each(|(op, &row)| mapping.insert(op.result(), row));
    for op in once {
        b.copy(op, &mut mapping);
    }
    let turns = b.repeat(range, &[], |b, column, _| {
        let at = row.into_iter().chain([column]).collect_vec();
        columns.iter().for_each(|op| mapping.insert(op.result(), column));
        for (argument, buffer) in block.arguments().into_iter().zip(generic.op.operands()) {
            if !argument.users().is_empty() {
                mapping.insert(argument, b.load(buffer, &at));
            }
        }
        for op in each {
            b.copy(op, &mut mapping);
        }
        for (&value, &buffer) in yielded.iter().zip(&generic.outputs) {
            b.store(mapping.get(value), buffer, &at);
        }
        Vec::new()
    });
    turns.set_attribute(INDEPENDENT, attr("unit"));
}

/// The vectorizer can follow an index only if what is the same in each turn is outside its loop.
fn is_index_arithmetic(op: Op) -> bool {
    op.results().iter().all(|result| result.r#type() == ty("index"))
}
