//! Reads the descriptors of memrefs that a program has made.

#![allow(unsafe_code)]

use crate::placement::Strided;

pub const WORD: usize = size_of::<usize>();
/// What MLIR puts in place of the allocated pointer of a global.
pub const GLOBAL: usize = 0xdead_beef;

pub fn word(address: usize, index: usize) -> usize {
    // SAFETY: the program says where its descriptors are, and it can do worse itself.
    unsafe { ((address + index * WORD) as *const usize).read_unaligned() }
}

/// The base and the numbers of the ranked descriptor at an address.
pub fn read_descriptor(descriptor: usize, rank: usize) -> (usize, Strided) {
    let list = |first: usize| (first..first + rank).map(move |index| word(descriptor, index));
    let stored = Strided {
        offset: word(descriptor, 2) as i64,
        sizes: list(3).map(|size| size as u64).collect(),
        strides: list(3 + rank).map(|stride| stride as i64).collect(),
    };
    (word(descriptor, 1), stored)
}
