//! The ops that make vectors and move their elements.

use super::{
    operands::{of_type, position, scalar, some},
    slices::Mixed,
};
use crate::{
    array::{Array, picked},
    machine::{Machine, Value},
    number::{BOOL, Elem, Number},
    program::list,
    types::{Form::Vector, Type},
    writer::{Room, Step, Writer},
};
use itertools::{Itertools, izip};

pub const STEPS: &[(Room, Step)] = &[
    (Room::Vectors, broadcast),
    (Room::Vectors, extract),
    (Room::Vectors, insert),
    (Room::Vectors, from_elements),
    (Room::Vectors, shuffle),
    (Room::Vectors, interleave),
    (Room::Vectors, transpose),
    (Room::Vectors, shape_cast),
    (Room::Vectors, strided_slice),
    (Room::Vectors, bitcast),
    (Room::Vectors, step),
    (Room::Vectors, |w| {
        let shape = w.shape(Vector, 1..=2);
        Some(vec![mask(w, &shape)])
    }),
];

fn operand(w: &mut Writer) -> Option<(Value, Type)> {
    some(w, Vector, 1..=3).map(|value| (value, w.ty(value)))
}

/// A mask that is a box at the origin, or has any pattern.
pub fn mask(w: &mut Writer, shape: &[usize]) -> Value {
    let (ty, shape) = (Type::vector(BOOL, shape), shape.to_vec());
    let boxed = move |sizes: &[usize]| {
        Array::build(&shape, |index| Some(izip!(index, sizes).all(|(i, size)| i < size).into()))
    };
    match w.rng.u8(..3) {
        0 => {
            let sizes = ty.dims.iter().map(|dim| position(w, dim.size + 2)).collect_vec();
            let text = format!("vector.create_mask {} : {ty}", list(&sizes));
            w.op(&ty, text, move |m| boxed(&m.indices(&sizes)?))
        }
        1 => {
            let least = usize::from(ty.rank() > 1);
            let sizes = ty.dims.iter().map(|dim| w.between(least, dim.size)).collect_vec();
            w.op(&ty, format!("vector.constant_mask {sizes:?} : {ty}"), move |_| boxed(&sizes))
        }
        _ => of_type(w, &ty),
    }
}

/// The type of what is left after so many indices.
fn inner(ty: &Type, indices: usize) -> Type {
    match &ty.shape()[indices..] {
        [] => Type::scalar(ty.elem),
        shape => Type::vector(ty.elem, shape),
    }
}

fn broadcast(w: &mut Writer) -> Option<Vec<Value>> {
    let (_, ty) = operand(w)?;
    let added = w.between(0, ty.rank());
    let mut from = inner(&ty, added);
    from.dims.iter_mut().filter(|_| w.one_in(3)).for_each(|dim| dim.size = 1);
    let (source, shape) = (of_type(w, &from), ty.shape());
    Some(vec![w.op(&ty, format!("vector.broadcast {source} : {from} to {ty}"), move |m| {
        let source = &m[source];
        Array::build(&shape, |index| {
            source.at(&izip!(&index[added..], &source.shape).map(|(i, n)| i % n).collect_vec())
        })
    })])
}

/// Leading indices, of which that of the last axis may be dynamic. Gives their text, the type at
/// them, and a function to view that part of a vector.
fn place(
    w: &mut Writer,
    ty: &Type,
) -> (String, Type, impl Fn(&Machine, &Array) -> Option<Array> + use<>) {
    let (count, shape) = (w.between(1, ty.rank()), ty.shape());
    let mut at =
        shape[..count].iter().map(|&size| Mixed::Static(w.rng.usize(..size))).collect_vec();
    if count == shape.len() && w.rng.bool() {
        at[count - 1] = Mixed::Dynamic(position(w, shape[count - 1]));
    }
    let text = list(&at);
    at.resize(shape.len(), Mixed::Static(0));
    let view = move |m: &Machine, whole: &Array| {
        let sizes = [&vec![1; count], &shape[count..]].concat();
        let part = whole.slice(&Mixed::all(&at, m)?, &sizes, &vec![1; shape.len()])?;
        Some(part.axes(&(count..shape.len()).collect_vec()))
    };
    (text, inner(ty, count), view)
}

fn extract(w: &mut Writer) -> Option<Vec<Value>> {
    let (whole, ty) = operand(w)?;
    let (at, part, view) = place(w, &ty);
    let text = format!("vector.extract {whole}[{at}] : {part} from {ty}");
    Some(vec![w.op(&part, text, move |m| view(m, &m[whole]))])
}

fn insert(w: &mut Writer) -> Option<Vec<Value>> {
    let (whole, ty) = operand(w)?;
    let (at, part, view) = place(w, &ty);
    let source = of_type(w, &part);
    Some(vec![w.op(
        &ty,
        format!("vector.insert {source}, {whole}[{at}] : {part} into {ty}"),
        move |m| {
            let result = m[whole].copy();
            view(m, &result)?.assign(&m[source])?;
            Some(result)
        },
    )])
}

fn from_elements(w: &mut Writer) -> Option<Vec<Value>> {
    let (whole, ty) = operand(w).filter(|(_, ty)| ty.count() <= 9)?;
    let types = vec![Type::scalar(ty.elem); ty.count()];
    let text = format!("vector.to_elements {whole} : {ty}");
    let mut items = w.op_with_blocks(&types, text, Vec::new(), move |m, _| {
        Some(m[whole].items().into_iter().map(Array::scalar).collect())
    });
    items[0] = scalar(w, ty.elem);
    w.rng.shuffle(&mut items);
    let (text, shape) = (format!("vector.from_elements {} : {ty}", list(&items)), ty.shape());
    Some(vec![w.op(&ty, text, move |m| {
        Some(Array::new(&shape, items.iter().map(|&item| m[item].first()).collect()))
    })])
}

