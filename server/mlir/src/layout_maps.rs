//! A memref's layout as an affine map, in the form that the runtime evaluates.

use crate::{AffineMap, Type};
use lowerdeck_runtime::Term;
use melior::ir::{AffineExpr, TypeLike};

/// From a ranked memref's indices to its places. A strided layout is a map with one result.
pub fn layout_map(memref: Type) -> Option<AffineMap> {
    // SAFETY: the type is a ranked memref, and the context owns the map.
    memref.is_mem_ref().then(|| unsafe {
        AffineMap::from_raw(mlir_sys::mlirMemRefTypeGetAffineMap(memref.to_raw()))
    })
}

pub fn results_of(map: AffineMap) -> Vec<AffineExpr<'static>> {
    (0..map.result_count()).flat_map(|at| map.result(at)).collect()
}

/// A map's results one after another, in postfix order. `None` if it uses a symbol.
pub fn postfix(map: AffineMap) -> Option<Vec<Term>> {
    let (mut reversed, mut pending) = (Vec::new(), results_of(map));
    while let Some(expr) = pending.pop() {
        reversed.push(match expr {
            _ if expr.is_dim() => Term::Axis(expr.dim_position()),
            _ if expr.is_constant() => Term::Constant(expr.constant_value()),
            _ if expr.is_add() => Term::Add,
            _ if expr.is_mul() => Term::Mul,
            _ if expr.is_mod() => Term::Mod,
            _ if expr.is_floor_div() => Term::FloorDiv,
            _ if expr.is_ceil_div() => Term::CeilDiv,
            _ => return None,
        });
        if expr.is_binary() {
            pending.extend([expr.lhs(), expr.rhs()]);
        }
    }
    Some(reversed.into_iter().rev().collect())
}
