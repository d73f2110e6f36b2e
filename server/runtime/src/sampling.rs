//! Notes where the program is, each time that a timer rings.

#![allow(unsafe_code)]

use std::{
    ffi::{c_int, c_void},
    ptr::null_mut,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

/// Prime, so that it does not keep step with a loop.
const MICROS: i64 = 211;
const MAX_SAMPLES: usize = 1 << 15;

/// The program's own code has been called, and has not returned.
pub static IN_A_CALL: AtomicBool = AtomicBool::new(false);
static PLACES: [AtomicUsize; MAX_SAMPLES] = [const { AtomicUsize::new(0) }; MAX_SAMPLES];
static COUNT: AtomicUsize = AtomicUsize::new(0);

extern "C" fn note(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: with `SA_SIGINFO`, the kernel passes the state of the thread that it interrupted.
    let registers = unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext };
    #[cfg(target_arch = "x86_64")]
    let address = registers.gregs[libc::REG_RIP as usize] as usize;
    #[cfg(target_arch = "aarch64")]
    let address = registers.pc as usize;
    if IN_A_CALL.load(Relaxed)
        && let Some(place) = PLACES.get(COUNT.fetch_add(1, Relaxed))
    {
        place.store(address, Relaxed);
    }
}

fn ring_every(micros: i64) {
    let it_value = libc::timeval { tv_sec: 0, tv_usec: micros };
    let timer = libc::itimerval { it_interval: it_value, it_value };
    // SAFETY: the timer outlives the call. That of CPU time would ring only on the kernel's ticks.
    unsafe { libc::syscall(libc::SYS_setitimer, libc::ITIMER_REAL, &raw const timer, 0) };
}

/// The addresses at which the program was found while `work` ran.
pub fn during<T>(work: impl FnOnce() -> T) -> (T, Vec<usize>) {
    // SAFETY: all zeros is a valid `sigaction`, and the handler touches only atomics.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = note as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
        libc::sigaction(libc::SIGALRM, &action, null_mut());
    }
    ring_every(MICROS);
    let result = work();
    ring_every(0);
    (result, PLACES.iter().take(COUNT.load(Relaxed)).map(|it| it.load(Relaxed)).collect())
}
