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

    pub fn to_tensor(&self, whole: bool) -> Tensor {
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
            (false, true) => {
                let mut bytes = Vec::with_capacity((count as usize).saturating_mul(dtype.bytes()));
                self.runs().for_each(|run| bytes.extend_from_slice(run));
                Tensor { data: Some(Numbers::from_bytes(dtype, bytes)), ..blank }
            }
            (false, false) => {
                let numbers = self.elements().map(|bytes| Element::from_bytes(bytes, dtype));
                let first: Vec<_> =
                    self.elements().take(Tensor::FIRST).flatten().copied().collect();
                let first = Some(Numbers::from_bytes(dtype, first));
                Tensor { summary: Some(Summary::of(numbers)), first, ..blank }
            }
        }
    }
}
