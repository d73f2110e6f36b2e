//! Advice to the kernel on the memory of large tensors.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

const HUGE_PAGE: usize = 2 << 20;

pub fn is_large(bytes: &[u8]) -> bool {
    bytes.len() >= HUGE_PAGE
}

/// For the room that is left in `bytes`. Small pages take longer to fault in than to fill.
pub fn prefer_huge_pages(bytes: &mut Vec<u8>) {
    let spare = bytes.spare_capacity_mut();
    // SAFETY: this advice changes no contents.
    unsafe { advise(spare.as_ptr() as usize, spare.len(), libc::MADV_HUGEPAGE) }
}

/// Gives the memory under large `bytes` back, whoever allocated it.
///
/// # Safety
/// Nothing may count on their contents afterwards.
pub unsafe fn discard(bytes: *const [u8]) {
    // SAFETY: as the caller promises.
    unsafe { advise(bytes.addr(), bytes.len(), libc::MADV_DONTNEED) }
}

/// For the huge pages that lie wholly within the range.
unsafe fn advise(start: usize, length: usize, advice: c_int) {
    let skipped = start.wrapping_neg() % HUGE_PAGE;
    let length = length.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the caller answers for what the advice does.
        unsafe { libc::madvise(start.wrapping_add(skipped) as *mut c_void, length, advice) };
    }
}
