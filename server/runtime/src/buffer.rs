//! Memory that compiled code reads and writes, and the elements in it.

#![allow(unsafe_code)]

use half::{bf16, f16};
use lowerdeck_api::{ElemType, Element};
use lowerdeck_support::{lowerdeck_alloc, lowerdeck_free, narrow_to_odd};
use std::{
    ffi::c_void,
    ops::{Deref, DerefMut},
};

/// What `memref.alloc` gives, and so what vector code may assume.
const ALIGNMENT: usize = 64;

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

/// Where the elements of a tensor are, in elements from some base.
#[derive(Clone)]
pub struct Placement {
    pub shape: Vec<u64>,
    pub offset: i64,
    pub strides: Vec<i64>,
}

impl Placement {
    /// Row-major, but for the strides that are `fixed`.
    pub fn new(shape: &[u64], offset: i64, fixed: &[Option<i64>]) -> Self {
        let (mut strides, mut next) = (vec![0; shape.len()], 1i64);
        for axis in (0..shape.len()).rev() {
            strides[axis] = fixed.get(axis).copied().flatten().unwrap_or(next);
            let span = strides[axis].saturating_abs().saturating_mul(shape[axis].max(1) as i64);
            next = next.max(span);
        }
        Self { shape: shape.to_vec(), offset, strides }
    }

    pub fn count(&self) -> u64 {
        lowerdeck_api::element_count(&self.shape).unwrap_or(u64::MAX)
    }

    /// How many elements a buffer needs, unless one would fall before its start or too far after.
    pub fn extent(&self) -> Option<usize> {
        if self.count() == 0 {
            return Some(0);
        }
        let (mut low, mut high) = (self.offset, self.offset);
        for (&size, &stride) in self.shape.iter().zip(&self.strides) {
            let reach = stride.checked_mul(i64::try_from(size - 1).ok()?)?;
            (low, high) = (low.checked_add(reach.min(0))?, high.checked_add(reach.max(0))?);
        }
        usize::try_from(low).ok().and(usize::try_from(high).ok()?.checked_add(1))
    }

    /// The elements in row-major order, as stretches of neighbours: where each starts, and the
    /// length of all of them.
    pub fn runs(&self) -> (impl Iterator<Item = i64> + use<>, u64) {
        let (mut outer, mut length) = (self.clone(), 1u64);
        while let Some((&size, &stride)) = outer.shape.last().zip(outer.strides.last())
            && let Some(longer @ 1..) = length.checked_mul(size)
            && (size == 1 || u64::try_from(stride) == Ok(length))
        {
            (_, _, length) = (outer.shape.pop(), outer.strides.pop(), longer);
        }
        (outer.into_places(), length)
    }

    /// Each element's place, in row-major order.
    fn into_places(self) -> impl Iterator<Item = i64> {
        let (mut index, mut place) = (vec![0; self.shape.len()], self.offset);
        (0..self.count()).map(move |_| {
            let current = place;
            for axis in (0..index.len()).rev() {
                index[axis] += 1;
                place = place.wrapping_add(self.strides[axis]);
                if index[axis] < self.shape[axis] {
                    break;
                }
                place = place.wrapping_sub(self.strides[axis].wrapping_mul(index[axis] as i64));
                index[axis] = 0;
            }
            current
        })
    }
}
