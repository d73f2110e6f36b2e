//! LLVM's code generators.

use crate::{
    Arch, Cpu, LlvmError,
    arch::TRIPLE,
    strings::{c_string, take_message},
};
use llvm_sys::{target::*, target_machine::*};
use std::ptr::null_mut;

/// LLVM's code generator for one CPU or GPU, at one level.
pub struct Machine {
    pub(super) raw: LLVMTargetMachineRef,
    pub(super) level: u8,
    /// The features as they were asked for, with those of [`FLUSHING`] still on.
    pub(super) all_features: String,
}

/// LLVM would round to bf16 with these instructions of x86, which make zero of a denormal.
const FLUSHING: &str = "-avx512bf16,-avxneconvert";

impl Machine {
    pub fn new(cpu: &Cpu, level: u8) -> Result<Self, LlvmError> {
        let off = if cpu.triple.starts_with("x86") { FLUSHING } else { "" };
        let features = format!("{},{off}", cpu.features);
        let mut machine = Self::of([&cpu.triple, &cpu.name, features.trim_matches(',')], level)?;
        machine.all_features.clone_from(&cpu.features);
        Ok(machine)
    }

    pub fn for_gpu(arch: &Arch, level: u8) -> Result<Self, LlvmError> {
        Self::of([TRIPLE, &arch.name, &arch.features], level)
    }

    pub fn data_layout(&self) -> String {
        // SAFETY: the layout is freed after its text is taken.
        unsafe {
            let layout = LLVMCreateTargetDataLayout(self.raw);
            let text = take_message(LLVMCopyStringRepOfTargetData(layout));
            LLVMDisposeTargetData(layout);
            text
        }
    }

    fn of(names: [&str; 3], level: u8) -> Result<Self, LlvmError> {
        use LLVMCodeGenOptLevel::*;
        let effort = match level {
            0 => LLVMCodeGenLevelNone,
            1 => LLVMCodeGenLevelLess,
            2 => LLVMCodeGenLevelDefault,
            _ => LLVMCodeGenLevelAggressive,
        };
        let [triple, name, features] = names.map(c_string);
        let (mut target, mut error) = (null_mut(), null_mut());
        // SAFETY: the strings outlive the calls, and `target` is used only if it was found.
        unsafe {
            if LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut error) != 0 {
                return Err(LlvmError(take_message(error)));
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
            Ok(Self { raw, level, all_features: names[2].into() })
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: we own it, and the modules that borrow it are gone.
        unsafe { LLVMDisposeTargetMachine(self.raw) }
    }
}
