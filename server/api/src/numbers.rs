//! The numbers of a tensor, as bytes that clones share.

use crate::{
    ElemType, Element,
    packed::{Packed, Packing, put_varint, take_varint},
};
use bytes::Bytes;
use serde::{Serialize, Serializer};
use std::fmt;

/// Flat and row-major. Those from memory or a file lie as they did there. Those from JSON or a
/// person may have no type yet, and are kept exactly as they were written.
#[derive(Clone)]
pub struct Numbers(pub(crate) Packed);

impl Numbers {
    pub const fn new() -> Self {
        Self(Packed::empty(Packing::Tagged))
    }

    /// Takes whole little-endian elements, without copying them.
    pub fn from_bytes(dtype: ElemType, bytes: impl Into<Bytes>) -> Self {
        let bytes: Bytes = bytes.into();
        Self(Packed { packing: Packing::Typed(dtype), count: bytes.len() / dtype.bytes(), bytes })
    }

    /// Their type and their bytes, if they lie as in memory.
    pub fn typed(&self) -> Option<(ElemType, &[u8])> {
        match self.0.packing {
            Packing::Typed(dtype) => Some((dtype, &self.0.bytes)),
            Packing::Tagged | Packing::Strings => None,
        }
    }

    pub fn len(&self) -> usize {
        self.0.count
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> Elements<'_> {
        Elements { dtype: self.typed().map(|(dtype, _)| dtype), rest: &self.0.bytes }
    }

    /// Goes through those before it, unless they are [typed](Self::typed).
    pub fn get(&self, index: usize) -> Option<Element> {
        self.iter().nth(index)
    }

    /// A copy, which lets the rest be freed.
    pub fn first(&self, count: usize) -> Self {
        match self.typed() {
            Some((dtype, bytes)) => {
                Self::from_bytes(dtype, bytes[..count.min(self.len()) * dtype.bytes()].to_vec())
            }
            None => self.iter().take(count).collect(),
        }
    }

    /// Several times their size: for a few numbers only.
    pub fn to_vec(&self) -> Vec<Element> {
        self.iter().collect()
    }
}

impl Default for Numbers {
    fn default() -> Self {
        Self::new()
    }
}

mod tag {
    pub const FALSE: u8 = 0;
    pub const TRUE: u8 = 1;
    pub const POSITIVE: u8 = 2;
    pub const NEGATIVE: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const COMPLEX: u8 = 5;
}

#[derive(Default)]
pub(crate) struct NumbersBuilder {
    count: usize,
    bytes: Vec<u8>,
}

impl NumbersBuilder {
    pub fn push(&mut self, number: Element) {
        // A round number has its zeros at the low end, and a varint drops those at the high end.
        let word = |float: f64| float.to_bits().swap_bytes();
        let (tag, words) = match number {
            Element::Bool(false) => (tag::FALSE, [None, None]),
            Element::Bool(true) => (tag::TRUE, [None, None]),
            Element::Int(value @ 0..) => (tag::POSITIVE, [Some(value as u64), None]),
            Element::Int(value) => (tag::NEGATIVE, [Some(!value as u64), None]),
            Element::Uint(value) => (tag::POSITIVE, [Some(value), None]),
            Element::Float(value) => (tag::FLOAT, [Some(word(value)), None]),
            Element::Complex(re, im) => (tag::COMPLEX, [Some(word(re)), Some(word(im))]),
        };
        self.bytes.push(tag);
        words.into_iter().flatten().for_each(|word| put_varint(word, &mut self.bytes));
        self.count += 1;
    }

    pub fn finish(self) -> Numbers {
        let bytes = self.bytes.into_boxed_slice().into();
        Numbers(Packed { packing: Packing::Tagged, count: self.count, bytes })
    }
}

