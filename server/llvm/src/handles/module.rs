//! What is asked of a whole module before and after it is rewritten.

use super::values::Val;
use crate::{LlvmError, module::LlvmModule, strings::take_message};
use llvm_sys::{analysis::*, debuginfo::LLVMStripModuleDebugInfo};
use std::ptr::null_mut;

impl LlvmModule<'_> {
    pub fn definitions(&self) -> Vec<Val> {
        self.functions().map(Val).filter(|function| function.is_definition()).collect()
    }

    pub fn declared_names(&self) -> Vec<String> {
        self.declarations().into_iter().map(|function| Val(function).name()).collect()
    }

    /// Folds nothing.
    pub fn remove_dead_code(&mut self) -> Result<(), LlvmError> {
        self.run_passes("function(dce)", null_mut())
    }

    pub fn strip_debug_lines(&mut self) {
        // SAFETY: the module is live.
        unsafe { LLVMStripModuleDebugInfo(self.raw) };
    }

    pub fn verify(&self) -> Result<(), LlvmError> {
        let (action, mut message) = (LLVMVerifierFailureAction::LLVMReturnStatusAction, null_mut());
        // SAFETY: the module is live, and the message is ours to free.
        let (failed, message) =
            unsafe { (LLVMVerifyModule(self.raw, action, &mut message), take_message(message)) };
        if failed == 0 { Ok(()) } else { Err(LlvmError(message)) }
    }
}
