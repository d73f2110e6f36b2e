//! `index.ceildivs`, `index.floordivs` and an affine `ceildiv` are computed from the negated
//! dividend. At the lowest indices that overflows: the sign comes out wrong, or the division traps.
//!
//! <https://github.com/llvm/llvm-project/pull/215696>

use super::fault::{Fault, rewrite};
use itertools::Itertools;
use lowerdeck_mlir::{
    AffineExpr, AffineMap, AttributeExt, Builder, Op, Pass, TypeLike, Value, affine_map_attr,
    context,
};

pub const FAULT: Fault = Fault {
    mark: "<negated-dividend>",
    spoils,
    culprits: "*",
    way: "avoid-negated-dividend",
    pass: Some(Pass {
        name: "avoid-negated-dividend",
        summary: "Round divisions up and down without negating the dividend",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn in_arith(op: Op) -> Option<&'static str> {
    match op.name() {
        "index.ceildivs" => Some("arith.ceildivsi"),
        "index.floordivs" => Some("arith.floordivsi"),
        _ => None,
    }
}

fn spoils(op: Op) -> bool {
    let may_be_lowest = |value: &Value| {
        let is_size = value.producer().is_some_and(|op| op.name().ends_with(".dim"));
        let is_turn = value.argument_of().is_some_and(|op| op.dialect() == "affine");
        value.r#type().is_index() && !is_size && !is_turn && value.constant_integer().is_none()
    };
    // The size of a grid is no negative number.
    let sizes_a_grid =
        || op.results().into_iter().flat_map(Value::users).any(|user| user.name() == "gpu.launch");
    in_arith(op).is_some()
        || (op.dialect() == "affine"
            && op.operands().iter().any(may_be_lowest)
            && !mended_maps(op).is_empty()
            && !sizes_a_grid())
}

fn avoid(op: Op) {
    match in_arith(op) {
        Some(name) => op.replace(&[Builder::before(op).apply(name, &op.operands())]),
        None => mended_maps(op).iter().for_each(|(name, map)| {
            op.set_attribute(name, affine_map_attr(*map));
        }),
    }
}

/// Each attribute that has to change, with its new map.
fn mended_maps(op: Op) -> Vec<(String, AffineMap)> {
    let maps = op.attributes().into_iter().filter_map(|(name, value)| {
        let map = value.as_affine_map()?;
        let old = (0..map.result_count()).flat_map(|at| map.result(at)).collect_vec();
        let new = old.iter().copied().map(mended).collect_vec();
        let map = AffineMap::new(context(), map.dim_count(), map.symbol_count(), &new);
        (new != old).then_some((name.as_string_ref().as_str().ok()?.to_owned(), map))
    });
    maps.collect()
}

fn mended(old: AffineExpr<'static>) -> AffineExpr<'static> {
    if !old.is_binary() {
        return old;
    }
    let (x, y) = (mended(old.lhs()), mended(old.rhs()));
    match () {
        () if old.is_add() => x + y,
        () if old.is_mul() => x * y,
        () if old.is_mod() => AffineExpr::modulo(x, y),
        () if old.is_floor_div() => AffineExpr::floor_div(x, y),
        // A remainder is never negative.
        () if x.is_mod() => AffineExpr::ceil_div(x, y),
        () => AffineExpr::floor_div(x, y) + AffineExpr::ceil_div(AffineExpr::modulo(x, y), y),
    }
}
