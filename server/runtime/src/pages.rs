//! Advice to the kernel on the memory of large tensors.

#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    ffi::{c_int, c_void},
};

const HUGE_PAGE: usize = 2 << 20;

pub fn is_large(bytes: &[u8]) -> bool {
    bytes.len() >= HUGE_PAGE
}

/// The system's allocator, which asks for huge pages for large blocks. Small pages take longer to
/// fault in than to fill.
pub struct HugePages;

fn prefer_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !block.is_null() {
        // SAFETY: this advice changes no contents.
        unsafe { advise(block.addr(), size, libc::MADV_HUGEPAGE) }
    }
    block
}

// SAFETY: each call goes to the system's allocator as it came.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        prefer_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above. Such a block may be meant to stay mostly untouched.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        prefer_huge_pages(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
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
