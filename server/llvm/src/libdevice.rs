//! Links NVIDIA's math library into a GPU's module.

use crate::{
    LlvmError, LlvmModule,
    lists::{functions, name_of},
};
use llvm_sys::{
    LLVMLinkage::{LLVMInternalLinkage, LLVMLinkOnceODRLinkage},
    bit_reader::LLVMGetBitcodeModuleInContext2,
    core::*,
};
use lowerdeck_runtime::gpu::LIBDEVICE_PREFIX;
use std::ptr::null_mut;

/// Functions that are one exact instruction, with LLVM's names for them. libdevice's `sqrtf` would
/// be an approximation.
const INSTRUCTIONS: [(&str, &str); 9] = [
    ("sqrt", "sqrt"),
    ("fabs", "fabs"),
    ("fma", "fma"),
    ("floor", "floor"),
    ("ceil", "ceil"),
    ("rint", "roundeven"),
    ("copysign", "copysign"),
    ("fmax", "maxnum"),
    ("fmin", "minnum"),
];

fn instruction_for(function: &str) -> Option<String> {
    INSTRUCTIONS.iter().find_map(|(name, intrinsic)| match function.strip_prefix(name)? {
        "" => Some(format!("llvm.{intrinsic}.f64")),
        "f" => Some(format!("llvm.{intrinsic}.f32")),
        _ => None,
    })
}

impl LlvmModule<'_> {
    /// Takes in the functions that the module calls, if there is a library.
    pub fn link_libdevice(&mut self, bitcode: Option<&'static [u8]>) -> Result<(), LlvmError> {
        let mut is_needed = false;
        for function in self.declarations() {
            let name = name_of(function);
            let Some(name) = name.strip_prefix(LIBDEVICE_PREFIX) else { continue };
            match instruction_for(name) {
                Some(intrinsic) => self.redirect(function, &intrinsic),
                None => is_needed = true,
            }
        }
        let Some(bitcode) = bitcode.filter(|_| is_needed) else { return Ok(()) };
        // SAFETY: the bitcode outlives the module that reads it on demand, which the link takes.
        unsafe {
            let (start, context) = (bitcode.as_ptr().cast(), LLVMGetModuleContext(self.raw));
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRange(start, bitcode.len(), c"".as_ptr(), 0);
            let mut library = null_mut();
            if LLVMGetBitcodeModuleInContext2(context, buffer, &mut library) != 0 {
                return Err(LlvmError(
                    "The libdevice that is installed is not LLVM bitcode.".into(),
                ));
            }
            // The linker takes a function of this linkage only if it is called.
            let defined = functions(library).filter(|&it| LLVMIsDeclaration(it) == 0);
            defined.for_each(|function| LLVMSetLinkage(function, LLVMLinkOnceODRLinkage));
            self.link(library)
        }
    }

    /// Only a kernel can be called from outside, so the optimizer may drop what it has inlined.
    /// A module with no kernel keeps all that it has.
    pub fn hide_all_but_kernels(&mut self) {
        let (kernels, declared) = (self.kernels(), self.declarations());
        let others = self.functions().filter(|it| !kernels.contains(it) && !declared.contains(it));
        for function in others.filter(|_| !kernels.is_empty()) {
            // SAFETY: the function is live, and has a body.
            unsafe { LLVMSetLinkage(function, LLVMInternalLinkage) }
        }
    }
}
