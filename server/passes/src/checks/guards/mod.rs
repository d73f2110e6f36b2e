//! Puts a call before each op whose indices or sizes may be wrong, while the op is still there to
//! say what they mean.

mod indices;
mod site;
mod sizes;

pub use site::is_guard;

use super::ledger::Ledger;
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Op, Structured, Symbols, TypeExt, TypeLike, function_type, integer_type, ty,
};
use site::{GUARD, Guards};

/// These hold only the ops that they are for, so a guard goes before them.
const NARROW: [&str; 2] = ["vector.mask", "scf.forall.in_parallel"];

pub fn add(root: Op, ledger: &mut Ledger<'_>) {
    let mut modules = Vec::new();
    for op in root.walk().into_iter().skip(1) {
        let at = op.parent().filter(|parent| NARROW.contains(&parent.name())).unwrap_or(op);
        let Some(place) = ledger.place(op.location()) else { continue };
        let mut g = Guards { b: Builder::before(at), place, ledger, count: 0 };
        guard(&mut g, op);
        if g.count > 0 {
            modules.extend(op.ancestors().find(|it| it.name().ends_with(".module")));
        }
    }
    let index = ty("index");
    let of = function_type(&[integer_type(1), integer_type(64), index, index, index], &[]);
    modules.into_iter().unique().for_each(|module| Symbols::of(module).declare(GUARD, of));
}

fn guard(g: &mut Guards<'_, '_>, op: Op) {
    match op.name() {
        "tensor.extract" | "memref.load" | "memref.generic_atomic_rmw" => {
            indices::element(g, op, 0)
        }
        "tensor.insert" | "memref.store" | "memref.atomic_rmw" => indices::element(g, op, 1),
        "affine.load" | "affine.vector_load" => indices::affine_element(g, op, 0),
        "affine.store" | "affine.vector_store" => indices::affine_element(g, op, 1),
        "vector.load" => indices::vector(g, op, 0, op.result()),
        "vector.store" => indices::vector(g, op, 1, op.operand(0)),
        "vector.transfer_read" => indices::transfer(g, op, 0, op.result()),
        "vector.transfer_write" => indices::transfer(g, op, 1, op.operand(0)),
        "tensor.extract_slice" | "memref.subview" => indices::slice(g, op, 0),
        "tensor.insert_slice" | "tensor.parallel_insert_slice" => indices::slice(g, op, 1),
        "tensor.dim" | "memref.dim" => indices::axis(g, op),
        "tensor.cast" | "memref.cast" => sizes::cast(g, op),
        "tensor.expand_shape" | "memref.expand_shape" => sizes::expansion(g, op),
        "tensor.reshape" | "memref.reshape" => sizes::reshape(g, op),
        "tensor.pad" => sizes::padding(g, op),
        "tensor.concat" => sizes::alike(g, op, op.integer("dim")),
        "memref.copy" | "gpu.memcpy" | "linalg.softmax" => sizes::alike(g, op, None),
        "bufferization.materialize_in_destination" => sizes::alike(g, op, None),
        "tensor.empty" | "tensor.generate" => sizes::not_negative(g, &op.operands()),
        "tensor.splat" => sizes::not_negative(g, &op.operands()[1..]),
        "memref.alloc" | "memref.alloca" => sizes::not_negative(g, &op.operand_segments()[0]),
        "ub.poison" => hide(g.b, op),
        "scf.for" if op.attribute("unsignedCmp").is_none() => sizes::step(g, op),
        // One condition chooses a whole operand, of any size.
        "arith.select" if !op.operand(0).r#type().is_shaped() => {}
        _ if matches!(op.dialect(), "arith" | "math" | "complex") && op.operands().len() > 1 => {
            sizes::alike(g, op, None)
        }
        _ => Structured::of(op).into_iter().for_each(|structured| sizes::loops(g, structured)),
    }
}

/// A fold may put any value in the place of poison that it can see.
fn hide(b: Builder, poison: Op) {
    let of = poison.result().r#type();
    let is_flat = of.shape().is_none_or(|shape| of.is_vector() && shape.len() == 1);
    if is_flat && (of.element().is_integer() || of.bits() >= Some(16)) {
        let hidden = b.apply("llvm.freeze", &[b.op("ub.poison", &[], &[of]).value()]);
        poison.result().replace_uses(hidden);
    }
}
