//! Global constructors and destructors, for a JIT, which does not run those of an object.

use crate::{
    LlvmModule,
    lists::{instructions, name_of},
    strings::c_string,
};
use itertools::Itertools;
use llvm_sys::{LLVMLinkage, core::*, prelude::LLVMValueRef};
use lowerdeck_runtime::{CONSTRUCTORS, DESTRUCTORS};
use std::{ffi::CStr, ptr::null_mut};

impl LlvmModule<'_> {
    /// Adds a function for each of the two lists, which stay for the sake of a library. This comes
    /// after the optimizer, which may do a constructor's work ahead of time and drop it.
    pub(super) fn export_constructors(&mut self) {
        self.add_caller(CONSTRUCTORS, &self.listed(c"llvm.global_ctors"));
        let destructors = self.listed(c"llvm.global_dtors").into_iter().rev();
        self.add_caller(DESTRUCTORS, &destructors.filter(|&it| !unloads_kernels(it)).collect_vec());
    }

    /// The functions of a list, by rising priority.
    fn listed(&self, name: &CStr) -> Vec<LLVMValueRef> {
        // SAFETY: the list has the form that LLVM's verifier demands, `{priority, function, data}`,
        // and an entry of all zeros, which has no operands, is not read.
        unsafe {
            let global = LLVMGetNamedGlobal(self.raw, name.as_ptr());
            if global.is_null() || LLVMIsDeclaration(global) != 0 {
                return Vec::new();
            }
            let list = LLVMGetInitializer(global);
            (0..LLVMGetNumOperands(list) as u32)
                .map(|at| LLVMGetOperand(list, at))
                .filter(|&entry| LLVMIsNull(entry) == 0)
                .sorted_by_key(|&entry| LLVMConstIntGetZExtValue(LLVMGetOperand(entry, 0)))
                .map(|entry| LLVMGetOperand(entry, 1))
                .filter(|&function| !LLVMIsAFunction(function).is_null())
                .collect()
        }
    }

    /// The new function gives way to that of another object in a library.
    fn add_caller(&mut self, name: &str, callees: &[LLVMValueRef]) {
        if callees.is_empty() {
            return;
        }
        // SAFETY: the callees are functions of this module, and the builder is freed after its use.
        unsafe {
            let (context, unnamed) = (LLVMGetModuleContext(self.raw), c"".as_ptr());
            let plain = LLVMFunctionType(LLVMVoidTypeInContext(context), null_mut(), 0, 0);
            let function = LLVMAddFunction(self.raw, c_string(name).as_ptr(), plain);
            LLVMSetLinkage(function, LLVMLinkage::LLVMWeakAnyLinkage);
            let builder = LLVMCreateBuilderInContext(context);
            let block = LLVMAppendBasicBlockInContext(context, function, unnamed);
            LLVMPositionBuilderAtEnd(builder, block);
            for &callee in callees {
                let call = LLVMBuildCall2(builder, plain, callee, null_mut(), 0, unnamed);
                LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
            }
            LLVMBuildRetVoid(builder);
            LLVMDisposeBuilder(builder);
        }
    }
}

/// MLIR adds such a destructor for each `gpu.binary`. A run keeps its kernels for the timed calls.
fn unloads_kernels(function: LLVMValueRef) -> bool {
    // SAFETY: only a call is asked for its callee.
    instructions(function).any(|it| unsafe {
        !LLVMIsACallInst(it).is_null() && name_of(LLVMGetCalledValue(it)) == "mgpuModuleUnload"
    })
}
