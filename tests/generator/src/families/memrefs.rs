//! Buffers, their elements, and views of them.

use super::{
    operands::{allocate, cast_to, copied, position, positions, scalar, shaped, some},
    reshapes,
    slices::{Slice, slice},
};
use crate::{
    array::{Array, indices, picked},
    machine::Value,
    number::Number,
    program::list,
    types::{Dim, Form::MemRef, Layout, Type},
    writer::{Room, Step, Writer},
};

pub const STEPS: &[(Room, Step)] = &[
    (Room::Scalars, load),
    (Room::Anything, store),
    (Room::Anything, subview),
    (Room::Anything, subview),
    (Room::Anything, cast),
    (Room::Anything, transpose),
    (Room::Anything, reinterpret),
    (Room::Anything, |w| reshapes::collapse(w, MemRef)),
    (Room::Anything, |w| reshapes::expand(w, MemRef)),
    (Room::Anything, copy),
    (Room::Anything, temporary),
    (Room::Scalars, |w| reshapes::dim(w, MemRef)),
];

pub fn load_at(w: &mut Writer, buffer: Value, at: Vec<Value>) -> Value {
    let ty = w.ty(buffer);
    w.op(&Type::scalar(ty.elem), format!("memref.load {buffer}[{}] : {ty}", list(&at)), move |m| {
        m.load(&m[buffer].clone(), &m.indices(&at)?).map(Array::scalar)
    })
}

pub fn store_at(w: &mut Writer, buffer: Value, at: Vec<Value>) {
    let ty = w.ty(buffer);
    let item = scalar(w, ty.elem);
    w.effect(format!("memref.store {item}, {buffer}[{}] : {ty}", list(&at)), move |m| {
        m.store(&m[buffer].clone(), &m.indices(&at)?, m[item].first())
    });
}

fn load(w: &mut Writer) -> Option<Vec<Value>> {
    let buffer = some(w, MemRef, 0..=3)?;
    let at = positions(w, buffer)?;
    Some(vec![load_at(w, buffer, at)])
}

fn store(w: &mut Writer) -> Option<Vec<Value>> {
    let buffer = some(w, MemRef, 0..=3)?;
    let at = positions(w, buffer)?;
    store_at(w, buffer, at);
    Some(Vec::new())
}

fn subview(w: &mut Writer) -> Option<Vec<Value>> {
    let whole = some(w, MemRef, 1..=3)?;
    let dims = Slice::draw_dims(w, whole);
    let (part, drops_ones) = (Slice::of(w, whole, &dims, position), w.rng.bool());
    Some(vec![slice(w, whole, &part, drops_ones)])
}

/// Forgets some of what the type says, and may then learn it again.
fn cast(w: &mut Writer) -> Option<Vec<Value>> {
    let buffer = some(w, MemRef, 1..=3)?;
    let from = w.ty(buffer);
    let mut ty = from.clone();
    ty.dims.iter_mut().for_each(|dim| dim.is_static &= w.rng.bool());
    if w.rng.bool() {
        ty.layout = Some(Layout { strides: vec![None; ty.rank()], offset: None });
    }
    let vague = cast_to(w, buffer, &ty);
    Some(vec![if w.one_in(3) { cast_to(w, vague, &from) } else { vague }])
}

fn transpose(w: &mut Writer) -> Option<Vec<Value>> {
    let buffer = some(w, MemRef, 2..=3)?;
    let from = w.ty(buffer);
    let (order, Layout { strides, offset }) = (w.permutation(from.rank()), from.strided());
    let layout = Some(Layout { strides: picked(&strides, &order), offset });
    let ty = Type { dims: picked(&from.dims, &order), layout, ..from.clone() };
    let before = list((0..from.rank()).map(|axis| format!("d{axis}")));
    let after = list(order.iter().map(|axis| format!("d{axis}")));
    let text = format!("memref.transpose {buffer} ({before}) -> ({after}) : {from} to {ty}");
    Some(vec![w.op(&ty, text, move |m| Some(m[buffer].axes(&order)))])
}

/// Rows that interleave or lie apart, in a buffer that starts where its allocation does.
fn reinterpret(w: &mut Writer) -> Option<Vec<Value>> {
    let buffer = some(w, MemRef, 1..=3)?;
    let from = w.ty(buffer);
    let (rows, columns, offset) = (w.between(1, 3), w.between(1, 3), w.between(0, 3));
    let strides = w.choose(&[[columns, 1], [1, rows], [2 * columns + 1, 2]]);
    let last = offset + (rows - 1) * strides[0] + (columns - 1) * strides[1];
    (from.layout.is_none() && last < from.count()).then_some(())?;
    let layout = Some(Layout { strides: strides.map(Some).into(), offset: Some(offset) });
    let ty = Type { dims: vec![Dim::fixed(rows), Dim::fixed(columns)], layout, ..from.clone() };
    let text = format!(
        "memref.reinterpret_cast {buffer} to offset: [{offset}], sizes: [{rows}, {columns}], \
         strides: {strides:?} : {from} to {ty}"
    );
    Some(vec![w.op(&ty, text, move |m| {
        let cells = m[buffer].cells.clone();
        Some(Array { cells, offset, shape: vec![rows, columns], strides: strides.into() })
    })])
}

fn copy_into(w: &mut Writer, source: Value, target: Value) {
    let text = format!("memref.copy {source}, {target} : {} to {}", w.ty(source), w.ty(target));
    w.effect(text, move |m| {
        let (source, target) = (m[source].clone(), m[target].clone());
        m.in_any_order(indices(&source.shape), |m, index| {
            // Not even the same cell may be on both sides.
            (!std::ptr::eq(source.cell(index)?, target.cell(index)?)).then_some(())?;
            let item = m.load(&source, index)?;
            m.store(&target, index, item)
        })
    });
}

fn copy(w: &mut Writer) -> Option<Vec<Value>> {
    let target = some(w, MemRef, 0..=3)?;
    let ty = w.ty(target);
    let source = shaped(w, MemRef, ty.elem, &ty.shape());
    copy_into(w, source, target);
    Some(Vec::new())
}

/// A buffer on the stack, or one that is freed, after some steps that may use it.
fn temporary(w: &mut Writer) -> Option<Vec<Value>> {
    let source = some(w, MemRef, 0..=3)?;
    let (ty, on_stack) = (Type { layout: None, ..w.ty(source) }, w.rng.bool());
    let buffer = allocate(w, &ty, if on_stack { "memref.alloca" } else { "memref.alloc" });
    copy_into(w, source, buffer);
    let outer = w.scope.len();
    w.depth += 1;
    w.steps(&[buffer]);
    w.depth -= 1;
    let mut results = w.scope.split_off(outer);
    results.retain(|&value| w.ty(value).form != MemRef);
    results.push(copied(w, buffer, &ty));
    if !on_stack {
        w.effect(format!("memref.dealloc {buffer} : {ty}"), move |m| {
            m[buffer].assign(&Array::splat(&m[buffer].shape, Number::Poison))
        });
    }
    Some(results)
}
