//! The vector ops that combine elements, with masks and without.

use super::{
    combining::Kind,
    elementwise::map,
    floats::fused,
    operands::{of_type, some},
    structured::Loops,
    vectors::mask,
};
use crate::{
    array::{Array, indices, picked},
    machine::{Machine, Value},
    number::{Elem, Number},
    types::{Form::Vector, Type},
    writer::{Room, Step, Writer},
};
use itertools::Itertools;

pub const STEPS: &[(Room, Step)] = &[
    (Room::Vectors, reduction),
    (Room::Vectors, multi_reduction),
    (Room::Vectors, multi_reduction),
    (Room::Vectors, contract),
    (Room::Vectors, contract),
    (Room::Vectors, outer_product),
    (Room::Vectors, scan),
    (Room::Vectors, multiply_add),
];

fn vector_or_scalar(kind: Kind, shape: &[usize]) -> Type {
    if shape.is_empty() { Type::scalar(kind.elem) } else { Type::vector(kind.elem, shape) }
}

/// Terms of some shape, and how they are combined.
fn terms(w: &mut Writer, most_axes: usize) -> Option<(Value, Type, Kind)> {
    let ty = some(w, Vector, 1..=most_axes).map(|model| w.ty(model))?;
    let kind = Kind::draw(w, ty.elem, ty.count());
    Some((kind.terms(w, &ty), ty, kind))
}

/// An op that combines the products of `factors` into `init`, at each point of `loops` that a mask
/// lets through, if it gets one.
fn reduce(
    w: &mut Writer,
    text: String,
    (kind, loops, sizes): (Kind, Loops, &[usize]),
    factors: Vec<Value>,
    init: Value,
) -> Option<Vec<Value>> {
    let (ty, mask) = (w.ty(init), w.one_in(3).then(|| mask(w, sizes)));
    let text = match mask {
        Some(mask) => format!("vector.mask {mask} {{ {text} }} : {} -> {ty}", w.ty(mask)),
        None => text,
    };
    Some(vec![w.op(&ty, text, move |m| {
        let (factors, result) = (m.all(&factors), m[init].copy());
        let body = |m: &mut Machine, point: &[usize], mut items: Vec<Number>| {
            let so_far = items.pop()?;
            if mask.is_some_and(|mask| m[mask].at(point) == Some(false.into())) {
                return Some(vec![so_far]);
            }
            let term = items[1..].iter().try_fold(items[0], |a, &b| kind.multiply(a, b))?;
            Some(vec![kind.combine(so_far, term)?])
        };
        loops.run(m, &factors, std::slice::from_ref(&result), body)?;
        Some(result)
    })])
}

fn reduction(w: &mut Writer) -> Option<Vec<Value>> {
    let (source, ty, kind) = terms(w, 1)?;
    let (name, result) = (kind.name, Type::scalar(ty.elem));
    if w.rng.bool() {
        let text = format!("vector.reduction <{name}>, {source} : {ty} into {result}");
        return Some(vec![w.op(&result, text, move |m| {
            let items = m[source].items();
            items[1..].iter().try_fold(items[0], |a, &b| kind.combine(a, b)).map(Array::scalar)
        })]);
    }
    let init = kind.terms(w, &result);
    let text = format!("vector.reduction <{name}>, {source}, {init} : {ty} into {result}");
    let loops = Loops::projecting(vec![true], &[vec![0], Vec::new()]);
    reduce(w, text, (kind, loops, &ty.shape()), vec![source], init)
}

fn multi_reduction(w: &mut Writer) -> Option<Vec<Value>> {
    let (source, ty, kind) = terms(w, 3)?;
    let (rank, axis) = (ty.rank(), w.rng.usize(..ty.rank()));
    let (gone, kept): (Vec<_>, Vec<_>) = (0..rank).partition(|&it| it == axis || w.one_in(3));
    let result = vector_or_scalar(kind, &picked(&ty.shape(), &kept));
    let (name, init) = (kind.name, kind.terms(w, &result));
    let text =
        format!("vector.multi_reduction <{name}>, {source}, {init} {gone:?} : {ty} to {result}");
    let reduces = (0..rank).map(|it| gone.contains(&it)).collect();
    let loops = Loops::projecting(reduces, &[(0..rank).collect(), kept]);
    reduce(w, text, (kind, loops, &ty.shape()), vec![source], init)
}

