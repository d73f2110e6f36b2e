//! The ops on shapes that tensors and memrefs have in common.

use super::{operands::some, slices::Mixed};
use crate::{
    array::Array,
    machine::Value,
    number::Elem,
    program::list,
    types::{Dim, Form, Layout, Type},
    writer::Writer,
};

fn dialect(form: Form) -> &'static str {
    if form == Form::Tensor { "tensor" } else { "memref" }
}

pub fn dim(w: &mut Writer, form: Form) -> Option<Vec<Value>> {
    let whole = some(w, form, 1..=3)?;
    let ty = w.ty(whole);
    let axis = w.rng.usize(..ty.rank());
    let text = format!("{}.dim {whole}, {} : {ty}", dialect(form), w.index(axis));
    Some(vec![
        w.op(&Type::scalar(Elem::Index), text, move |m| Some(Array::index(m[whole].shape[axis]))),
    ])
}

/// The groups that join `axis` with the next, of so many axes.
fn groups(rank: usize, axis: usize) -> Vec<Vec<usize>> {
    let group = |it: usize| if it == axis { vec![it, it + 1] } else { vec![it] };
    (0..rank).filter(|&it| it != axis + 1).map(group).collect()
}

fn reshape(w: &mut Writer, whole: Value, ty: &Type, text: String) -> Option<Vec<Value>> {
    let (form, shape) = (ty.form, ty.shape());
    Some(vec![w.op(ty, text, move |m| match form {
        Form::Tensor => m[whole].copy().reshaped(&shape),
        _ => m[whole].reshaped(&shape),
    })])
}

pub fn collapse(w: &mut Writer, form: Form) -> Option<Vec<Value>> {
    let whole = some(w, form, 2..=3)?;
    let from = w.ty(whole);
    let (mut ty, axis) = (from.clone(), w.rng.usize(..from.rank() - 1));
    let (outer, inner) = (from.dims[axis], ty.dims.remove(axis + 1));
    let is_static = outer.is_static && inner.is_static;
    ty.dims[axis] = Dim { size: outer.size * inner.size, is_static };
    if let Some(layout) = &mut ty.layout {
        // Only where the type shows that the two axes are one run of elements.
        let stride = layout.strides.remove(axis)?;
        (inner.known()? > 1 && stride == inner.size * layout.strides[axis]?).then_some(())?;
    }
    let groups = groups(from.rank(), axis);
    let text = format!("{}.collapse_shape {whole} {groups:?} : {from} into {ty}", dialect(form));
    reshape(w, whole, &ty, text)
}

pub fn expand(w: &mut Writer, form: Form) -> Option<Vec<Value>> {
    let whole = some(w, form, 1..=2)?;
    let from = w.ty(whole);
    let (mut ty, axis) = (from.clone(), w.rng.usize(..from.rank()));
    let Dim { size, is_static } = from.dims[axis];
    let factors: Vec<_> = (1..=size.max(1)).filter(|&it| size.is_multiple_of(it)).collect();
    let inner = Dim { size: w.choose(&factors), is_static: is_static || w.rng.bool() };
    let is_static = is_static || (!inner.is_static && w.rng.bool());
    ty.dims.splice(axis..=axis, [Dim { size: size / inner.size, is_static }, inner]);
    // MLIR takes this one for the identity.
    ty.layout.take_if(|layout| *layout == Layout { strides: vec![Some(1)], offset: Some(0) });
    if let Some(layout) = &mut ty.layout {
        let stride = layout.strides[axis].zip(inner.known()).map(|(stride, size)| stride * size);
        layout.strides.insert(axis, stride);
    }
    let (groups, sizes) =
        (groups(ty.rank(), axis), list(ty.dims.iter().map(|&it| Mixed::of(w, it))));
    let text = format!(
        "{}.expand_shape {whole} {groups:?} output_shape [{sizes}] : {from} into {ty}",
        dialect(form)
    );
    reshape(w, whole, &ty, text)
}
