//! From the LLVM dialect to machine code, through LLVM's C API.

#![allow(unsafe_code)]

mod arch;
mod constructors;
mod cpu;
mod debug_lines;
mod error;
pub mod handles;
mod libdevice;
mod libraries;
mod lists;
mod machine;
mod module;
mod simulation;
mod strides;
mod strings;
mod symbols;
mod weights;

pub use arch::Arch;
pub use cpu::{Cpu, initialize};
pub use error::LlvmError;
pub use libraries::C_INTERFACE;
pub use machine::Machine;
pub use module::LlvmModule;

/// That of LLVM and of MLIR.
pub fn version() -> String {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: it writes three integers.
    unsafe { llvm_sys::core::LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    format!("{major}.{minor}.{patch}")
}
