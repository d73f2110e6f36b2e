//! An LLVM module on its way to an object file.

use super::{Cpu, c_string, take_message};
use crate::ir::Op;
use llvm_sys::{
    LLVMDiagnosticSeverity, LLVMFastMathAll, LLVMFastMathAllowReassoc, LLVMLinkage, core::*,
    error::*, prelude::*, target::*, target_machine::*, transforms::pass_builder::*,
};
use std::{
    cell::RefCell,
    ffi::{CStr, c_void},
    iter::successors,
    ptr::null_mut,
};

thread_local!(static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Without a handler, LLVM ends the process at an error such as bad inline assembly.
extern "C" fn note_error(info: LLVMDiagnosticInfoRef, _: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic.
    unsafe {
        if matches!(LLVMGetDiagInfoSeverity(info), LLVMDiagnosticSeverity::LLVMDSError) {
            ERRORS.with_borrow_mut(|all| all.push(take_message(LLVMGetDiagInfoDescription(info))));
        }
    }
}

/// LLVM's code generator for one CPU, at one level.
pub struct Machine {
    raw: LLVMTargetMachineRef,
    level: u8,
}

impl Machine {
    pub fn new(cpu: &Cpu, level: u8) -> Result<Self, String> {
        use LLVMCodeGenOptLevel::*;
        let effort = match level {
            0 => LLVMCodeGenLevelNone,
            1 => LLVMCodeGenLevelLess,
            2 => LLVMCodeGenLevelDefault,
            _ => LLVMCodeGenLevelAggressive,
        };
        let [triple, name, features] = [&cpu.triple, &cpu.name, &cpu.features].map(|s| c_string(s));
        let (mut target, mut error) = (null_mut(), null_mut());
        // SAFETY: the strings outlive the calls, and `target` is used only if it was found.
        unsafe {
            if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut error) != 0 {
                return Err(take_message(error));
            }
            let raw = LLVMCreateTargetMachine(
                target,
                triple.as_ptr(),
                name.as_ptr(),
                features.as_ptr(),
                effort,
                LLVMRelocMode::LLVMRelocPIC,
                LLVMCodeModel::LLVMCodeModelSmall,
            );
            Ok(Self { raw, level })
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: we own it, and the modules that borrow it are gone.
        unsafe { LLVMDisposeTargetMachine(self.raw) }
    }
}

type Link<From, To> = unsafe extern "C" fn(*mut From) -> *mut To;

fn chain<P, T>(of: *mut P, first: Link<P, T>, next: Link<T, T>) -> impl Iterator<Item = *mut T> {
    let live = |item: *mut T| (!item.is_null()).then_some(item);
    // SAFETY: each link is followed from a live item of a list that nobody changes.
    unsafe { successors(live(first(of)), move |&item| live(next(item))) }
}

/// A module in a context of its own.
pub struct LlvmModule<'m> {
    raw: LLVMModuleRef,
    machine: &'m Machine,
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
            let layout = LLVMCreateTargetDataLayout(machine.raw);
            LLVMSetModuleDataLayout(raw, layout);
            LLVMDisposeTargetData(layout);
            Some(Self { raw, machine })
        }
    }

    /// The errors go to the MLIR context's handler.
    pub fn translate(module: Op, machine: &'m Machine) -> Option<Self> {
        // SAFETY: the op is a live module; the two crates declare the same LLVM types.
        Self::create(machine, |context| unsafe {
            mlir_sys::mlirTranslateModuleToLLVMIR(module.raw(), context.cast()).cast()
        })
    }

    pub fn text(&self) -> String {
        // SAFETY: the module is live, and the string is ours to free.
        unsafe { take_message(LLVMPrintModuleToString(self.raw)) }
    }

    pub fn instructions(&self) -> impl Iterator<Item = LLVMValueRef> {
        chain(self.raw, LLVMGetFirstFunction, LLVMGetNextFunction)
            .flat_map(|function| chain(function, LLVMGetFirstBasicBlock, LLVMGetNextBasicBlock))
            .flat_map(|block| chain(block, LLVMGetFirstInstruction, LLVMGetNextInstruction))
    }

    fn function_names(&self) -> impl Iterator<Item = &[u8]> {
        chain(self.raw, LLVMGetFirstFunction, LLVMGetNextFunction).map(|function| {
            // SAFETY: a name ends in a NUL, and lives as long as its function.
            unsafe { CStr::from_ptr(LLVMGetValueName2(function, &mut 0)) }.to_bytes()
        })
    }

    /// Lets LLVM treat floats as real numbers; with `keep_order`, short of regrouping them.
    pub fn relax_floats(&mut self, keep_order: bool) {
        let flags = LLVMFastMathAll & !(if keep_order { LLVMFastMathAllowReassoc } else { 0 });
        for instruction in self.instructions() {
            // SAFETY: only instructions that can have the flags get them.
            unsafe {
                if LLVMCanValueUseFastMathFlags(instruction) != 0 {
                    LLVMSetFastMathFlags(instruction, flags);
                }
            }
        }
    }

    /// The type of a function that the module defines and exports: `float (ptr, i64)`.
    pub fn exported_type(&self, name: &str) -> Option<String> {
        use LLVMLinkage::{LLVMInternalLinkage, LLVMPrivateLinkage};
        // SAFETY: the function is used only if it was found.
        unsafe {
            let function = LLVMGetNamedFunction(self.raw, c_string(name).as_ptr());
            let exported = !function.is_null()
                && LLVMIsDeclaration(function) == 0
                && !matches!(LLVMGetLinkage(function), LLVMInternalLinkage | LLVMPrivateLinkage);
            exported.then(|| take_message(LLVMPrintTypeToString(LLVMGlobalGetValueType(function))))
        }
    }

    /// Exports a function of this name that calls the global constructors, if there are any. A JIT
    /// that is given an object does not run them.
    pub fn gather_constructors(&mut self, name: &str) {
        // SAFETY: the list has the form that LLVM's verifier demands: `{priority, function, data}`.
        unsafe {
            let global = LLVMGetNamedGlobal(self.raw, c"llvm.global_ctors".as_ptr());
            if global.is_null() {
                return;
            }
            let list = LLVMGetInitializer(global);
            let entries = (0..LLVMGetNumOperands(list) as u32).map(|at| LLVMGetOperand(list, at));
            let mut entries: Vec<_> = entries.collect();
            entries.sort_by_key(|&entry| LLVMConstIntGetZExtValue(LLVMGetOperand(entry, 0)));

            let (context, unnamed) = (LLVMGetModuleContext(self.raw), c"".as_ptr());
            let plain = LLVMFunctionType(LLVMVoidTypeInContext(context), null_mut(), 0, 0);
            let function = LLVMAddFunction(self.raw, c_string(name).as_ptr(), plain);
            let builder = LLVMCreateBuilderInContext(context);
            LLVMPositionBuilderAtEnd(
                builder,
                LLVMAppendBasicBlockInContext(context, function, unnamed),
            );
            for entry in entries {
                LLVMBuildCall2(builder, plain, LLVMGetOperand(entry, 1), null_mut(), 0, unnamed);
            }
            LLVMBuildRetVoid(builder);
            LLVMDisposeBuilder(builder);
            LLVMDeleteGlobal(global);
        }
    }

    pub fn optimize(&mut self) -> Result<(), String> {
        let level = self.machine.level;
        // No target has instructions for the matrix intrinsics, and the default passes leave them.
        let has_matrices = self.function_names().any(|name| name.starts_with(b"llvm.matrix."));
        let first = if has_matrices { "function(lower-matrix-intrinsics)," } else { "" };
        let passes = c_string(&format!("{first}default<O{level}>"));
        // SAFETY: the options outlive the run, and an error's message is copied before it is freed.
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            LLVMPassBuilderOptionsSetLoopVectorization(options, (level >= 2).into());
            LLVMPassBuilderOptionsSetSLPVectorization(options, (level >= 2).into());
            let error = LLVMRunPasses(self.raw, passes.as_ptr(), self.machine.raw, options);
            LLVMDisposePassBuilderOptions(options);
            if error.is_null() {
                return Ok(());
            }
            let message = LLVMGetErrorMessage(error);
            let text = CStr::from_ptr(message).to_string_lossy().into_owned();
            LLVMDisposeErrorMessage(message);
            Err(text)
        }
    }

    pub fn assembly(self) -> Result<String, String> {
        let bytes = self.emit(LLVMCodeGenFileType::LLVMAssemblyFile)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Assembles the very text that the trace shows. That is also quicker than generating the code
    /// a second time.
    pub fn assemble(assembly: &str, machine: &'m Machine) -> Result<Vec<u8>, String> {
        // SAFETY: the text is copied into the new module.
        let carrier = Self::create(machine, |context| unsafe {
            let module = LLVMModuleCreateWithNameInContext(c"".as_ptr(), context);
            LLVMSetModuleInlineAsm2(module, assembly.as_ptr().cast(), assembly.len());
            module
        });
        carrier.ok_or("LLVM made no module")?.emit(LLVMCodeGenFileType::LLVMObjectFile)
    }

    fn emit(self, kind: LLVMCodeGenFileType) -> Result<Vec<u8>, String> {
        let (machine, mut error, mut buffer) = (self.machine.raw, null_mut(), null_mut());
        // SAFETY: the buffer is read only after a success, and before it is freed.
        let bytes = unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(machine, self.raw, kind, &mut error, &mut buffer)
                != 0
            {
                return Err(take_message(error));
            }
            let start = LLVMGetBufferStart(buffer).cast::<u8>();
            let bytes = std::slice::from_raw_parts(start, LLVMGetBufferSize(buffer)).to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            bytes
        };
        ERRORS.take().into_iter().next().map_or(Ok(bytes), Err)
    }
}

impl Drop for LlvmModule<'_> {
    fn drop(&mut self) {
        // SAFETY: we own the context, which owns the module.
        unsafe { LLVMContextDispose(LLVMGetModuleContext(self.raw)) }
    }
}
