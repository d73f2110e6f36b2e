//! Tensors of any rank as runs of elements, for the tf ops that are not elementwise.
//!
//! What a type leaves open is checked at run time. So is what it gets wrong, so that a mistake
//! has one message whether the shapes are static or not.

use itertools::Itertools;
use lowerdeck_mlir::{Builder, Type, TypeExt, Value, attr, ty};
use lowerdeck_runtime::{BAD_RANK, BAD_SHAPES};
use std::{iter::successors, ops::RangeInclusive};

/// An operand.
#[derive(Clone, Copy)]
pub struct Flat {
    tensor: Value,
    known_rank: Option<u64>,
    pub rank: Value,
    pub count: Value,
    /// In row-major order: a vector, or a tensor that is known to be a scalar.
    elements: Value,
}

impl Flat {
    pub fn of(b: Builder, tensor: Value) -> Self {
        // `canonicalize` would move a `tensor.dim` past a cast, even onto a scalar.
        let source = |cast: &Value| {
            cast.producer().filter(|op| op.name() == "tensor.cast").map(|op| op.operand(0))
        };
        let mut sources = successors(Some(tensor), source);
        let tensor = sources.find(|value| value.r#type().shape().is_some()).unwrap_or(tensor);
        let known_rank = tensor.r#type().shape().map(|shape| shape.len() as u64);
        let rank = known_rank
            .map_or_else(|| b.convert("tensor.rank", tensor, ty("index")), |rank| b.index(rank));
        let mut flat = Self { tensor, known_rank, rank, count: rank, elements: tensor };
        flat.count = flat.count_from(b, 0);
        if known_rank.is_none_or(|rank| rank > 1) {
            let vector = tensor.r#type().element().tensor_of(&[None]);
            flat.elements = reshape(b, tensor, &[flat.count], vector);
        }
        flat
    }

    pub fn element(self) -> Type {
        self.tensor.r#type().element()
    }

    /// The product of the sizes from one axis on.
    pub fn count_from(self, b: Builder, first: u64) -> Value {
        if let Some(rank) = self.known_rank {
            let sizes = (first..rank).map(|axis| self.size(b, b.index(axis)));
            return sizes.reduce(|x, y| b.muli(x, y)).unwrap_or_else(|| b.index(1));
        }
        b.fold(b.index(first), self.rank, &[b.index(1)], |b, axis, product| {
            vec![b.muli(product[0], self.size(b, axis))]
        })[0]
    }

    /// The code must first check that there is such an axis.
    pub fn size(self, b: Builder, axis: Value) -> Value {
        if self.known_rank == Some(0) { b.index(1) } else { b.dim(self.tensor, axis) }
    }

    pub fn at(self, b: Builder, index: Value) -> Value {
        let indices = if self.known_rank == Some(0) { &[][..] } else { &[index] };
        b.load(self.elements, indices)
    }

    /// `rule` completes the message: "tf.Bincount takes a scalar size".
    pub fn require_rank(self, b: Builder, ranks: RangeInclusive<u64>, rule: &str) {
        if self.known_rank.is_some_and(|rank| ranks.contains(&rank)) {
            return;
        }
        let holds = match ranks.into_inner() {
            (least, most) if least == most => b.compare("eq", self.rank, b.index(least)),
            (0, most) => b.compare("ule", self.rank, b.index(most)),
            (least, _) => b.compare("uge", self.rank, b.index(least)),
        };
        b.assert(holds, &format!("{BAD_RANK}: {rule}"));
    }

    /// Where the elements are, for the runtime to read.
    pub fn address(self, b: Builder) -> Value {
        let buffer = self.element().memref_of(&self.elements.r#type().shape().unwrap_or_default());
        let buffer = b.op("bufferization.to_buffer", &[self.elements], &[buffer]);
        b.address(buffer.attr("read_only", attr("unit")).value())
    }
}

/// The sizes of a tensor, in a memref on the stack.
pub fn size_list(b: Builder, rank: Value, size: impl FnOnce(Builder, Value) -> Value) -> Value {
    let list = b.index_list(rank);
    b.each(b.index(0), rank, |b, axis| b.store(size(b, axis), list, &[axis]));
    list
}

fn reshape(b: Builder, tensor: Value, sizes: &[Value], to: Type) -> Value {
    let list = ty("index").tensor_of(&[Some(sizes.len() as u64)]);
    let list = b.op("tensor.from_elements", sizes, &[list]).value();
    b.op("tensor.reshape", &[tensor, list], &[to]).value()
}

fn to_tensor(b: Builder, buffer: Value) -> Value {
    let tensor = buffer.r#type().element().tensor_of(&[None]);
    b.op("bufferization.to_tensor", &[buffer], &[tensor]).attr("restrict", attr("unit")).value()
}

/// A result of the `declared` type, from a buffer of its elements that is not written again.
pub fn shaped_result(
    b: Builder,
    buffer: Value,
    declared: Type,
    rank: Value,
    size: impl Fn(Builder, Value) -> Value,
) -> Value {
    let Some(shape) = declared.shape() else {
        let list = to_tensor(b, size_list(b, rank, size));
        return b.op("tensor.reshape", &[to_tensor(b, buffer), list], &[declared]).value();
    };
    let sizes = shape.iter().map(|size| size.map_or("?".into(), |size| size.to_string()));
    let message = format!(
        "{BAD_SHAPES}: a result does not have the shape [{}] that its type declares",
        sizes.format(", ")
    );
    b.assert(b.compare("eq", rank, b.index(shape.len() as u64)), &message);
    let checked = shape.iter().zip(0..).map(|(&wanted, axis)| {
        let size = size(b, b.index(axis));
        wanted.inspect(|&wanted| b.assert(b.compare("eq", size, b.index(wanted)), &message));
        size
    });
    match &checked.collect_vec()[..] {
        [] => b.convert("tensor.from_elements", b.load(buffer, &[b.index(0)]), declared),
        // Not a cast: one between static sizes that differ would be invalid once folded.
        sizes => reshape(b, to_tensor(b, buffer), sizes, declared),
    }
}

/// As [`shaped_result`], for a result that is the buffer as it stands.
pub fn vector_result(b: Builder, buffer: Value, declared: Type) -> Value {
    match declared.shape().as_deref() {
        None | Some([None]) => b.cast_tensor(to_tensor(b, buffer), declared),
        Some(_) => shaped_result(b, buffer, declared, b.index(1), |b, axis| b.dim(buffer, axis)),
    }
}
