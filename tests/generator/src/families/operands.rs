//! Finds the operands that an op needs among the values in scope, or makes them.

use super::{
    elementwise::{binary_with, compare, convert, like},
    slices::{Slice, slice},
    structured::{Loops, generic},
};
use crate::{
    array::Array,
    machine::Value,
    number::{BOOL, Elem, I64, Number},
    program::{attribute, list},
    types::{Dim, Form, Layout, Type},
    writer::{Room, Writer},
};
use std::ops::RangeInclusive;

/// A tensor or a buffer whose elements are yet to be written.
pub fn empty(w: &mut Writer, ty: &Type) -> Value {
    allocate(w, ty, if ty.form == Form::Tensor { "tensor.empty" } else { "memref.alloc" })
}

pub fn allocate(w: &mut Writer, ty: &Type, op: &str) -> Value {
    let (sizes, shape) = (w.dynamic_sizes(ty), ty.shape());
    let text = format!("{op}({}) : {ty}", list(sizes));
    w.op(ty, text, move |_| Some(Array::splat(&shape, Number::Poison)))
}

/// A new buffer with a memref's elements, cast to `elem`.
pub fn copied(w: &mut Writer, source: Value, ty: &Type) -> Value {
    let target = empty(w, ty);
    let body = |w: &mut Writer, items: &[Value]| Some(vec![convert(w, items[0], ty.elem, true)]);
    generic(w, &Loops::elementwise(ty.rank(), 2), &[source], &[target], body);
    target
}

/// A value with these items, from an input or a constant. A memref has the identity layout.
pub fn holding(w: &mut Writer, ty: &Type, array: Array) -> Value {
    if let Some(input) = (!w.one_in(4)).then(|| w.input(ty, array.clone())).flatten() {
        return input;
    }
    // The API has no odd widths, and no vectors of i1.
    if matches!(ty.elem, Elem::Int(..64)) && !w.in_callee && !w.one_in(4) {
        let wide = w.input(&ty.of(I64), array).expect("an i64 can be an input");
        let is_buffer = ty.form == Form::MemRef;
        return if is_buffer { copied(w, wide, ty) } else { convert(w, wide, ty.elem, true) };
    }
    if ty.form != Form::MemRef {
        return w.constant(ty, array);
    }
    let fixed = Type::fixed(ty.form, ty.elem, &ty.shape());
    let (name, items) = (format!("@table{}", w.program.types.len()), attribute(&fixed, &array));
    let text = format!("memref.get_global {name} : {fixed}");
    let table = w.op(&fixed, text, move |_| Some(array.copy()));
    let items = items.expect("it holds no poison");
    w.needs(format!("memref.global \"private\" constant {name} : {fixed} = {items}"));
    copied(w, table, ty)
}

pub fn drawn(w: &mut Writer, ty: &Type, mut item: impl FnMut(&mut Writer) -> Number) -> Value {
    let items = match w.one_in(12) {
        true => vec![item(w); ty.count()],
        false => (0..ty.count()).map(|_| item(w)).collect(),
    };
    holding(w, ty, Array::new(&ty.shape(), items))
}

/// A new value, which is in scope from here on.
pub fn fresh(w: &mut Writer, ty: &Type) -> Value {
    let value = drawn(w, ty, |w| ty.elem.draw(&mut w.rng));
    w.publish(value)
}

/// A value of just this type. For a memref with a layout, one must be in scope.
pub fn of_type(w: &mut Writer, ty: &Type) -> Value {
    let may_be_new = ty.layout.is_none() && (ty.form != Form::MemRef || w.room == Room::Anything);
    if let Some(value) = w.find(|it| it == ty).filter(|_| !may_be_new || !w.one_in(4)) {
        return value;
    }
    match w.find(|it| it.form != Form::MemRef && it.of(ty.elem) == *ty) {
        Some(value) if !w.one_in(3) => {
            let is_signed = w.rng.bool();
            convert(w, value, ty.elem, is_signed)
        }
        _ => fresh(w, ty),
    }
}

pub fn scalar(w: &mut Writer, elem: Elem) -> Value {
    of_type(w, &Type::scalar(elem))
}

/// A value of this form, with a rank in this range.
pub fn some(w: &mut Writer, form: Form, ranks: RangeInclusive<usize>) -> Option<Value> {
    let found = w.find(|ty| ty.form == form && ranks.contains(&ty.rank()));
    let has_room = w.room == Room::Anything || matches!(form, Form::Scalar | Form::Vector);
    if !has_room || (found.is_some() && !w.one_in(5)) {
        return found;
    }
    let (elem, shape) = (w.elem(), w.shape(form, ranks));
    let ty = w.type_of(form, elem, &shape);
    let laid_out = (form == Form::MemRef && w.one_in(4)).then(|| strided_input(w, &ty)).flatten();
    Some(laid_out.unwrap_or_else(|| fresh(w, &ty)))
}

/// An argument with its axes in any order, and gaps between its elements.
fn strided_input(w: &mut Writer, ty: &Type) -> Option<Value> {
    let (mut strides, mut stride) = (vec![None; ty.rank()], w.between(1, 2));
    let is_known = w.rng.bool();
    for axis in w.permutation(ty.rank()) {
        strides[axis] = is_known.then_some(stride);
        stride *= ty.dims[axis].size.max(1) + w.between(0, 1);
    }
    let layout = Some(Layout { strides, offset: is_known.then(|| w.between(0, 3)) });
    let array = Array::build(&ty.shape(), |_| Some(ty.elem.draw(&mut w.rng)))?;
    let input = w.input(&Type { layout, ..ty.clone() }, array)?;
    Some(w.publish(input))
}

