//! Reads and sets the line numbers in a module's debug information.

use crate::LlvmModule;
use llvm_sys::{core::*, debuginfo::*, prelude::LLVMMetadataRef};
use std::{iter::successors, ptr::null_mut};

impl LlvmModule<'_> {
    /// For each instruction its line, and those of the calls that it was inlined through.
    pub fn debug_lines(&self) -> Vec<Vec<u32>> {
        let live = |location: LLVMMetadataRef| (!location.is_null()).then_some(location);
        // SAFETY: each location is read only if it is there.
        let lines = |instruction| unsafe {
            let first = live(LLVMInstructionGetDebugLoc(instruction));
            let all = successors(first, |&at| live(LLVMDILocationGetInlinedAt(at)));
            all.map(|at| LLVMDILocationGetLine(at)).filter(|&line| line > 0).collect()
        };
        self.instructions().map(lines).collect()
    }

    /// Gives the instructions these lines, in order.
    pub fn set_debug_lines(&mut self, lines: &[u32]) {
        for (instruction, &line) in self.instructions().zip(lines) {
            // SAFETY: an instruction is in a block of a function, whose scope may be null.
            unsafe {
                let function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
                let (scope, context) =
                    (LLVMGetSubprogram(function), LLVMGetTypeContext(LLVMTypeOf(function)));
                if !scope.is_null() {
                    let at = LLVMDIBuilderCreateDebugLocation(context, line, 1, scope, null_mut());
                    LLVMInstructionSetDebugLoc(instruction, at);
                }
            }
        }
    }
}
