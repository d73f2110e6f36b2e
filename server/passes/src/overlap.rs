//! An op on buffers that overlap has the result that the order of its loops gives it. Where it is
//! not proved that they are apart, the program looks, and keeps the op as it was for when they are
//! not.

use crate::{
    counts::{Count, Counting},
    linear::{Linear, Operand},
    sharing::Sharing,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Builder, Mapping, MemRef, Op, Type, TypeExt, TypeLike, Value, attr, layout_of,
};

/// Marks an op that must keep the order of its loops.
pub const IN_ORDER: &str = "kernel.in_order";
/// Marks an address that is only compared, and so leaves no way to its buffer.
pub const COMPARED: &str = "kernel.compared";

/// What has to be looked at.
#[derive(Default)]
pub struct Doubts {
    pairs: Vec<(Value, Value)>,
    /// Outputs in which two elements may be at one address.
    folded: Vec<Value>,
}

impl Doubts {
    /// `None` if no look could tell.
    pub fn of(linear: &Linear, sharing: &Sharing) -> Option<Self> {
        let is_strided = |of: Type| layout_of(of).is_some() && of.memory_space().is_none();
        let space = &linear.space;
        let buffers = space.operands().enumerate().filter(|it| it.1.value.r#type().is_mem_ref());
        let fits = linear.op.attribute(IN_ORDER).is_none()
            && buffers.clone().all(|(_, it)| is_strided(it.value.r#type()));
        let mut doubts = fits.then(Self::default)?;
        for (place, output) in buffers.clone().filter(|&(at, _)| at >= space.inputs.len()) {
            let is_in_place = |at, other: &Operand| {
                at < space.inputs.len() && other == output && !linear.reduces()
            };
            for (_, other) in buffers.clone().filter(|&(at, it)| at < place && !is_in_place(at, it))
            {
                (other.value != output.value).then_some(())?;
                let shares = sharing.may_share(output.value, other.value);
                doubts.pairs.extend(shares.then_some((output.value, other.value)));
            }
            doubts.folded.extend(Some(output.value).filter(|&it| !has_distinct_places(it)));
        }
        Some(doubts)
    }

    pub fn are_none(&self) -> bool {
        self.pairs.is_empty() && self.folded.is_empty()
    }

    /// Gives the op, or a copy of it that runs only where there is no overlap.
    pub fn settle(&self, op: Op) -> Op {
        let b = Builder::before(op);
        let apart = self.pairs.iter().map(|&(x, y)| {
            let ([x_first, x_end], [y_first, y_end]) = (span(b, x), span(b, y));
            b.or(b.compare("ule", x_end, y_first), b.compare("ule", y_end, x_first))
        });
        let unfolded = self.folded.iter().flat_map(|&buffer| rows_are_apart(b, buffer));
        let Some(holds) = apart.chain(unfolded).reduce(|x, y| b.and(x, y)) else { return op };
        let mut free = op;
        b.branch(holds, |b, is_apart| {
            let copy = b.copy(op, &mut Mapping::default());
            if is_apart {
                free = copy
            } else {
                copy.set_attribute(IN_ORDER, attr("unit"))
            }
            Vec::new()
        });
        op.erase();
        free
    }
}

/// Whether it is proved that no two elements of a buffer are at one address.
pub fn has_distinct_places(buffer: Value) -> bool {
    let Some(memref) = MemRef::of(buffer.r#type()) else { return false };
    let are_nested = || {
        let strides = layout_of(buffer.r#type())?.strides.into_iter().map(|it| it?.checked_abs());
        let axes = izip!(strides, &memref.shape).filter(|(_, size)| **size != Some(1));
        let mut reach = Some(0i64);
        for (stride, size) in axes.sorted() {
            let (stride, so_far) = stride.zip(reach).filter(|(stride, reach)| stride > reach)?;
            reach = size.and_then(|it| stride.checked_mul(it as i64 - 1)?.checked_add(so_far));
        }
        Some(())
    };
    let is_slice = |op: Op| {
        let steps = op.integers("static_strides");
        op.name() == "memref.subview"
            && steps.iter().all(|step| step.is_some_and(|it| it != 0))
            && has_distinct_places(op.operand(0))
    };
    memref.layout.is_none() || are_nested().is_some() || buffer.producer().is_some_and(is_slice)
}

/// Whether each axis steps over all that the ones after it reach.
fn rows_are_apart(b: Builder, buffer: Value) -> Vec<Value> {
    let (parts, mut reach) = (b.strided_parts(buffer).1, b.index(1));
    let steps_over = |(&size, &stride)| {
        let holds = b.compare("sge", stride, reach);
        reach = b.muli(size, stride);
        holds
    };
    izip!(&parts.sizes, &parts.strides).rev().map(steps_over).collect()
}

/// The address of a buffer's first byte, and of the one after its last.
fn span(b: Builder, buffer: Value) -> [Value; 2] {
    let (parts, count) = (b.strided_parts(buffer).1, |value| Count::of(value, 0));
    let (mut first, mut last) = (count(parts.offset), count(parts.offset));
    for (&size, &stride) in izip!(&parts.sizes, &parts.strides) {
        let reach = b.times(b.minus(count(size), 1.into()), count(stride));
        first = b.plus(first, b.least(reach, 0.into()));
        last = b.plus(last, b.most(reach, 0.into()));
    }
    let base = b.address(buffer);
    base.producer().expect("an op gives it").set_attribute(COMPARED, attr("unit"));
    let element = buffer.r#type().element();
    let (bits, parts) = match element.complex_part() {
        Some(part) => (part.bits(), 2),
        None => (element.bits(), 1),
    };
    let bytes = i64::from(parts * bits.unwrap_or(64).div_ceil(8).next_power_of_two());
    let ends = [first, b.plus(last, 1.into())];
    ends.map(|at| b.addi(base, b.times(at, bytes.into()).value(b)))
}
