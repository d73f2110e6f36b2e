//! An LLVM module on its way to an object file.

use crate::{
    LlvmError, Machine,
    error::{first_error, note_error},
    lists::name_of,
    strings::{c_string, take_message},
    weights::{self, Weight},
};
use llvm_sys::{
    LLVMFastMathAll, LLVMFastMathAllowReassoc, LLVMFastMathNoInfs, LLVMFastMathNoNaNs, core::*,
    error::*, prelude::*, target_machine::*, transforms::pass_builder::*,
};
use lowerdeck_mlir::Op;
use std::{ffi::CStr, ptr::null_mut};

/// A module in a context of its own.
pub struct LlvmModule<'m> {
    pub(super) raw: LLVMModuleRef,
    machine: &'m Machine,
    weights: Vec<Weight>,
    /// What [`Self::optimize`] runs in place of the passes of the machine's level.
    pub passes: Option<String>,
}

impl<'m> LlvmModule<'m> {
    fn create(
        machine: &'m Machine,
        make: impl FnOnce(LLVMContextRef) -> LLVMModuleRef,
    ) -> Option<Self> {
        // SAFETY: the context lives until the module is dropped; each string is freed after its
        // use.
        unsafe {
            let context = LLVMContextCreate();
            LLVMContextSetDiagnosticHandler(context, Some(note_error), null_mut());
            let raw = make(context);
            if raw.is_null() {
                LLVMContextDispose(context);
                return None;
            }
            let triple = LLVMGetTargetMachineTriple(machine.raw);
            LLVMSetTarget(raw, triple);
            LLVMDisposeMessage(triple);
            LLVMSetDataLayout(raw, c_string(&machine.data_layout()).as_ptr());
            Some(Self { raw, machine, weights: Vec::new(), passes: None })
        }
    }

    pub fn empty(machine: &'m Machine) -> Option<Self> {
        // SAFETY: the context is live.
        Self::create(machine, |context| unsafe {
            LLVMModuleCreateWithNameInContext(c"".as_ptr(), context)
        })
    }

    /// The errors go to the MLIR context's handler.
    pub fn translate(module: Op, machine: &'m Machine) -> Option<Self> {
        // SAFETY: the op is a live module; the two crates declare the same LLVM types.
        Self::create(machine, |context| unsafe {
            mlir_sys::mlirTranslateModuleToLLVMIR(module.raw(), context.cast()).cast()
        })
    }

    /// Its texts then only declare its large constants. [`Self::assemble`] puts them back.
    pub fn set_weights_aside(&mut self) {
        self.weights.extend(weights::take(self.raw));
    }

    pub fn text(&self) -> String {
        // SAFETY: the module is live, and the string is ours to free.
        unsafe { take_message(LLVMPrintModuleToString(self.raw)) }
    }

    /// Lets LLVM treat floats as real numbers; with `keep_order`, short of regrouping them.
    pub fn relax_floats(&mut self, keep_order: bool, keep_non_finite: bool) {
        let order = if keep_order { LLVMFastMathAllowReassoc } else { 0 };
        let finite = if keep_non_finite { LLVMFastMathNoNaNs | LLVMFastMathNoInfs } else { 0 };
        let flags = LLVMFastMathAll & !order & !finite;
        for instruction in self.instructions() {
            // SAFETY: only instructions that can have the flags get them.
            unsafe {
                if LLVMCanValueUseFastMathFlags(instruction) != 0 {
                    LLVMSetFastMathFlags(instruction, flags);
                }
            }
        }
    }

    /// As [`Self::optimize`], with all that the runtime needs to link and call the code.
    pub fn optimize_for_host(&mut self) -> Result<(), LlvmError> {
        self.keep_own_names();
        self.wrap_runner_functions();
        self.allow_named_instructions();
        self.optimize()?;
        self.export_constructors();
        Ok(())
    }

