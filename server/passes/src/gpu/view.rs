//! A strided memref taken apart, to find the bytes that it covers and to rebuild it elsewhere.

use crate::sharing::Sharing;
use itertools::izip;
use lowerdeck_mlir::{
    Builder, MemRef, Strided, Type, TypeExt, TypeLike, Value, integer_type, layout_of,
};

pub struct View {
    of: Type,
    base: Value,
    parts: Strided,
    /// Of its base, on the host.
    address: Value,
    /// From its base, or from its lowest element if that comes first, to just past its highest.
    pub span: Span,
}

/// Addresses on the host.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: Value,
    pub end: Value,
}

impl Span {
    pub fn overlaps(self, b: Builder, other: Self) -> Value {
        b.and(b.compare("slt", self.start, other.end), b.compare("slt", other.start, self.end))
    }

    pub fn equals(self, b: Builder, other: Self) -> Value {
        b.and(b.compare("eq", self.start, other.start), b.compare("eq", self.end, other.end))
    }

    pub fn joined(self, b: Builder, other: Self) -> Self {
        Self {
            start: b.apply("arith.minsi", &[self.start, other.start]),
            end: b.apply("arith.maxsi", &[self.end, other.end]),
        }
    }

    /// This one, or `other` where `condition` holds.
    pub fn unless(self, b: Builder, condition: Value, other: Self) -> Self {
        Self {
            start: b.select(condition, other.start, self.start),
            end: b.select(condition, other.end, self.end),
        }
    }
}

/// From one element of a memref to the next, as LLVM lays them out.
pub fn bytes_of(element: Type) -> Option<u64> {
    if let Some(part) = element.complex_part() {
        return Some(2 * bytes_of(part)?);
    }
    let is_index = element.element().is_index();
    let bits =
        u64::from(element.bits().or(is_index.then_some(64)).filter(|_| !element.is_buffer())?);
    let mut lanes: Vec<_> = element.shape().unwrap_or_default().into_iter().flatten().collect();
    let row = (bits * lanes.pop().unwrap_or(1)).div_ceil(8).next_power_of_two();
    Some(row * lanes.iter().product::<u64>())
}

pub fn bytes_type() -> Type {
    integer_type(8).memref_of(&[None])
}

/// Whether a memref begins at its base and has no gaps, so that it can be copied as it is.
pub fn is_plain(memref: Value) -> bool {
    MemRef::of(memref.r#type()).is_some_and(|it| it.layout.is_none() && it.space.is_none())
}

/// Whether a kernel finds this buffer at a multiple of 16 bytes, provided that it overlaps nothing
/// that the kernel writes. What is not copied to the device may begin anywhere.
pub fn is_aligned(buffer: Value, sharing: &Sharing) -> bool {
    is_plain(buffer)
        && (!sharing.is_reachable(buffer)
            || (buffer.is_allocation() && !sharing.is_registered(buffer)))
}

/// Whether [`View::of`] takes a value of this type.
pub fn is_viewable(of: Type) -> bool {
    layout_of(of).is_some() && bytes_of(of.element()).is_some()
}

impl View {
    pub fn of(b: Builder, memref: Value) -> Self {
        let (of, (base, parts)) = (memref.r#type(), b.strided_parts(memref));
        let (zero, one) = (b.index(0), b.index(1));
        let (mut low, mut high) = (parts.offset, b.addi(parts.offset, one));
        for (&size, &stride) in izip!(&parts.sizes, &parts.strides) {
            let reach = b.muli(b.subi(size, one), stride);
            low = b.addi(low, b.apply("arith.minsi", &[reach, zero]));
            high = b.addi(high, b.apply("arith.maxsi", &[reach, zero]));
        }
        let is_empty = parts.sizes.iter().map(|&size| b.compare("eq", size, zero));
        let is_empty = is_empty.reduce(|x, y| b.or(x, y));
        let bytes = b.index(bytes_of(of.element()).expect("the type is viewable"));
        let address = b.address(base);
        let [start, end] = [b.apply("arith.minsi", &[low, zero]), high].map(|place| {
            let place = is_empty.map_or(place, |is_empty| b.select(is_empty, zero, place));
            b.addi(address, b.muli(place, bytes))
        });
        Self { of, base, parts, address, span: Span { start, end } }
    }

    /// The bytes of its span, on the host.
    pub fn on_host(&self, b: Builder) -> Value {
        let base = in_space_of(b, self.base, bytes_type());
        let sizes = vec![b.subi(self.span.end, self.address)];
        let flat = Strided { offset: b.index(0), sizes, strides: vec![b.index(1)] };
        let base = b.relabel(base, integer_type(8).memref_of(&[]));
        let bytes = b.reinterpret(base, bytes_type(), &flat).expect("the type has strides");
        self.bytes_in(b, bytes, self.address)
    }

    /// The bytes of its span in `block`, whose first byte stands for the address `first`.
    pub fn bytes_in(&self, b: Builder, block: Value, first: Value) -> Value {
        let Span { start, end } = self.span;
        b.op("memref.view", &[block, b.subi(start, first), b.subi(end, start)], &[bytes_type()])
            .value()
    }

    /// Likewise, the view itself.
    pub fn rebuilt_in(&self, b: Builder, block: Value, first: Value) -> Value {
        let of = self.of.element().memref_of(&[]);
        let base = b.op("memref.view", &[block, b.subi(self.address, first)], &[of]).value();
        let base = in_space_of(b, base, self.of);
        b.reinterpret(base, self.of, &self.parts).expect("the type is viewable")
    }
}

fn in_space_of(b: Builder, memref: Value, other: Type) -> Value {
    let (of, space) = (memref.r#type(), other.memory_space());
    match MemRef::of(of).filter(|it| it.space != space) {
        Some(of) => b.convert("memref.memory_space_cast", memref, MemRef { space, ..of }.to_type()),
        None => memref,
    }
}
