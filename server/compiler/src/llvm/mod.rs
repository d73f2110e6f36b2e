//! From the LLVM dialect to machine code, through LLVM's C API.

#![allow(unsafe_code)]

mod constructors;
mod cpu;
mod debug_lines;
pub mod handles;
mod libdevice;
mod libraries;
mod machine;
mod module;
mod simulation;
mod strides;
mod symbols;

pub use cpu::{Cpu, initialize};
pub use libraries::C_INTERFACE;
pub use machine::Machine;
pub use module::LlvmModule;

use std::ffi::{CStr, CString, c_char};

/// Takes a string that LLVM allocated.
///
/// # Safety
/// The pointer is null or comes from a call whose result `LLVMDisposeMessage` frees.
unsafe fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: as the caller promises.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// A text with a NUL in it names nothing, and neither does the empty one.
fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}

pub fn version() -> String {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: it writes three integers.
    unsafe { llvm_sys::core::LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    format!("{major}.{minor}.{patch}")
}