    /// A program that names x86's instructions for bf16 gets them, denormals or not.
    fn allow_named_instructions(&mut self) {
        let is_for_bf16 = |name: &str| {
            name.starts_with("llvm.x86.")
                && (name.contains("bf16") || name.contains("vcvtne") || name.contains("vbcstne"))
        };
        if self.functions().any(|function| is_for_bf16(&name_of(function))) {
            let features = c_string(&self.machine.all_features);
            for function in self.functions() {
                // SAFETY: the function is live, and both strings are copied.
                unsafe {
                    LLVMAddTargetDependentFunctionAttr(
                        function,
                        c"target-features".as_ptr(),
                        features.as_ptr(),
                    );
                }
            }
        }
    }

    pub fn optimize(&mut self) -> Result<(), LlvmError> {
        self.allow_negative_strides();
        let level = self.machine.level;
        // No target has instructions for the matrix intrinsics, and the default passes leave them.
        let has_matrices = self.functions().any(|it| name_of(it).starts_with("llvm.matrix."));
        let first = if has_matrices { "function(lower-matrix-intrinsics)," } else { "" };
        let passes = self.passes.clone().unwrap_or_else(|| format!("{first}default<O{level}>"));
        self.run_passes(&passes, self.machine.raw)
    }

    pub(super) fn run_passes(
        &mut self,
        passes: &str,
        machine: LLVMTargetMachineRef,
    ) -> Result<(), LlvmError> {
        let (passes, level) = (c_string(passes), self.machine.level);
        // SAFETY: the options outlive the run, and an error's message is copied before it is freed.
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            LLVMPassBuilderOptionsSetLoopVectorization(options, (level >= 2).into());
            LLVMPassBuilderOptionsSetSLPVectorization(options, (level >= 2).into());
            let error = LLVMRunPasses(self.raw, passes.as_ptr(), machine, options);
            LLVMDisposePassBuilderOptions(options);
            if error.is_null() {
                return Ok(());
            }
            let message = LLVMGetErrorMessage(error);
            let text = CStr::from_ptr(message).to_string_lossy().into_owned();
            LLVMDisposeErrorMessage(message);
            Err(LlvmError(text))
        }
    }

    pub fn assembly(&self) -> Result<String, LlvmError> {
        let bytes = self.emit(self.raw, LLVMCodeGenFileType::LLVMAssemblyFile)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Assembles the very text that the trace shows. That is also quicker than generating the code
    /// a second time.
    pub fn assemble(self, assembly: &str) -> Result<Vec<u8>, LlvmError> {
        // SAFETY: the texts are copied into the new module, which our context owns.
        let carrier = unsafe {
            let module =
                LLVMModuleCreateWithNameInContext(c"".as_ptr(), LLVMGetModuleContext(self.raw));
            LLVMSetTarget(module, LLVMGetTarget(self.raw));
            LLVMSetDataLayout(module, LLVMGetDataLayoutStr(self.raw));
            LLVMSetModuleInlineAsm2(module, assembly.as_ptr().cast(), assembly.len());
            self.weights.iter().for_each(|it| it.define_in(module));
            module
        };
        self.emit(carrier, LLVMCodeGenFileType::LLVMObjectFile)
    }

    pub fn object(mut self) -> Result<Vec<u8>, LlvmError> {
        self.set_weights_aside();
        if !self.weights.is_empty() {
            let assembly = self.assembly()?;
            return self.assemble(&assembly);
        }
        self.emit(self.raw, LLVMCodeGenFileType::LLVMObjectFile)
    }

    fn emit(&self, module: LLVMModuleRef, kind: LLVMCodeGenFileType) -> Result<Vec<u8>, LlvmError> {
        let (machine, mut error, mut buffer) = (self.machine.raw, null_mut(), null_mut());
        // SAFETY: the buffer is read only after a success, and before it is freed.
        let bytes = unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(machine, module, kind, &mut error, &mut buffer)
                != 0
            {
                return Err(LlvmError(take_message(error)));
            }
            let start = LLVMGetBufferStart(buffer).cast::<u8>();
            let bytes = std::slice::from_raw_parts(start, LLVMGetBufferSize(buffer)).to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            bytes
        };
        first_error().map(|()| bytes)
    }
}

impl Drop for LlvmModule<'_> {
    fn drop(&mut self) {
        // SAFETY: we own the context, which owns the module.
        unsafe { LLVMContextDispose(LLVMGetModuleContext(self.raw)) }
    }
}
