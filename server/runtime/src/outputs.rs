//! From memory to the tensors of a trace.

#![allow(unsafe_code)]

use crate::{buffer::encode, packing, pages, placement::Placement};
use lowerdeck_api::{ElemType, Element, Numbers, Summary, Tensor, TypeClass, WrittenArgument};
use std::time::Duration;

/// Elements somewhere in this process.
pub struct View {
    pub dtype: ElemType,
    /// As [`crate::Slot::bits`].
    pub bits: Option<u32>,
    pub base: usize,
    pub placement: Placement,
}

impl View {
    /// The program said where they are. If it lied, the job crashes, and that is its diagnostic.
    fn runs(&self) -> impl Iterator<Item = &[u8]> {
        let ((starts, length), size) = (self.placement.runs(), self.dtype.bytes());
        let length = (length as usize).saturating_mul(size).min(isize::MAX as usize);
        starts.map(move |start| {
            let address =
                self.base.wrapping_add_signed((start as isize).wrapping_mul(size as isize));
            // SAFETY: this process is given over to the program, which can do worse itself.
            unsafe { std::slice::from_raw_parts(address as *const u8, length) }
        })
    }

    fn elements(&self) -> impl Iterator<Item = &[u8]> {
        self.runs().flat_map(|run| run.chunks_exact(self.dtype.bytes()))
    }

    fn copied(&self) -> Numbers {
        let size = (self.placement.count() as usize).saturating_mul(self.dtype.bytes());
        let mut bytes = Vec::with_capacity(size);
        self.runs().for_each(|run| bytes.extend_from_slice(run));
        if self.dtype == ElemType::I1 {
            // LLVM leaves the other bits open, and NumPy reads them.
            bytes.iter_mut().for_each(|byte| *byte &= 1);
        }
        Numbers::from_bytes(self.dtype, bytes)
    }

    pub fn overlaps(&self, bytes: &[u8]) -> bool {
        let other = bytes.as_ptr_range();
        self.runs().map(<[u8]>::as_ptr_range).any(|it| it.start < other.end && other.start < it.end)
    }

    /// # Safety
    /// As for [`pages::discard`].
    pub unsafe fn discard(&self) {
        // SAFETY: as the caller promises.
        self.runs().for_each(|run| unsafe { pages::discard(run) });
    }

    /// In row-major order, with each integer extended from its own bits to all of its bytes.
    fn widened(&self, bits: u32) -> Vec<u8> {
        let (dtype, spare) = (self.dtype, 64 - bits);
        let mut bytes: Vec<_> = self.runs().flatten().copied().collect();
        for element in bytes.chunks_exact_mut(dtype.bytes()) {
            let raised = element.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte)) << spare;
            let number = match dtype.class() {
                TypeClass::Signed => Element::Int(raised as i64 >> spare),
                _ => Element::unsigned(raised >> spare),
            };
            encode(number, dtype, element);
        }
        bytes
    }

    /// One that is summarised keeps all its numbers too if they fit in `room`, which they use up.
    pub fn to_tensor(&self, whole: bool, room: &mut u64) -> Tensor {
        if let Some(bytes) = self.bits.map(|bits| self.widened(bits)) {
            let placement = Placement::row_major(&self.placement.shape);
            return Self { bits: None, base: bytes.as_ptr() as usize, placement, ..*self }
                .to_tensor(whole, room);
        }
        let (dtype, count) = (self.dtype, self.placement.count());
        let blank = Tensor::blank(dtype, self.placement.shape.clone());
        let strings = || self.elements().map(packing::held_at);
        match (dtype.is_bytes(), whole || count <= Tensor::MAX_DATA) {
            (true, true) => Tensor { strings: Some(strings().collect()), ..blank },
            (true, false) => Tensor {
                summary: Some(Summary::of_strings(strings())),
                first_strings: Some(strings().take(Tensor::FIRST).collect()),
                ..blank
            },
            (false, true) => Tensor { data: Some(self.copied()), ..blank },
            (false, false) => {
                let first = match room.checked_sub(count.saturating_mul(dtype.bytes() as u64)) {
                    Some(left) => {
                        *room = left;
                        self.copied()
                    }
                    None => {
                        let bytes = self.elements().take(Tensor::FIRST).flatten().copied();
                        Numbers::from_bytes(dtype, bytes.collect::<Vec<_>>())
                    }
                };
                let numbers = self.elements().map(|bytes| Element::from_bytes(bytes, dtype));
                Tensor { summary: Some(Summary::of(numbers)), first: Some(first), ..blank }
            }
        }
    }
}

/// What a call gave.
pub struct Results {
    pub outputs: Vec<Tensor>,
    pub written: Vec<WrittenArgument>,
    pub took: Duration,
}
