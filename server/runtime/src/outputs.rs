//! From memory to the tensors of a trace.

#![allow(unsafe_code)]

use crate::{buffer::Placement, packing};
use lowerdeck_api::{ElemType, Element, Numbers, Summary, Tensor};

/// Elements somewhere in this process.
pub struct View {
    pub dtype: ElemType,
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
        Numbers::from_bytes(self.dtype, bytes)
    }

    /// One that is summarised keeps all its numbers too if they fit in `room`, which they use up.
    pub fn to_tensor(&self, whole: bool, room: &mut u64) -> Tensor {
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
