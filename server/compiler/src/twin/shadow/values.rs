//! The shadows of the instructions that only compute, or move values about.

use super::function::Function;
use lowerdeck_llvm::handles::{Opcode::*, Val};
use lowerdeck_runtime::checks::POISON;

/// For an instruction that has a shadow.
pub fn shadow_of(f: &mut Function<'_, '_>, instruction: Val) -> Val {
    let (b, of, operands) = (f.here, instruction.ty(), instruction.operands());
    let of_pointers = of.scalar().is_pointer();
    match instruction.opcode() {
        Some(LLVMSelect) if of.lanes().is_none() || !of_pointers => {
            let [condition, yes, no] = [0, 1, 2].map(|at| f.shadow(operands[at]));
            let chosen = if yes == no { yes } else { b.select(operands[0], yes, no) };
            b.spoiled(chosen, condition)
        }
        Some(LLVMExtractValue) => b.part(f.shadow(operands[0]), &instruction.path()),
        Some(LLVMInsertValue) => {
            b.with_part(f.shadow(operands[0]), &instruction.path(), f.shadow(operands[1]))
        }
        Some(LLVMFreeze) if f.ledger.op(f.place) == "llvm.freeze" && !of.holds_pointers() => {
            b.good(of)
        }
        Some(LLVMFreeze | LLVMAddrSpaceCast) => f.shadow(operands[0]),
        // A gather looks at the indices of the lanes that are on.
        Some(LLVMGetElementPtr) if of.lanes().is_some() => f.shadow(operands[0]),
        Some(LLVMGetElementPtr) => {
            b.spoiled(f.shadow(operands[0]), f.merged(&operands[1..], b.integer_type(64)))
        }
        _ if of.holds_pointers() => {
            b.go_after(instruction);
            b.trusted(instruction)
        }
        // Each index is frozen, since one that is out of range would make the shadow itself poison.
        Some(LLVMExtractElement) => {
            b.spoiled(b.freeze(b.lane(f.shadow(operands[0]), operands[1])), f.shadow(operands[1]))
        }
        Some(LLVMInsertElement) => {
            let whole = b.with_lane(f.shadow(operands[0]), f.shadow(operands[1]), operands[2]);
            let whole = if operands[2].is_constant() { whole } else { b.freeze(whole) };
            b.spoiled(whole, f.shadow(operands[2]))
        }
        Some(LLVMShuffleVector) => shuffled(f, instruction),
        Some(LLVMBitCast) => {
            let (shadow, to) = (f.shadow(operands[0]), b.shadow_type(of));
            match b.bits(shadow.ty()) == b.bits(to) {
                true => b.bitcast(shadow, to),
                false => b.conform(shadow, to),
            }
        }
        Some(opcode @ (LLVMAnd | LLVMOr | LLVMMul)) => {
            // A good operand may decide the result alone.
            let merged = f.merged(&operands, of);
            operands.iter().fold(merged, |merged, &operand| {
                let value = if opcode == LLVMOr { b.not(operand) } else { operand };
                let decides = b.is_zero(value);
                if merged.is_zero() || decides.is_zero() {
                    return merged;
                }
                let decides = b.and(b.is_zero(f.shadow(operand)), b.freeze(decides));
                b.select(decides, b.good(of), merged)
            })
        }
        _ => f.merged(&operands, of),
    }
}

fn shuffled(f: &mut Function<'_, '_>, shuffle: Val) -> Val {
    let (b, mask, operands) = (f.here, shuffle.mask(), shuffle.operands());
    let lanes: Vec<_> = mask.iter().map(|lane| lane.unwrap_or_default()).collect();
    let moved = b.shuffle(f.shadow(operands[0]), f.shadow(operands[1]), &lanes);
    let tag = |lane: &Option<u32>| lane.map_or(POISON, |_| 0).into();
    let poison: Vec<_> =
        mask.iter().map(|lane| b.integer(moved.ty().scalar(), tag(lane))).collect();
    b.either(b.constant_vector(&poison), moved)
}

/// Gives each `extractvalue` the part that was put there, if that can be seen. A memref's
/// descriptor begins as poison, and would else make all that is taken from it look doubtful.
pub fn forward_parts(function: Val) {
    let is_extraction = |it: &Val| it.opcode() == Some(LLVMExtractValue);
    for extraction in function.instructions().into_iter().filter(is_extraction) {
        let (mut whole, mut path) = (extraction.operands()[0], extraction.path());
        while !path.is_empty() {
            if let Some(member) = whole.member(path[0]) {
                (whole, path) = (member, path.split_off(1));
            } else if whole.opcode() != Some(LLVMInsertValue)
                || path.len() < whole.path().len() && whole.path().starts_with(&path)
            {
                break;
            } else if let Some(rest) = path.strip_prefix(&whole.path()[..]) {
                (whole, path) = (whole.operands()[1], rest.to_vec());
            } else {
                whole = whole.operands()[0];
            }
        }
        if path.is_empty() {
            extraction.erase(whole);
        }
    }
}
