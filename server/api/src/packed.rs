//! How a list of values is kept, and how it travels between Lowerdeck's own processes.

use crate::ElemType;
use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Packing {
    /// As in memory: little-endian, with nothing between the elements.
    Typed(ElemType),
    /// Each number after a byte that tells its kind.
    Tagged,
    /// Each string after its length.
    Strings,
}

/// A clone shares the bytes. They may come from a job, so nothing that reads them trusts `count`.
#[derive(Clone)]
pub(crate) struct Packed {
    pub packing: Packing,
    pub count: usize,
    pub bytes: Bytes,
}

impl Packed {
    pub const fn empty(packing: Packing) -> Self {
        Self { packing, count: 0, bytes: Bytes::new() }
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (self.packing, self.count, serde_bytes::Bytes::new(&self.bytes)).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (packing, count, bytes): (_, _, serde_bytes::ByteBuf) = Deserialize::deserialize(from)?;
        Ok(Self { packing, count, bytes: bytes.into_vec().into() })
    }
}

/// Seven bits to a byte, so that a small number takes no more room than it does in JSON.
pub(crate) fn put_varint(mut value: u64, to: &mut Vec<u8>) {
    while value >= 0x80 {
        to.push(value as u8 | 0x80);
        value >>= 7;
    }
    to.push(value as u8);
}

pub(crate) fn take_varint(from: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *from.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}