/// The loops of the two factors and of the result.
const CONTRACTIONS: &[[&[usize]; 3]] = &[
    [&[0], &[0], &[]],
    [&[0, 1], &[1], &[0]],
    [&[0, 1], &[0, 1], &[0]],
    [&[0, 1], &[0, 1], &[]],
    [&[0, 2], &[2, 1], &[0, 1]],
    [&[0, 2], &[2, 1], &[0, 1]],
    [&[0, 1, 3], &[0, 3, 2], &[0, 1, 2]],
];

fn contract(w: &mut Writer) -> Option<Vec<Value>> {
    let mut maps = w.choose(CONTRACTIONS).map(<[usize]>::to_vec);
    for map in &mut maps {
        if w.one_in(3) {
            w.rng.shuffle(map);
        }
    }
    let (count, elem) = (maps.concat().into_iter().max()? + 1, w.elem());
    let sizes = (0..count).map(|_| w.between(1, 4)).collect_vec();
    let kind = if w.one_in(3) { Kind::draw(w, elem, 16) } else { Kind::sum(elem, 16)? };
    let types = maps.each_ref().map(|map| vector_or_scalar(kind, &picked(&sizes, map)));
    let [a, b, init] = types.each_ref().map(|ty| kind.terms(w, ty));
    let loops = Loops::projecting((0..count).map(|it| !maps[2].contains(&it)).collect(), &maps);
    let (attributes, name, [left, right, result]) = (loops.attributes(), kind.name, types);
    (elem != Elem::Index).then_some(())?;
    let text = format!(
        "vector.contract {{{attributes}, kind = #vector.kind<{name}>}}\n    \
         {a}, {b}, {init} : {left}, {right} into {result}"
    );
    reduce(w, text, (kind, loops, &sizes), vec![a, b], init)
}

fn outer_product(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, left, kind) = terms(w, 1)?;
    let sizes = [left.count(), w.between(1, 5)];
    let right = Type::vector(left.elem, &sizes[1..]);
    let (b, init) = (kind.terms(w, &right), kind.terms(w, &Type::vector(left.elem, &sizes)));
    let attribute = format!("kind = #vector.kind<{}>", kind.name);
    let text = format!("vector.outerproduct {a}, {b}, {init} {{{attribute}}} : {left}, {right}");
    let loops = Loops::projecting(vec![false; 2], &[vec![0], vec![1], vec![0, 1]]);
    reduce(w, text, (kind, loops, &sizes), vec![a, b], init)
}

/// The inclusive kind, which leaves its initial value aside.
fn scan(w: &mut Writer) -> Option<Vec<Value>> {
    let (source, ty, kind) = terms(w, 3)?;
    let (axis, mut rest) = (w.rng.usize(..ty.rank()), ty.clone());
    rest.dims.remove(axis);
    let (init, name) = (w.splat(&rest, ty.elem.whole(0)), kind.name);
    let attributes = format!("inclusive = true, reduction_dim = {axis} : i64");
    let text = format!("vector.scan <{name}>, {source}, {init} {{{attributes}}} : {ty}, {rest}");
    let results = w.op_with_blocks(&[ty, rest], text, Vec::new(), move |m, _| {
        let result = m[source].copy();
        for index in indices(&result.shape).filter(|index| index[axis] > 0) {
            let mut before = index.clone();
            before[axis] -= 1;
            result.cell(&index)?.set(kind.combine(result.at(&before)?, result.at(&index)?)?);
        }
        Some(vec![result, Array::splat(&m[init].shape, Number::Poison)])
    });
    Some(vec![results[0]])
}

fn multiply_add(w: &mut Writer) -> Option<Vec<Value>> {
    let ty = some(w, Vector, 1..=3).map(|model| w.ty(model)).filter(|ty| ty.elem.is_float())?;
    let (elem, [a, b, c]) = (ty.elem, [(); 3].map(|()| of_type(w, &ty)));
    let text = format!("vector.fma {a}, {b}, {c} : {ty}");
    Some(vec![map(w, &ty, text, [a, b, c], move |items| fused(elem, items))])
}
