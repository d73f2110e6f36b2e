//! Strings on their way into and out of LLVM's C API.

use std::ffi::{CStr, CString, c_char};

/// Takes a string that LLVM allocated.
///
/// # Safety
/// The pointer is null or comes from a call whose result `LLVMDisposeMessage` frees.
pub unsafe fn take_message(message: *mut c_char) -> String {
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
pub fn c_string(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}