/// The same tensor or memref, with a type that says more or less of it.
pub fn cast_to(w: &mut Writer, value: Value, ty: &Type) -> Value {
    let dialect = if ty.form == Form::Tensor { "tensor" } else { "memref" };
    let text = format!("{dialect}.cast {value} : {} to {ty}", w.ty(value));
    w.op(ty, text, move |m| Some(m[value].clone()))
}

/// For the ops that want the same sizes to be static in all their operands.
pub fn with_dims(w: &mut Writer, value: Value, dims: &[Dim]) -> Value {
    let ty = w.ty(value);
    if ty.dims == dims { value } else { cast_to(w, value, &Type { dims: dims.to_vec(), ..ty }) }
}

pub fn stored_form(w: &mut Writer) -> Form {
    match w.find(Type::is_stored) {
        Some(value) if !w.one_in(4) => w.ty(value).form,
        _ => w.choose(&[Form::Tensor, Form::MemRef]),
    }
}

/// A tensor or a memref of this shape, which is often a slice of a larger one.
pub fn shaped(w: &mut Writer, form: Form, elem: Elem, shape: &[usize]) -> Value {
    let is_kin = |ty: &Type| ty.form == form && ty.elem == elem && ty.rank() == shape.len();
    if let Some(value) = w.find(|ty| is_kin(ty) && ty.shape() == shape).filter(|_| !w.one_in(3)) {
        return value;
    }
    let covers = |ty: &Type| is_kin(ty) && ty.dims.iter().zip(shape).all(|(dim, &n)| dim.size >= n);
    let whole = w.find(covers).filter(|_| w.rng.bool()).unwrap_or_else(|| {
        let slack = if w.one_in(4) { 4 } else { 0 };
        let larger: Vec<_> = shape.iter().map(|size| size + w.between(0, slack)).collect();
        let ty = w.type_of(form, elem, &larger);
        fresh(w, &ty)
    });
    if w.ty(whole).shape() == shape {
        return whole;
    }
    let part = w.type_of(form, elem, shape);
    let part = Slice::of(w, whole, &part.dims, position);
    slice(w, whole, &part, false)
}

/// A scalar, a vector or a tensor for an elementwise op, with floats or with integers.
pub fn elements(w: &mut Writer, of_floats: bool) -> Option<Value> {
    let forms = match w.room {
        Room::Scalars => &[Form::Scalar][..],
        Room::Vectors => &[Form::Scalar, Form::Vector],
        Room::Anything => &[Form::Scalar, Form::Vector, Form::Tensor],
    };
    let found = w.find(|ty| forms.contains(&ty.form) && ty.elem.is_float() == of_floats);
    found.filter(|_| !w.one_in(8)).or_else(|| {
        let (form, elem) = (w.choose(forms), w.elem());
        let shape = w.shape(form, 1..=2);
        let ty = w.type_of(form, elem, &shape);
        (elem.is_float() == of_floats).then(|| of_type(w, &ty))
    })
}

/// An index below `limit`, which often depends on what the program has computed.
pub fn position(w: &mut Writer, limit: usize) -> Value {
    match w.find(|ty| ty.form == Form::Scalar && !ty.elem.is_float()) {
        Some(value) if limit > 1 && !w.one_in(3) => {
            let index = convert(w, value, Elem::Index, true);
            binary_with(w, "remui", index, limit as i128)
        }
        _ => {
            let n = w.rng.usize(..limit);
            w.index(n)
        }
    }
}

/// The indices of one of a value's elements.
pub fn positions(w: &mut Writer, of: Value) -> Option<Vec<Value>> {
    w.ty(of).dims.iter().map(|dim| (dim.size > 0).then(|| position(w, dim.size))).collect()
}

pub fn condition(w: &mut Writer) -> Value {
    match w.find(|ty| ty.form == Form::Scalar && ty.elem != BOOL) {
        Some(value) if !w.one_in(3) => {
            let (limit, is_float) = (like(w, value, 1), w.ty(value).elem.is_float());
            compare(w, if is_float { "ogt" } else { "sgt" }, value, limit)
        }
        _ => scalar(w, BOOL),
    }
}

/// A few values for a loop to carry, a branch to give or a function to take.
pub fn carried(w: &mut Writer) -> Vec<Value> {
    let one = |w: &mut Writer| {
        let room = w.room;
        let found = w.find(|ty| match ty.form {
            Form::Scalar => true,
            Form::Vector => room >= Room::Vectors,
            _ => room == Room::Anything,
        });
        found.filter(|_| !w.one_in(5)).unwrap_or_else(|| {
            let elem = w.elem();
            scalar(w, elem)
        })
    };
    (0..w.between(1, 3)).map(|_| one(w)).collect()
}

/// Values of the same types as these.
pub fn successors(w: &mut Writer, values: &[Value]) -> Vec<Value> {
    w.types(values).iter().map(|ty| of_type(w, ty)).collect()
}

/// The value, in a type that the entry can return.
pub fn observable(w: &mut Writer, value: Value) -> Value {
    let ty = w.ty(value);
    match ty.form {
        Form::Vector if ty.elem == BOOL => convert(w, value, Elem::Int(8), false),
        _ if ty.elem.crosses_api() => value,
        Form::MemRef => copied(w, value, &Type::new(ty.form, I64, ty.dims)),
        _ => convert(w, value, I64, true),
    }
}
