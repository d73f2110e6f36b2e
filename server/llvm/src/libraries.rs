//! Where a module's names meet those of libc, libm and MLIR's runner libraries.

use crate::{
    LlvmModule,
    lists::{globals, name_of, set_name},
};
use itertools::Itertools;
use llvm_sys::{LLVMLinkage, LLVMTypeKind, core::*, prelude::LLVMValueRef};
use lowerdeck_mlir::RENAMED;
use lowerdeck_runtime::is_provided;

pub const C_INTERFACE: &str = "_mlir_ciface_";

/// How the names of the runner's functions begin that may have only a C interface, and how many
/// memrefs each takes.
const RUNNER_FUNCTIONS: [(&str, usize); 3] =
    [("printMemref", 1), ("verifyMemRef", 2), ("nanoTime", 0)];

impl LlvmModule<'_> {
    /// Renames what the module defines under a library's name. LLVM would take a call of its `exp`
    /// for one of libm's, and would call its `memcpy` to copy memory.
    pub fn keep_own_names(&mut self) {
        let kernels = self.kernels();
        for symbol in self.functions().chain(globals(self.raw)).filter(|it| !kernels.contains(it)) {
            // SAFETY: the symbol is live.
            let is_own = unsafe {
                LLVMIsDeclaration(symbol) == 0
                    && LLVMGetLinkage(symbol) != LLVMLinkage::LLVMAvailableExternallyLinkage
            };
            let name = name_of(symbol);
            if name.starts_with(C_INTERFACE) {
                // C calls the wrapper by the name that the source gave the function.
                name.strip_suffix(RENAMED).inspect(|name| set_name(symbol, name));
            } else if is_own && is_provided(&name) {
                set_name(symbol, &(name + RENAMED));
            }
        }
    }

    /// Defines `printMemrefF16` and its kin as `llvm.emit_c_interface` would have. The runner has
    /// a plain form of only some, and its plain `verifyMemRefF32` takes one rank for two memrefs.
    pub(super) fn wrap_runner_functions(&mut self) {
        for function in self.declarations() {
            let name = name_of(function);
            let known = RUNNER_FUNCTIONS.iter().find(|(start, _)| name.starts_with(start));
            let (Some(&(_, memrefs)), wrapped) = (known, format!("{C_INTERFACE}{name}")) else {
                continue;
            };
            if (memrefs > 1 || !is_provided(&name)) && is_provided(&wrapped) {
                self.pass_by_address(function, &wrapped, memrefs);
            }
        }
    }

    /// Gives a declared function a body that hands `wrapped` the address of each descriptor, unless
    /// its parameters cannot be the words of that many.
    fn pass_by_address(&mut self, function: LLVMValueRef, wrapped: &str, memrefs: usize) {
        // SAFETY: the function is the module's and has no body yet, its parameters are counted, and
        // the builder is freed after its use.
        unsafe {
            let words = (0..LLVMCountParams(function)).map(|at| LLVMGetParam(function, at));
            let words = words.collect_vec();
            let each = words.len().checked_div(memrefs).unwrap_or(2);
            if each < 2 || each * memrefs != words.len() {
                return;
            }
            let (context, unnamed) = (LLVMGetModuleContext(self.raw), c"".as_ptr());
            let builder = LLVMCreateBuilderInContext(context);
            let block = LLVMAppendBasicBlockInContext(context, function, unnamed);
            LLVMPositionBuilderAtEnd(builder, block);
            let store = |words: &[LLVMValueRef]| {
                let mut types = words.iter().map(|&word| LLVMTypeOf(word)).collect_vec();
                let of = LLVMStructTypeInContext(context, types.as_mut_ptr(), each as u32, 0);
                let descriptor = LLVMBuildAlloca(builder, of, unnamed);
                for (&word, at) in words.iter().zip(0..) {
                    let field = LLVMBuildStructGEP2(builder, of, descriptor, at, unnamed);
                    LLVMBuildStore(builder, word, field);
                }
                descriptor
            };
            let mut addresses = words.chunks(each).map(store).collect_vec();
            let mut pointers = vec![LLVMPointerTypeInContext(context, 0); memrefs];
            let (result, count) =
                (LLVMGetReturnType(LLVMGlobalGetValueType(function)), memrefs as u32);
            let of = LLVMFunctionType(result, pointers.as_mut_ptr(), count, 0);
            let callee = self.declare(wrapped, of);
            let call = LLVMBuildCall2(builder, of, callee, addresses.as_mut_ptr(), count, unnamed);
            match LLVMGetTypeKind(result) {
                LLVMTypeKind::LLVMVoidTypeKind => LLVMBuildRetVoid(builder),
                _ => LLVMBuildRet(builder, call),
            };
            LLVMDisposeBuilder(builder);
            LLVMSetLinkage(function, LLVMLinkage::LLVMInternalLinkage);
        }
    }
}
