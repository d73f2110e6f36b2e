//! Memory that compiled code reads and writes, and the elements in it.

#![allow(unsafe_code)]

use half::{bf16, f16};
use lowerdeck_api::{ElemType, Element, SmallFloat};
use lowerdeck_support::{lowerdeck_alloc, lowerdeck_free, narrow_to_odd};
use std::{
    ffi::c_void,
    ops::{Deref, DerefMut},
};

/// What `memref.alloc` gives, and so what vector code may assume.
pub const ALIGNMENT: usize = 64;

/// Zeroed, aligned bytes.
pub struct Buffer {
    block: *mut c_void,
    start: *mut u8,
    length: usize,
}

impl Buffer {
    pub fn new(length: usize) -> Option<Self> {
        let block = lowerdeck_alloc(length.checked_add(ALIGNMENT)?);
        // SAFETY: the block has room for `length` bytes after the next aligned address.
        (!block.is_null()).then(|| unsafe {
            let start = block.cast::<u8>().add(block.align_offset(ALIGNMENT));
            start.write_bytes(0, length);
            Self { block, start, length }
        })
    }

    /// For compiled code, which may write through it.
    pub fn address(&self) -> usize {
        self.start as usize
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: we own these bytes, and no compiled code runs while they are borrowed.
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.length) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the block is ours; compiled code is never given its address.
        unsafe { lowerdeck_free(self.block) }
    }
}

/// Writes a value over the bytes of one element. Integers wrap, and floats round to nearest.
pub fn encode(value: Element, dtype: ElemType, bytes: &mut [u8]) {
    let (re, im) = value.as_complex();
    match dtype {
        ElemType::F16 => bytes.copy_from_slice(&f16::from_f32(narrow_to_odd(re)).to_le_bytes()),
        ElemType::Bf16 => bytes.copy_from_slice(&bf16::from_f32(narrow_to_odd(re)).to_le_bytes()),
        ElemType::F32 => bytes.copy_from_slice(&(re as f32).to_le_bytes()),
        ElemType::F64 => bytes.copy_from_slice(&re.to_le_bytes()),
        _ if let Some(format) = SmallFloat::of(dtype) => bytes[0] = format.encode(re),
        ElemType::C64 | ElemType::C128 => {
            let (first, second) = bytes.split_at_mut(dtype.real().bytes());
            encode(Element::Float(re), dtype.real(), first);
            encode(Element::Float(im), dtype.real(), second);
        }
        _ => {
            let whole = value.as_int().unwrap_or(re as i128);
            let whole = if dtype == ElemType::I1 { whole & 1 } else { whole };
            bytes.copy_from_slice(&whole.to_le_bytes()[..dtype.bytes()]);
        }
    }
}