fn shuffle(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, first) = operand(w)?;
    let (mut second, mut ty, rows) = (first.clone(), first.clone(), first.dims[0].size);
    second.dims[0].size = w.choose(&[rows, rows, 1, 3]);
    ty.dims[0].size = w.between(1, 6);
    let picks =
        (0..ty.dims[0].size).map(|_| w.rng.usize(..rows + second.dims[0].size)).collect_vec();
    let (b, shape) = (of_type(w, &second), ty.shape());
    let text = format!("vector.shuffle {a}, {b} {picks:?} : {first}, {second}");
    Some(vec![w.op(&ty, text, move |m| {
        Array::build(&shape, |index| {
            let pick = picks[index[0]];
            let (source, row) = if pick < rows { (a, pick) } else { (b, pick - rows) };
            m[source].at(&[&[row], &index[1..]].concat())
        })
    })])
}

fn interleave(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, from) = operand(w)?;
    let (mut ty, last) = (from.clone(), from.rank() - 1);
    if from.dims[last].size.is_multiple_of(2) {
        ty.dims[last].size /= 2;
        let (text, shape) = (format!("vector.deinterleave {a} : {from} -> {ty}"), ty.shape());
        return Some(w.op_with_blocks(&[ty.clone(), ty], text, Vec::new(), move |m, _| {
            let half = |first| m[a].items().into_iter().skip(first).step_by(2).collect();
            Some(vec![Array::new(&shape, half(0)), Array::new(&shape, half(1))])
        }));
    }
    ty.dims[last].size *= 2;
    let (b, shape) = (of_type(w, &from), ty.shape());
    Some(vec![w.op(&ty, format!("vector.interleave {a}, {b} : {from} -> {ty}"), move |m| {
        Some(Array::new(&shape, m[a].items().into_iter().interleave(m[b].items()).collect()))
    })])
}

fn transpose(w: &mut Writer) -> Option<Vec<Value>> {
    let (source, from) = operand(w)?;
    let order = w.permutation(from.rank());
    let ty = Type::vector(from.elem, &picked(&from.shape(), &order));
    let text = format!("vector.transpose {source}, {order:?} : {from} to {ty}");
    Some(vec![w.op(&ty, text, move |m| Some(m[source].axes(&order)))])
}

fn shape_cast(w: &mut Writer) -> Option<Vec<Value>> {
    let (source, from) = operand(w)?;
    let count = from.count();
    let rows = w.choose(&(1..=count.min(9)).filter(|&it| count.is_multiple_of(it)).collect_vec());
    let shape = w.choose(&[vec![count], vec![rows, count / rows], vec![rows, 1, count / rows]]);
    let ty = Type::vector(from.elem, &shape);
    let text = format!("vector.shape_cast {source} : {from} to {ty}");
    Some(vec![w.op(&ty, text, move |m| Some(Array::new(&shape, m[source].items())))])
}

fn strided_slice(w: &mut Writer) -> Option<Vec<Value>> {
    let (whole, ty) = operand(w)?;
    let sizes = ty.dims.iter().map(|dim| w.between(1, dim.size)).collect_vec();
    let offsets = izip!(&ty.dims, &sizes).map(|(dim, n)| w.between(0, dim.size - n)).collect_vec();
    let (part, ones) = (Type::vector(ty.elem, &sizes), vec![1; ty.rank()]);
    let at = format!("offsets = {offsets:?}, strides = {ones:?}");
    if w.rng.bool() {
        let text = format!(
            "vector.extract_strided_slice {whole} {{{at}, sizes = {sizes:?}}} : {ty} to {part}"
        );
        return Some(vec![w.op(&part, text, move |m| m[whole].slice(&offsets, &sizes, &ones))]);
    }
    let source = of_type(w, &part);
    let text = format!("vector.insert_strided_slice {source}, {whole} {{{at}}} : {part} into {ty}");
    Some(vec![w.op(&ty, text, move |m| {
        let result = m[whole].copy();
        result.slice(&offsets, &sizes, &ones)?.assign(&m[source])?;
        Some(result)
    })])
}

/// Between integers, with the first element in the lowest bits.
fn bitcast(w: &mut Writer) -> Option<Vec<Value>> {
    let (source, from) = operand(w)?;
    let Elem::Int(narrow) = from.elem else { return None };
    let (wide, last) = (w.choose(&[1, 4, 8, 16, 32, 64]), from.rank() - 1);
    let (bits, mut ty) = (from.dims[last].size * narrow as usize, from.of(Elem::Int(wide)));
    ty.dims[last].size = bits / wide as usize;
    (bits.is_multiple_of(wide as usize) && ty.dims[last].size <= 32).then_some(())?;
    let (text, shape) = (format!("vector.bitcast {source} : {from} to {ty}"), ty.shape());
    Some(vec![w.op(&ty, text, move |m| {
        let items: Vec<_> =
            m[source].items().iter().map(|it| it.unsigned()).collect::<Option<_>>()?;
        let bits = items.iter().flat_map(|&n| (0..narrow).map(move |bit| (n >> bit) as u64 & 1));
        let join = |bits: &[u64]| Number::Int(bits.iter().rev().fold(0, |n, bit| n << 1 | bit));
        Some(Array::new(&shape, bits.collect_vec().chunks(wide as usize).map(join).collect()))
    })])
}

fn step(w: &mut Writer) -> Option<Vec<Value>> {
    let shape = w.shape(Vector, 1..=1);
    let ty = Type::vector(Elem::Index, &shape);
    Some(vec![w.op(&ty, format!("vector.step : {ty}"), move |_| {
        Array::build(&shape, |index| Some(Number::Int(index[0] as u64)))
    })])
}
