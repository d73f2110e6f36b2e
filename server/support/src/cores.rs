//! Keeps a helper off its caller's core. Linux may wake it there, and then takes longer to move it
//! than a hundred kernel calls do.

use std::ffi::c_int;

/// libc's `cpu_set_t`.
type Cores = [u64; 16];

unsafe extern "C" {
    safe fn sched_getcpu() -> c_int;
    fn sched_getaffinity(thread: c_int, size: usize, cores: *mut Cores) -> c_int;
    fn sched_setaffinity(thread: c_int, size: usize, cores: *const Cores) -> c_int;
}

pub fn current() -> usize {
    sched_getcpu().max(0) as usize
}

/// Moves this thread to another core, if there is one for each of `threads`. It is not pinned
/// there.
pub fn leave(core: usize, threads: usize) {
    let mut allowed = Cores::default();
    // SAFETY: the sets have the size given, and zero names this thread. A failure changes nothing.
    unsafe {
        sched_getaffinity(0, size_of::<Cores>(), &mut allowed);
        let (mut others, count) =
            (allowed, allowed.iter().map(|word| word.count_ones()).sum::<u32>());
        if let Some(word) = others.get_mut(core / 64).filter(|_| threads <= count as usize) {
            *word &= !(1 << (core % 64));
            sched_setaffinity(0, size_of::<Cores>(), &others);
            sched_setaffinity(0, size_of::<Cores>(), &allowed);
        }
    }
}
