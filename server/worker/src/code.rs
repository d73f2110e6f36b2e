//! A fork leaves the binary's code unmapped. A spare process has time to map it in one go, which
//! spares its job a thousand page faults. Jobs run little of it, and to map all takes longer than
//! most jobs do.

#![allow(unsafe_code)]

use itertools::Itertools;
use std::{ffi::c_void, fs::File, io, ops::Range, os::unix::fs::FileExt};

const PAGE: usize = 4096;
/// In each page's word of `/proc/self/pagemap`.
const PRESENT: u64 = 1 << 63;

/// Stretches of the binary's code and constants, by their addresses.
#[derive(Default)]
pub struct Code(Vec<Range<usize>>);

impl Code {
    /// What this process has touched so far.
    pub fn in_use() -> io::Result<Self> {
        unsafe extern "C" {
            static __executable_start: u8;
            static etext: u8;
        }
        let pages = &raw const __executable_start as usize / PAGE..&raw const etext as usize / PAGE;
        let mut words = vec![[0; 8]; pages.len()];
        let at = (pages.start * size_of::<u64>()) as u64;
        File::open("/proc/self/pagemap")?.read_exact_at(words.as_flattened_mut(), at)?;
        let present = pages.zip(words).filter(|(_, word)| u64::from_ne_bytes(*word) & PRESENT != 0);
        let stretches = present
            .map(|(page, _)| page * PAGE..(page + 1) * PAGE)
            .coalesce(|x, y| if x.end == y.start { Ok(x.start..y.end) } else { Err((x, y)) });
        Ok(Self(stretches.collect()))
    }

    pub fn map(&self) {
        for stretch in &self.0 {
            let start = stretch.start as *mut c_void;
            // SAFETY: the advice only reads pages of our own.
            unsafe { libc::madvise(start, stretch.len(), libc::MADV_POPULATE_READ) };
        }
    }
}
