//! Finds the numbers that may be bad. The rest, such as the counters of loops, need no shadow.

use lowerdeck_llvm::handles::{Opcode, Val};
use std::collections::HashSet;

pub struct Taint(HashSet<Val>);

/// Whether a constant is poison, or has some in it.
pub fn has_poison(constant: Val) -> bool {
    constant.is_undefined() || constant.operands().into_iter().any(has_poison)
}

impl Taint {
    /// `may_poison` tells the instructions that can make poison of good operands.
    pub fn of(functions: &[Val], may_poison: impl Fn(Val) -> bool) -> Self {
        use Opcode::*;
        let mut pending = Vec::new();
        for &function in functions {
            if function.users().iter().any(|user| user.call().is_none_or(|it| it.0 != function)) {
                pending.extend(function.parameters());
            }
            for instruction in function.instructions() {
                let reads = match (instruction.opcode(), instruction.call()) {
                    (_, Some((callee, arguments))) if !callee.is_definition() => {
                        !callee.is_function() || arguments.iter().any(|it| it.ty().holds_pointers())
                    }
                    (Some(LLVMShuffleVector), _) => instruction.mask().contains(&None),
                    (opcode, _) => {
                        matches!(opcode, Some(LLVMLoad | LLVMAtomicRMW | LLVMAtomicCmpXchg))
                    }
                };
                if reads || may_poison(instruction) {
                    pending.push(instruction);
                }
                let constants = instruction.operands().into_iter().filter(|it| it.is_constant());
                for constant in constants.filter(|&it| has_poison(it)) {
                    pending.extend(reached(constant, instruction));
                }
            }
        }
        let mut tainted = HashSet::new();
        while let Some(value) = pending.pop() {
            // A pointer has a shadow in any case, and no number is bad because of it.
            if !value.ty().scalar().is_pointer() && tainted.insert(value) {
                pending.extend(value.users().into_iter().flat_map(|user| reached(value, user)));
            }
        }
        Self(tainted)
    }

    pub fn has_shadow(&self, value: Val) -> bool {
        value.ty().is_sized() && (self.0.contains(&value) || value.ty().holds_pointers())
    }
}

/// The values that a user makes of one of its operands.
fn reached(operand: Val, user: Val) -> Vec<Val> {
    match user.call() {
        Some((callee, arguments)) if callee.is_definition() => {
            let pairs = callee.parameters().into_iter().zip(arguments);
            pairs.filter(|&(_, argument)| argument == operand).map(|(own, _)| own).collect()
        }
        _ if user.opcode() == Some(Opcode::LLVMRet) => {
            user.function().users().into_iter().filter(|it| it.call().is_some()).collect()
        }
        _ => vec![user],
    }
}
