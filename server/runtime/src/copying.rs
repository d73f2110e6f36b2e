//! `memrefCopy`, which lowered code calls for a copy with strides. It is the one function of MLIR's
//! runner libraries that a program needs without naming it.

#![allow(unsafe_code)]

use crate::{
    descriptor::{read_descriptor, word},
    placement::Placement,
};

/// Takes the addresses of two unranked memrefs of one shape, and copies in row-major order.
pub unsafe extern "C" fn memref_copy(size: usize, from: usize, to: usize) {
    let [from, to] = [from, to].map(|at| {
        let (base, stored) = read_descriptor(word(at, 1), word(at, 0));
        let (starts, length) = Placement::from(stored).runs();
        let places =
            starts.flat_map(move |start| (0..length as i64).map(move |it| start.wrapping_add(it)));
        places.map(move |place| base.wrapping_add((place as usize).wrapping_mul(size)) as *mut u8)
    });
    // SAFETY: the program's own copy.
    from.zip(to).for_each(|(from, to)| unsafe { to.copy_from(from, size) });
}
