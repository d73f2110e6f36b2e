//! MLIR promises that the address of a `memref.load` or a `memref.store` is found with no unsigned
//! overflow. A negative stride breaks that promise, and LLVM then moves or drops the access.

use crate::LlvmModule;
use itertools::Itertools;
use llvm_sys::{LLVMGEPFlagNUW, LLVMOpcode, core::*, prelude::LLVMValueRef};
use std::collections::HashSet;

impl LlvmModule<'_> {
    /// Takes the promise back wherever a stride is not known to be positive.
    pub fn allow_negative_strides(&mut self) {
        // SAFETY: operands and flags are read and set only on instructions that have them.
        unsafe {
            let is_promised = |&it: &LLVMValueRef| {
                !LLVMIsAGetElementPtrInst(it).is_null()
                    && LLVMGetNumOperands(it) == 2
                    && LLVMGEPGetNoWrapFlags(it) & LLVMGEPFlagNUW != 0
            };
            for address in self.instructions().filter(is_promised).collect_vec() {
                let (ops, may_be_negative) = sum_of_products(LLVMGetOperand(address, 1));
                if may_be_negative {
                    LLVMGEPSetNoWrapFlags(
                        address,
                        LLVMGEPGetNoWrapFlags(address) & !LLVMGEPFlagNUW,
                    );
                    ops.into_iter().for_each(|op| LLVMSetNUW(op, 0));
                }
            }
        }
    }
}

/// The additions and multiplications that give an index, and whether a stride may be negative.
unsafe fn sum_of_products(index: LLVMValueRef) -> (HashSet<LLVMValueRef>, bool) {
    let (mut ops, mut may_be_negative, mut pending) = (HashSet::new(), false, vec![index]);
    // SAFETY: each value is asked only what its kind has, and an index has at most 64 bits.
    unsafe {
        let number = |it| (!LLVMIsAConstantInt(it).is_null()).then(|| LLVMConstIntGetSExtValue(it));
        while let Some(value) = pending.pop() {
            let opcode =
                (!LLVMIsAInstruction(value).is_null()).then(|| LLVMGetInstructionOpcode(value));
            match opcode {
                Some(LLVMOpcode::LLVMAdd) if LLVMGetNUW(value) != 0 && ops.insert(value) => {
                    pending.extend([0, 1].map(|at| LLVMGetOperand(value, at)));
                }
                Some(LLVMOpcode::LLVMMul) => {
                    let stride = number(LLVMGetOperand(value, 1));
                    may_be_negative |= stride.is_none_or(|stride| stride < 0);
                    ops.insert(value);
                }
                // A product of constants has been folded.
                _ => may_be_negative |= number(value).is_some_and(|product| product < 0),
            }
        }
    }
    (ops, may_be_negative)
}
