//! What LLVM says when it cannot go on.

use crate::strings::take_message;
use llvm_sys::{
    LLVMDiagnosticSeverity,
    core::{LLVMGetDiagInfoDescription, LLVMGetDiagInfoSeverity},
    prelude::LLVMDiagnosticInfoRef,
};
use lowerdeck_api::{Diagnostic, Kind};
use std::{cell::RefCell, ffi::c_void};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LlvmError(pub String);

impl From<LlvmError> for Diagnostic {
    fn from(LlvmError(message): LlvmError) -> Self {
        Self::error(Kind::Codegen, message)
    }
}

thread_local!(static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Without a handler, LLVM ends the process at an error such as bad inline assembly.
pub extern "C" fn note_error(info: LLVMDiagnosticInfoRef, _: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic.
    unsafe {
        if matches!(LLVMGetDiagInfoSeverity(info), LLVMDiagnosticSeverity::LLVMDSError) {
            ERRORS.with_borrow_mut(|all| all.push(take_message(LLVMGetDiagInfoDescription(info))));
        }
    }
}

/// Forgets the errors so far.
pub fn first_error() -> Result<(), LlvmError> {
    ERRORS.take().into_iter().next().map_or(Ok(()), |message| Err(LlvmError(message)))
}
