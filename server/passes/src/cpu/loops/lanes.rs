//! Several turns of one loop at a time, each in a lane of a vector.

use super::nest::{Source, Track};
use crate::counts::{self, Count, Counting};
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Type, TypeExt, TypeLike, Value, dense_attr, integer_attr, integers_attr, ty,
};

/// Up to this stride, a load of all that lies between is quicker than a gather.
pub const NEAR: i64 = 4;

/// How many lanes a turn has, and how many one register has.
#[derive(Clone, Copy)]
pub struct Widths {
    pub wide: i64,
    pub narrow: i64,
}

impl Widths {
    /// The turns of whole vectors, and then those of the rest.
    pub fn ranges(self, b: Builder, size: Count) -> [counts::Range; 2] {
        let whole = b.round_down(size, self.wide);
        // A rest of a known length takes one turn.
        let rest = size
            .known()
            .map_or(self.narrow, |it| ((it % self.wide) as u64).next_power_of_two() as i64);
        [[0.into(), whole, self.wide.into()], [whole, size, rest.into()]]
    }

    /// `body` gets the first turn of each vector.
    pub fn each(
        self,
        b: Builder,
        along: usize,
        size: Count,
        body: impl Fn(Builder, Count, &Lanes),
    ) {
        let [whole, rest] = self.ranges(b, size);
        counts::each(b, whole, |b, start| body(b, start, &Lanes::all(along, self.wide)));
        counts::each(b, rest, |b, start| {
            let lanes = rest[2].guess.max(2);
            body(b, start, &Lanes::some(b, along, lanes, b.minus(size, start)));
        });
    }
}

#[derive(Clone, Copy)]
pub struct Lanes {
    /// The loop.
    pub along: usize,
    pub count: i64,
    /// How many of them have a turn. It is at least one.
    pub active: Count,
    /// Which those are, unless all have.
    pub mask: Option<Value>,
}

impl Lanes {
    pub fn all(along: usize, count: i64) -> Self {
        Self { along, count, active: count.into(), mask: None }
    }

    pub fn some(b: Builder, along: usize, count: i64, left: Count) -> Self {
        let active = b.least(left, count.into());
        let mask = (!active.is(count)).then(|| {
            let end = b.index_cast(active.value(b), ty("i32"));
            let places = sequence(b, ty("i32"), count, 1);
            b.compare("slt", places, b.convert("vector.broadcast", end, places.r#type()))
        });
        Self { along, count, active, mask }
    }

    pub fn of(&self, element: Type) -> Type {
        element.vector_of(self.count as u64)
    }

    pub fn splat(&self, b: Builder, value: Value) -> Value {
        match value.r#type().is_vector() {
            true => value,
            false => b.convert("vector.broadcast", value, self.of(value.r#type())),
        }
    }

    /// A scalar, if it is the same in all lanes.
    pub fn read(&self, b: Builder, track: &Track) -> Value {
        let (stride, offset) = (track.strides[self.along], track.offset.value(b));
        let (buffer, element) = match track.source {
            Source::Buffer(buffer, element) => (buffer, element),
            Source::Scalar(value) => return value,
            Source::Index if stride.is(0) => return offset,
            Source::Index => {
                return b.addi(self.splat(b, offset), self.places(b, stride, ty("index")));
            }
        };
        let of = self.of(buffer.r#type().element());
        let stored = match stride.known() {
            Some(0) => b.load(buffer, &[offset]),
            Some(1) => self.load(b, buffer, offset),
            Some(stride @ 2..=NEAR) => {
                let reach = b.minus(b.times(self.active, stride.into()), (stride - 1).into());
                let all =
                    Self::some(b, self.along, self.count * stride, reach).load(b, buffer, offset);
                shuffle(b, [all, all], (0..self.count).map(|lane| lane * stride))
            }
            _ => {
                let operands =
                    [buffer, offset, self.offsets(b, stride), self.each_active(b), b.number(0, of)];
                b.op("vector.gather", &operands, &[of]).value()
            }
        };
        let wanted = stored.r#type().with_element(element);
        if element.bits() == Some(1) {
            b.convert("arith.trunci", stored, wanted)
        } else {
            b.relabel(stored, wanted)
        }
    }

    pub fn read_all(&self, b: Builder, tracks: &[Track]) -> Vec<Value> {
        tracks.iter().map(|track| self.read(b, track)).collect()
    }

    /// As [`Self::read_all`], and each as a vector.
    pub fn read_vectors(&self, b: Builder, tracks: &[Track]) -> Vec<Value> {
        tracks.iter().map(|track| self.splat(b, self.read(b, track))).collect()
    }

    /// With one lane that has a turn, `value` may be a scalar.
    pub fn write(&self, b: Builder, track: &Track, value: Value) {
        let Source::Buffer(buffer, element) = track.source else {
            unreachable!("an output is a buffer")
        };
        let (stride, offset) = (track.strides[self.along], track.offset.value(b));
        let of = value.r#type().with_element(buffer.r#type().element());
        let value = if element.bits() == Some(1) {
            b.convert("arith.extui", value, of)
        } else {
            b.relabel(value, of)
        };
        let (name, operands) = match (stride.known(), self.mask) {
            _ if !of.is_vector() => return b.store(value, buffer, &[offset]),
            (Some(1), None) => ("vector.store", vec![value, buffer, offset]),
            (Some(1), Some(mask)) => ("vector.maskedstore", vec![buffer, offset, mask, value]),
            _ => (
                "vector.scatter",
                vec![buffer, offset, self.offsets(b, stride), self.each_active(b), value],
            ),
        };
        b.op(name, &operands, &[]).build();
    }

    fn load(&self, b: Builder, buffer: Value, offset: Value) -> Value {
        let of = self.of(buffer.r#type().element());
        match self.mask {
            None => b.op("vector.load", &[buffer, offset], &[of]).value(),
            Some(mask) => {
                b.op("vector.maskedload", &[buffer, offset, mask, b.number(0, of)], &[of]).value()
            }
        }
    }

    fn each_active(&self, b: Builder) -> Value {
        self.mask.unwrap_or_else(|| b.number(1, self.of(ty("i1"))))
    }

    /// A gather with short offsets takes twice the lanes at a time.
    fn offsets(&self, b: Builder, stride: Count) -> Value {
        let last = stride.known().and_then(|it| i32::try_from(it.checked_mul(self.count)?).ok());
        self.places(b, stride, ty(if last.is_some() { "i32" } else { "index" }))
    }

    fn places(&self, b: Builder, stride: Count, of: Type) -> Value {
        match stride.known() {
            Some(stride) => sequence(b, of, self.count, stride),
            None => b.muli(sequence(b, of, self.count, 1), self.splat(b, stride.value(b))),
        }
    }
}

fn sequence(b: Builder, of: Type, count: i64, by: i64) -> Value {
    let numbers = (0..count).map(|lane| integer_attr(lane.wrapping_mul(by), of)).collect_vec();
    b.constant(dense_attr(of.vector_of(count as u64), &numbers))
}

/// Lanes of two vectors, counted on from the first into the second.
pub fn shuffle(b: Builder, both: [Value; 2], lanes: impl Iterator<Item = i64>) -> Value {
    let lanes = lanes.map(Some).collect_vec();
    let of = both[0].r#type().element().vector_of(lanes.len() as u64);
    b.op("vector.shuffle", &both, &[of]).attr("mask", integers_attr(&lanes)).value()
}
