//! A module's functions and variables.

use crate::{
    LlvmError, LlvmModule,
    error::first_error,
    lists::{functions, instructions},
    strings::{c_string, take_message},
};
use llvm_sys::{
    LLVMCallConv, LLVMLinkage, core::*, ir_reader::LLVMParseIRInContext2, linker::LLVMLinkModules2,
    prelude::*,
};
use lowerdeck_runtime::LlvmFunction;
use std::ptr::null_mut;

/// The attributes of a parameter on which a function and its caller must agree.
const PASSING: &str = "signext zeroext inreg nest swiftself swiftasync swifterror byval sret \
                       inalloca preallocated";

impl LlvmModule<'_> {
    pub(super) fn functions(&self) -> impl Iterator<Item = LLVMValueRef> + use<> {
        functions(self.raw)
    }

    pub(super) fn declarations(&self) -> Vec<LLVMValueRef> {
        // SAFETY: each is a live function.
        self.functions().filter(|&function| unsafe { LLVMIsDeclaration(function) } != 0).collect()
    }

    pub(super) fn kernels(&self) -> Vec<LLVMValueRef> {
        let convention = LLVMCallConv::LLVMPTXKernelCallConv as u32;
        // SAFETY: each is a live function.
        self.functions()
            .filter(|&it| unsafe { LLVMGetFunctionCallConv(it) } == convention)
            .collect()
    }

    pub fn instructions(&self) -> impl Iterator<Item = LLVMValueRef> {
        self.functions().flat_map(instructions)
    }

    /// How to call a function that the module defines and exports.
    pub fn exported(&self, name: &str) -> Option<LlvmFunction> {
        use LLVMLinkage::{LLVMInternalLinkage, LLVMPrivateLinkage};
        // SAFETY: the function is used only if it was found, and its parameters count from 1.
        unsafe {
            let function = LLVMGetNamedFunction(self.raw, c_string(name).as_ptr());
            let exported = !function.is_null()
                && LLVMIsDeclaration(function) == 0
                && !matches!(LLVMGetLinkage(function), LLVMInternalLinkage | LLVMPrivateLinkage);
            let attributes = |parameter| {
                let has = |name: &&str| {
                    let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
                    !LLVMGetEnumAttributeAtIndex(function, parameter, kind).is_null()
                };
                PASSING.split_whitespace().filter(has).map(String::from).collect()
            };
            exported.then(|| LlvmFunction {
                text: take_message(LLVMPrintTypeToString(LLVMGlobalGetValueType(function))),
                convention: LLVMGetFunctionCallConv(function),
                attributes: (1..=LLVMCountParams(function)).map(attributes).collect(),
            })
        }
    }

    /// The function of this name, which is added if it is not there.
    pub(super) fn declare(&self, name: &str, of: LLVMTypeRef) -> LLVMValueRef {
        let name = c_string(name);
        // SAFETY: the name is copied, and the type is of the module's context.
        unsafe {
            let found = LLVMGetNamedFunction(self.raw, name.as_ptr());
            if found.is_null() { LLVMAddFunction(self.raw, name.as_ptr(), of) } else { found }
        }
    }

    /// Makes the calls of a declared function call the one of this name.
    pub(super) fn redirect(&mut self, function: LLVMValueRef, name: &str) {
        // SAFETY: the function is the module's, and has no uses when it is deleted.
        unsafe {
            LLVMReplaceAllUsesWith(function, self.declare(name, LLVMGlobalGetValueType(function)));
            LLVMDeleteFunction(function);
        }
    }

    /// Links a module that is written in LLVM IR.
    pub fn link_text(&mut self, text: &str) -> Result<(), LlvmError> {
        let text = c_string(text);
        let (mut module, mut message) = (null_mut(), null_mut());
        // SAFETY: the text outlives the parser, and the module is linked only if there is one.
        unsafe {
            let length = text.count_bytes();
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRange(text.as_ptr(), length, c"".as_ptr(), 1);
            let context = LLVMGetModuleContext(self.raw);
            let failed = LLVMParseIRInContext2(context, buffer, &mut module, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            if failed { Err(LlvmError(take_message(message))) } else { self.link(module) }
        }
    }

    /// # Safety
    /// The other module is of the same context, and is not used again.
    pub(super) unsafe fn link(&mut self, other: LLVMModuleRef) -> Result<(), LlvmError> {
        // SAFETY: as the caller promises.
        unsafe { LLVMLinkModules2(self.raw, other) };
        first_error()
    }
}
