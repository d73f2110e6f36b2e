//! Has a job that crashes while it compiles say where, as LLVM's own tools do.

#![allow(unsafe_code)]

use crate::symbols;
use libc::{c_char, c_int, c_void};
use std::{ffi::CStr, io::Write, ptr::null_mut};

const SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP];
const MAX_FRAMES: usize = 64;
/// The handler has a stack of its own, as the crash may be that of a full one.
const STACK_BYTES: usize = 256 << 10;

pub fn print_on_crash() {
    let stack = Box::leak(Box::<[u8]>::new_uninit_slice(STACK_BYTES)).as_mut_ptr().cast();
    // SAFETY: the stack is never freed, and all zeros is a valid `sigaction`.
    unsafe {
        libc::sigaltstack(
            &libc::stack_t { ss_sp: stack, ss_flags: 0, ss_size: STACK_BYTES },
            null_mut(),
        );
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = report as *const () as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_NODEFER;
        for signal in SIGNALS {
            libc::sigaction(signal, &action, null_mut());
        }
    }
}

/// What a user's program prints is its own.
pub fn stop_printing() {
    for signal in SIGNALS {
        // SAFETY: this only removes a handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// It allocates, which may crash in a broken heap. The job then ends with what it has printed.
extern "C" fn report(signal: c_int) {
    stop_printing();
    let mut frames = [null_mut::<c_void>(); MAX_FRAMES];
    // SAFETY: the array has room for that many.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), MAX_FRAMES as c_int) };
    let _ = writeln!(std::io::stderr());
    for (number, &address) in frames.iter().take(count as usize).enumerate() {
        let _ = writeln!(std::io::stderr(), "{number} {}", describe(address));
    }
    // SAFETY: always allowed.
    unsafe { libc::raise(signal) };
}

fn describe(address: *mut c_void) -> String {
    // SAFETY: all zeros is a valid `Dl_info`, and the texts that it is given last as the libraries do.
    unsafe {
        let [mut found, mut own] = [std::mem::zeroed::<libc::Dl_info>(); 2];
        libc::dladdr(address, &mut found);
        libc::dladdr(report as *const c_void, &mut own);
        let offset = address.addr() - found.dli_fbase.addr();
        if found.dli_fbase == own.dli_fbase {
            return format!("lowerdeck {offset:#x} {}{offset:x}", symbols::OWN);
        }
        let text = |it: *const c_char| (!it.is_null()).then(|| CStr::from_ptr(it));
        let path = text(found.dli_fname).unwrap_or(c"?").to_string_lossy();
        let symbol = text(found.dli_sname).map(symbols::demangled).unwrap_or_default();
        format!("{} {offset:#x} {symbol}", path.rsplit('/').next().unwrap_or_default())
    }
}