fn take_tagged(from: &mut &[u8]) -> Option<Element> {
    let float = |from: &mut &[u8]| Some(f64::from_bits(take_varint(from)?.swap_bytes()));
    Some(match *from.split_off_first()? {
        tag::FALSE => Element::Bool(false),
        tag::TRUE => Element::Bool(true),
        tag::POSITIVE => Element::unsigned(take_varint(from)?),
        tag::NEGATIVE => Element::Int(!take_varint(from)? as i64),
        tag::FLOAT => Element::Float(float(from)?),
        tag::COMPLEX => Element::Complex(float(from)?, float(from)?),
        _ => return None,
    })
}

impl FromIterator<Element> for Numbers {
    fn from_iter<I: IntoIterator<Item = Element>>(numbers: I) -> Self {
        let mut builder = NumbersBuilder::default();
        numbers.into_iter().for_each(|number| builder.push(number));
        builder.finish()
    }
}

/// Decodes [`Numbers`] one at a time.
#[derive(Clone)]
pub struct Elements<'a> {
    dtype: Option<ElemType>,
    rest: &'a [u8],
}

impl Iterator for Elements<'_> {
    type Item = Element;

    #[inline]
    fn next(&mut self) -> Option<Element> {
        match self.dtype {
            Some(dtype) => Some(Element::from_bytes(self.rest.split_off(..dtype.bytes())?, dtype)),
            None => take_tagged(&mut self.rest),
        }
    }

    fn nth(&mut self, skipped: usize) -> Option<Element> {
        match self.dtype {
            Some(dtype) => {
                let start = skipped.saturating_mul(dtype.bytes());
                self.rest = self.rest.get(start..).unwrap_or_default();
            }
            None => self.take(skipped).for_each(drop),
        }
        self.next()
    }
}

impl<'a> IntoIterator for &'a Numbers {
    type Item = Element;
    type IntoIter = Elements<'a>;

    fn into_iter(self) -> Elements<'a> {
        self.iter()
    }
}

impl PartialEq for Numbers {
    fn eq(&self, other: &Self) -> bool {
        // So that a list with a NaN equals its copy.
        let [ours, theirs] = [self, other].map(|it| (it.0.packing, &it.0.bytes));
        ours == theirs || self.iter().eq(other)
    }
}

impl fmt::Debug for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() { to.collect_seq(self) } else { self.0.serialize(to) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_numbers_are_kept_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut number = || {
            let (kind, shift) = (random.u8(..6), random.u32(..64));
            let mut float = || f64::from_bits(random.u64(..) >> shift << shift);
            match kind {
                0 => Element::Float(float()),
                1 => Element::Complex(float(), float()),
                2 => Element::Bool(random.bool()),
                3 => Element::Uint(random.u64(1 << 63..)),
                _ => Element::Int(random.i64(..) >> shift),
            }
        };
        let edges = [Element::Int(i64::MIN), Element::Uint(u64::MAX), Element::Float(-0.0)];
        let written: Vec<_> = (0..5000).map(|_| number()).chain(edges).collect();
        let numbers: Numbers = written.iter().copied().collect();
        assert_eq!((numbers.len(), format!("{numbers:?}")), (5003, format!("{written:?}")));
        assert_eq!((numbers.get(5001), numbers.get(5003)), (Some(edges[1]), None));
    }

    #[test]
    fn short_numbers_take_no_more_room_than_their_json() {
        let numbers: Numbers = [Element::Int(-7), Element::Float(1.5)].into_iter().collect();
        assert!(numbers.0.bytes.len() <= "-7,1.5,".len());
    }

    #[test]
    fn typed_numbers_are_read_in_place() {
        let numbers = Numbers::from_bytes(ElemType::I16, vec![1, 0, 0xff, 0xff, 0, 1]);
        assert_eq!(serde_json::to_string(&numbers).unwrap(), "[1,-1,256]");
        assert_eq!([2, 3].map(|at| numbers.get(at)), [Some(Element::Int(256)), None]);
        assert_eq!(numbers.first(2).to_vec(), [1, -1].map(Element::Int));
    }
}
