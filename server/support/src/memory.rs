//! Buffers for results. They come from `malloc`, so `free` takes them too; but a large one given to
//! [`lowerdeck_free`] is kept for the next call, which then need not fault its pages in again.

use std::{
    ffi::{c_int, c_void},
    sync::{Mutex, PoisonError},
};

unsafe extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    fn malloc_usable_size(block: *mut c_void) -> usize;
    fn free(block: *mut c_void);
    fn madvise(start: *mut c_void, length: usize, advice: c_int) -> c_int;
}

const MADV_HUGEPAGE: c_int = 14;

/// Below this, `malloc` itself reuses memory.
const LARGE: usize = 64 << 10;
const HUGE_PAGE: usize = 2 << 20;
const MAX_KEPT: usize = 4;

struct Buffer {
    address: usize,
    size: usize,
}

static KEPT: Mutex<Vec<Buffer>> = Mutex::new(Vec::new());

/// As `malloc`.
#[unsafe(no_mangle)]
pub extern "C" fn lowerdeck_alloc(size: usize) -> *mut c_void {
    if size >= LARGE {
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |buffer: &Buffer| size <= buffer.size && buffer.size / 2 < size;
        if let Some(index) = kept.iter().rposition(fits) {
            return kept.remove(index).address as *mut c_void;
        }
    }
    // SAFETY: the advice covers only whole pages of the new block, and does not change their
    // contents.
    unsafe {
        let block = malloc(size);
        if !block.is_null() && size >= 2 * HUGE_PAGE {
            let skipped = block.align_offset(HUGE_PAGE);
            madvise(block.add(skipped), (size - skipped) & !(HUGE_PAGE - 1), MADV_HUGEPAGE);
        }
        block
    }
}

/// As `free`.
///
/// # Safety
/// The block is null, or comes from `malloc` or [`lowerdeck_alloc`] and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lowerdeck_free(mut block: *mut c_void) {
    // SAFETY: as the caller promises; a kept block is freed only when it leaves the list.
    unsafe {
        let size = malloc_usable_size(block);
        if size >= LARGE {
            let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
            kept.push(Buffer { address: block as usize, size });
            if kept.len() <= MAX_KEPT {
                return;
            }
            block = kept.remove(0).address as *mut c_void;
        }
        free(block);
    }
}

/// What `finalize-memref-to-llvm{use-generic-functions}` calls for `memref.alloc`.
#[unsafe(no_mangle)]
pub extern "C" fn _mlir_memref_to_llvm_alloc(size: usize) -> *mut c_void {
    lowerdeck_alloc(size)
}

/// # Safety
/// As for [`lowerdeck_free`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _mlir_memref_to_llvm_free(block: *mut c_void) {
    // SAFETY: as the caller promises.
    unsafe { lowerdeck_free(block) }
}
