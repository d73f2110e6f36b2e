//! What an op does besides giving its results, and whether it may run where it did not.

use crate::{
    Access, AttributeExt, Op, Value,
    interfaces::{self, Trait},
};
use melior::ir::TypeLike;
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct Effect {
    pub op: Op,
    pub access: Access,
    /// `None` where it may be any memory, or none: printing and a check count as writes.
    pub value: Option<Value>,
}

impl Effect {
    pub fn may_touch(&self, buffer: Value) -> bool {
        self.value.is_none_or(|value| value.may_alias(buffer))
    }
}

/// MLIR calls these pure, though each may come down to a division by zero.
const DIVISIONS: [&str; 3] = ["arith.remsi", "arith.remui", "arith.floordivsi"];
const HIDDEN_DIVISIONS: [&str; 2] = ["math.ipowi", "affine.delinearize_index"];

impl Op {
    /// Those of this op without what it holds or calls. `None` if they are unknown.
    pub fn own_effects(self) -> Option<Vec<Effect>> {
        let effect = |(access, value)| Effect { op: self, access, value };
        Some(interfaces::effects(self)?.map(effect).collect())
    }

    /// Those of this op, of all that it holds and of the functions that they call, in no order.
    /// `None` if any are unknown.
    pub fn effects(self) -> Option<Vec<Effect>> {
        self.effects_but(|_| false)
    }

    /// As [`Self::effects`], without the ops of which the caller knows better.
    pub fn effects_but(self, is_harmless: impl Fn(Op) -> bool) -> Option<Vec<Effect>> {
        let (mut found, mut called) = (Vec::new(), HashSet::new());
        let mut pending = vec![(self, false)];
        while let Some((op, in_callee)) = pending.pop() {
            let inside = |op: Op| op.blocks().into_iter().flat_map(|block| block.ops());
            if is_harmless(op) {
                continue;
            }
            if let Some(function) = op.callee() {
                function.region_block(0)?;
                if called.insert(function) {
                    pending.extend(inside(function).map(|op| (op, true)));
                }
                continue;
            }
            // What a function did not allocate may be any of its callers' memory.
            let is_known =
                |value: &Value| !in_callee || value.origins().into_iter().all(Value::is_allocation);
            let own = op.own_effects()?.into_iter();
            found.extend(own.map(|it| Effect { value: it.value.filter(is_known), ..it }));
            if interfaces::has_trait(op, Trait::RecursiveEffects) {
                pending.extend(inside(op).map(|op| (op, in_callee)));
            }
        }
        Some(found)
    }

    pub fn is_effect_free(self) -> bool {
        self.effects().is_some_and(|effects| effects.is_empty())
    }

    /// Whether it is safe to run this op on operands that the program would not have given it.
    pub fn is_speculatable(self) -> bool {
        interfaces::has_trait(self, Trait::Speculatable) && !self.walk().into_iter().any(may_trap)
    }

    /// It has no effect and cannot fail, so it may run anywhere, any number of times.
    pub fn is_pure(self) -> bool {
        self.is_speculatable() && self.is_effect_free()
    }

    pub fn is_constant(self) -> bool {
        interfaces::has_trait(self, Trait::Constant)
    }

    pub fn is_terminator(self) -> bool {
        interfaces::has_trait(self, Trait::Terminator)
    }

    /// Whether the same op on vectors or tensors does this to each element.
    pub fn is_elementwise(self) -> bool {
        interfaces::has_trait(self, Trait::Elementwise)
    }

    /// The function that this op calls by name, which may be only a declaration.
    pub fn callee(self) -> Option<Op> {
        interfaces::callee(self)
    }
}

/// Where MLIR's word that an op is speculatable does not hold for the code that it becomes.
fn may_trap(op: Op) -> bool {
    let is_safe_divisor = |y: Value| y.constant_integer().is_some_and(|y| y != 0 && y != -1);
    let divides_by_symbol =
        op.attribute("map").and_then(AttributeExt::as_affine_map).is_some_and(|map| {
            (0..map.result_count()).flat_map(|at| map.result(at)).any(|it| !it.is_pure_affine())
        });
    // A tensor becomes a buffer, and what reads it a load.
    op.operands().iter().any(|operand| operand.r#type().is_tensor())
        || (DIVISIONS.contains(&op.name()) && !is_safe_divisor(op.operand(1)))
        || HIDDEN_DIVISIONS.contains(&op.name())
        || divides_by_symbol
}
