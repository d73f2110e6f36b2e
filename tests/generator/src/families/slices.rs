//! Offsets, sizes and strides, as tensors and memrefs share them.

use crate::{
    array::{Array, picked},
    machine::{Machine, Value},
    program::list,
    types::{Dim, Form, Layout, Type},
    writer::Writer,
};
use itertools::izip;
use std::fmt;

/// A number in an op's text, or an operand in its place.
#[derive(Clone, Copy)]
pub enum Mixed {
    Static(usize),
    Dynamic(Value),
}

impl Mixed {
    pub fn of(w: &mut Writer, dim: Dim) -> Self {
        dim.known().map_or_else(|| Self::Dynamic(w.index(dim.size)), Self::Static)
    }

    pub fn draw(w: &mut Writer, size: usize) -> Self {
        let is_static = !w.one_in(3);
        Self::of(w, Dim { size, is_static })
    }

    pub fn known(self) -> Option<usize> {
        if let Self::Static(n) = self { Some(n) } else { None }
    }

    pub fn all(items: &[Self], m: &Machine) -> Option<Vec<usize>> {
        let get = |item: &Self| match *item {
            Self::Static(n) => Some(n),
            Self::Dynamic(value) => m.index(value),
        };
        items.iter().map(get).collect()
    }
}

impl fmt::Display for Mixed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Static(n) => n.fmt(f),
            Self::Dynamic(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Default)]
pub struct Slice {
    pub offsets: Vec<Mixed>,
    pub sizes: Vec<Mixed>,
    pub steps: Vec<Mixed>,
    pub dims: Vec<Dim>,
}

impl Slice {
    /// A part with these sizes, anywhere in `whole`. `position` gives an index below a limit.
    pub fn of(
        w: &mut Writer,
        whole: Value,
        dims: &[Dim],
        position: fn(&mut Writer, usize) -> Value,
    ) -> Self {
        let mut slice = Self { dims: dims.to_vec(), ..Self::default() };
        for (room, &dim) in w.ty(whole).shape().into_iter().zip(dims) {
            let gaps = dim.size.saturating_sub(1);
            let widest = room.saturating_sub(1).checked_div(gaps).unwrap_or(3).min(3);
            let step = if w.rng.bool() { 1 } else { w.between(1, widest) };
            slice.offsets.push(match room - gaps * step {
                // The verifier wants a static offset to be below the size, even of an empty axis.
                0 => Mixed::Dynamic(w.index(0)),
                starts if w.one_in(3) => Mixed::Dynamic(position(w, starts)),
                starts => Mixed::Static(w.rng.usize(..starts)),
            });
            slice.sizes.push(Mixed::of(w, dim));
            slice.steps.push(if w.one_in(3) { Mixed::draw(w, step) } else { Mixed::Static(step) });
        }
        slice
    }

    /// Sizes for some part of `whole`.
    pub fn draw_dims(w: &mut Writer, whole: Value) -> Vec<Dim> {
        let shape = w.ty(whole).shape();
        let dim = |size: usize| {
            let least = if w.one_in(12) { 0 } else { size.min(1) };
            Dim { size: w.between(least, size), is_static: !w.one_in(4) }
        };
        shape.into_iter().map(dim).collect()
    }

    pub fn view(&self, m: &Machine, whole: &Array) -> Option<Array> {
        let [offsets, sizes, steps] =
            [&self.offsets, &self.sizes, &self.steps].map(|items| Mixed::all(items, m));
        whole.slice(&offsets?, &sizes?, &steps?)
    }

    /// The layout of a `memref.subview`, by MLIR's rule that zero times anything is zero.
    fn layout(&self, whole: &Layout) -> Layout {
        let times = |n: &Mixed, stride: &Option<usize>| match n.known() {
            Some(0) => Some(0),
            n => Some(n? * (*stride)?),
        };
        let moves = izip!(&self.offsets, &whole.strides).map(|(n, stride)| times(n, stride));
        Layout {
            offset: moves.chain([whole.offset]).sum(),
            strides: izip!(&self.steps, &whole.strides).map(|(n, it)| times(n, it)).collect(),
        }
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}] [{}] [{}]", list(&self.offsets), list(&self.sizes), list(&self.steps))
    }
}

/// A `memref.subview` or a `tensor.extract_slice`, which may drop its axes of size 1.
pub fn slice(w: &mut Writer, whole: Value, part: &Slice, drops_ones: bool) -> Value {
    let from = w.ty(whole);
    let is_kept = |&axis: &usize| !drops_ones || part.dims[axis] != Dim::fixed(1);
    let kept: Vec<_> = (0..from.rank()).filter(is_kept).collect();
    let mut ty = Type::new(from.form, from.elem, picked(&part.dims, &kept));
    let mut op = "tensor.extract_slice";
    if from.form == Form::MemRef {
        let Layout { strides, offset } = part.layout(&from.strided());
        (op, ty.layout) =
            ("memref.subview", Some(Layout { strides: picked(&strides, &kept), offset }));
    }
    let (text, part) = (format!("{op} {whole}{part} : {from} to {ty}"), part.clone());
    w.op(&ty, text, move |m| Some(part.view(m, &m[whole])?.axes(&kept)))
}

pub fn insert_slice(w: &mut Writer, source: Value, whole: Value, part: Slice) -> Value {
    let ty = w.ty(whole);
    let text =
        format!("tensor.insert_slice {source} into {whole}{part} : {} into {ty}", w.ty(source));
    w.op(&ty, text, move |m| {
        let result = m[whole].copy();
        part.view(m, &result)?.assign(&m[source])?;
        Some(result)
    })
}
