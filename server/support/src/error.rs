//! A kernel's error, kept for the thread that called it.

use std::{cell::Cell, ffi::c_char, ptr};

thread_local!(static ERROR: Cell<*const c_char> = const { Cell::new(ptr::null()) });

/// Keeps the first message of a call. It must be a constant: it is not copied.
#[unsafe(no_mangle)]
pub extern "C" fn lowerdeck_report_error(message: *const c_char) {
    if ERROR.get().is_null() {
        ERROR.set(message);
    }
}

/// The message of this thread's last failed call, once; else null.
#[unsafe(no_mangle)]
pub extern "C" fn lowerdeck_take_error() -> *const c_char {
    ERROR.replace(ptr::null())
}
