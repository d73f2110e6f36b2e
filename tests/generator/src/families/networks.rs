//! Chains of structured ops with ragged sizes, large enough for a schedule: contractions,
//! convolutions, reductions that are broadcast back, and maps.
//!
//! Their floats are whole numbers, so a sum has the same bits in any order.

use super::{
    elementwise::{apply, converted},
    operands::{empty, holding},
    structured::{Loops, operand_lists, result_types, structured},
};
use crate::{
    array::{Array, picked},
    machine::Value,
    number::{Elem, Number},
    types::{Dim, Form, Type},
    writer::Writer,
};
use itertools::Itertools;

const SIZES: &[usize] =
    &[1, 2, 3, 5, 7, 8, 13, 16, 17, 31, 32, 33, 48, 64, 67, 130, 259, 600, 1100];
/// The most turns of an op, and elements of a tensor.
const TURNS: usize = 120_000;
const ELEMENTS: usize = 40_000;
const ELEMS: &[Elem] = &[
    Elem::F32,
    Elem::F32,
    Elem::F32,
    Elem::F64,
    Elem::F16,
    Elem::BF16,
    Elem::Int(32),
    Elem::Int(32),
    Elem::Int(8),
    Elem::Int(64),
];

/// A tensor or a buffer, and the greatest magnitude that it can hold.
#[derive(Clone, Copy)]
struct Layer {
    value: Value,
    bound: usize,
}

/// Gives the last layer, and now and then an earlier one.
pub fn write(w: &mut Writer) -> Vec<Value> {
    let (form, elem) = (w.choose(&[Form::Tensor, Form::Tensor, Form::MemRef]), w.choose(ELEMS));
    let mut shape = Vec::new();
    for _ in 0..w.choose(&[1, 2, 2, 2, 3, 3, 4]) {
        shape.push(size(w, ELEMENTS / 4 / shape.iter().product::<usize>().max(1)));
    }
    w.rng.shuffle(&mut shape);
    let mut layers = vec![given(w, form, elem, &shape)];
    for _ in 0..w.between(1, 5) {
        let x = layers[layers.len() - 1];
        layers.push(match w.rng.u8(..8) {
            0..3 => contract(w, x),
            3 => reduce(w, x).0,
            4 | 5 => normalize(w, x),
            _ => map(w, x),
        });
    }
    let last = layers[layers.len() - 1];
    layers.retain(|it| it.value == last.value || w.one_in(8));
    layers.into_iter().map(|it| it.value).collect()
}

fn size(w: &mut Writer, most: usize) -> usize {
    let fitting = SIZES.iter().copied().filter(|&it| it <= most.max(1)).collect_vec();
    if w.one_in(60) { 0 } else { w.choose(&fitting).max(w.choose(&fitting)) }
}

fn type_of(w: &mut Writer, form: Form, elem: Elem, shape: &[usize]) -> Type {
    if w.one_in(3) { w.type_of(form, elem, shape) } else { Type::fixed(form, elem, shape) }
}

fn given(w: &mut Writer, form: Form, elem: Elem, shape: &[usize]) -> Layer {
    let bound = if elem.is_float() { 2 } else { 127 };
    let array = Array::build(shape, |_| Some(elem.whole(w.rng.i128(-bound..=bound))));
    let ty = type_of(w, form, elem, shape);
    Layer { value: holding(w, &ty, array.expect("each has an item")), bound: bound as usize }
}

fn named(elem: Elem, on_floats: &'static str, on_integers: &'static str) -> &'static str {
    if elem.is_float() { on_floats } else { on_integers }
}

/// A `linalg.generic` whose body calls its elements `%e0`, `%e1` and so on, and yields `%y`.
fn generic(
    w: &mut Writer,
    loops: &Loops,
    (ins, out): (&[Value], Value),
    body: &str,
    meaning: impl Fn(&[usize], &[Number]) -> Option<Number> + 'static,
) -> Value {
    let types = w.types(&[ins, &[out]].concat());
    let elements =
        types.iter().enumerate().map(|(at, ty)| format!("%e{at}: {}", ty.elem)).join(", ");
    let text = format!(
        "linalg.generic {{{}}}\n    {} {{\n^bb0({elements}):\n  {body}\n  linalg.yield %y : {}\n}}{}",
        loops.attributes(),
        operand_lists(w, ins, &[out]),
        w.ty(out).elem,
        result_types(w, &[out]),
    );
    let meaning = move |_: &mut _, _: &_, at: &_, items: Vec<_>| Some(vec![meaning(at, &items)?]);
    structured(w, text, loops, (ins, &[out]), Vec::new(), meaning)[0]
}

fn blank(w: &mut Writer, form: Form, elem: Elem, shape: &[usize]) -> Value {
    let ty = type_of(w, form, elem, shape);
    empty(w, &ty)
}

/// What a reduction starts from.
fn start(w: &mut Writer, form: Form, elem: Elem, shape: &[usize]) -> Value {
    if w.one_in(3) {
        return given(w, form, elem, shape).value;
    }
    let (out, number) = (blank(w, form, elem, shape), elem.whole(w.rng.i128(0..2)));
    let scalar = w.splat(&Type::scalar(elem), number);
    let loops = Loops::projecting(vec![false; shape.len()], &[vec![], (0..shape.len()).collect()]);
    let text =
        format!("linalg.fill {}{}", operand_lists(w, &[scalar], &[out]), result_types(w, &[out]));
    structured(w, text, &loops, (&[scalar], &[out]), Vec::new(), move |_, _, _, _| {
        Some(vec![number])
    })[0]
}

/// Whether floats up to this are whole numbers apart.
fn is_exact(elem: Elem, bound: usize) -> bool {
    !elem.is_float() || bound < 1 << elem.precision()
}

/// `x`, brought down to small numbers if its product with `factor` might round.
fn tamed(w: &mut Writer, x: Layer, factor: usize) -> Layer {
    let ty = w.ty(x.value);
    if is_exact(ty.elem, x.bound.saturating_mul(factor).saturating_add(2)) {
        return x;
    }
    let (elem, out) = (ty.elem, blank(w, ty.form, ty.elem, &ty.shape()));
    let body =
        format!("%three = arith.constant 3.0 : {elem}\n  %y = arith.remf %e0, %three : {elem}");
    let value =
        generic(w, &Loops::elementwise(ty.rank(), 2), (&[x.value], out), &body, move |_, items| {
            Some(Number::Float(items[0].float()? % 3.0))
        });
    Layer { value, bound: 2 }
}

fn order(w: &mut Writer, mut loops: Vec<usize>) -> Vec<usize> {
    if w.one_in(3) {
        w.rng.shuffle(&mut loops);
    }
    loops
}

/// Each axis of `x` is summed over, slid over by a window, shared with the weights, or kept.
fn contract(w: &mut Writer, x: Layer) -> Layer {
    let ty = w.ty(x.value);
    let (mut sizes, mut reduces) = (ty.shape(), vec![false; ty.rank()]);
    let (mut axes, mut of_weights) = (Vec::new(), Vec::new());
    let summed = w.rng.usize(..ty.rank().max(1));
    for (axis, size) in ty.shape().into_iter().enumerate() {
        let (window, stride) = (w.between(2, 3), w.between(1, 2));
        if axis != summed && size > window && w.one_in(4) {
            sizes[axis] = (size - window) / stride + 1;
            axes.push([vec![axis; stride], vec![sizes.len()]].concat());
            of_weights.push(sizes.len());
            sizes.push(window);
            reduces.push(true);
        } else {
            reduces[axis] = axis == summed;
            of_weights.extend((axis == summed || w.one_in(6)).then_some(axis));
            axes.push(vec![axis]);
        }
    }
    let count = |kind| {
        sizes.iter().zip(&reduces).filter(|it| *it.1 == kind).map(|it| it.0).product::<usize>()
    };
    let (terms, outputs) = (count(true), count(false));
    let elem = match ty.elem {
        Elem::Int(8) if !w.one_in(4) => Elem::Int(32),
        Elem::F16 | Elem::BF16 if w.rng.bool() || !is_exact(ty.elem, 4 * terms + 2) => Elem::F32,
        same => same,
    };
    let x = if elem == ty.elem { tamed(w, x, 2 * terms) } else { x };
    of_weights.push(sizes.len());
    sizes.push(size(w, (TURNS / (terms * outputs).max(1)).min(ELEMENTS / outputs.max(1))));
    reduces.push(false);

    let kept = reduces.iter().positions(|it| !it).collect();
    let (of_weights, kept) = (order(w, of_weights), order(w, kept));
    let weights = given(w, ty.form, ty.elem, &picked(&sizes, &of_weights));
    let out = start(w, ty.form, elem, &picked(&sizes, &kept));
    let alone = |loops: Vec<usize>| loops.into_iter().map(|it| vec![it]).collect();
    let loops = Loops { reduces, maps: vec![axes, alone(of_weights), alone(kept)] };
    let (from, add, multiply) = (ty.elem, named(elem, "addf", "addi"), named(elem, "mulf", "muli"));
    let is_signed = !w.one_in(4);
    let widen = named(elem, "extf", if is_signed { "extsi" } else { "extui" });
    let body = match from == elem {
        true => format!("%p = arith.{multiply} %e0, %e1 : {elem}"),
        false => format!(
            "%a = arith.{widen} %e0 : {from} to {elem}\n  %b = arith.{widen} %e1 : {from} to {elem}\n  \
             %p = arith.{multiply} %b, %a : {elem}"
        ),
    };
    let body = format!("{body}\n  %y = arith.{add} %e2, %p : {elem}");
    let value = generic(w, &loops, (&[x.value, weights.value], out), &body, move |_, items| {
        let [a, b] = [0, 1].map(|at| converted(from, elem, is_signed, items[at]));
        apply(add, elem, items[2], apply(multiply, elem, a?, b?)?)
    });
    Layer { value, bound: if elem.is_float() { x.bound * 2 * terms + 2 } else { 1 } }
}

/// Also gives the axes that are left, in the result's order.
fn reduce(w: &mut Writer, x: Layer) -> (Layer, Vec<usize>) {
    let ty = w.ty(x.value);
    let (elem, shape, last) = (ty.elem, ty.shape(), w.rng.usize(..ty.rank().max(1)));
    let (gone, kept): (Vec<_>, Vec<_>) = (0..ty.rank()).partition(|&it| it == last || w.one_in(4));
    let (terms, kept) = (picked(&shape, &gone).iter().product::<usize>(), order(w, kept));
    let sums = is_exact(elem, 2 * terms + 2) && !w.one_in(3);
    let x = if sums { tamed(w, x, terms) } else { x };
    let op = if sums { named(elem, "addf", "addi") } else { named(elem, "maximumf", "minsi") };
    let reduces = (0..ty.rank()).map(|it| gone.contains(&it)).collect();
    let loops = Loops::projecting(reduces, &[(0..ty.rank()).collect(), kept.clone()]);
    let out = start(w, ty.form, elem, &picked(&shape, &kept));
    let body = format!("%y = arith.{op} %e0, %e1 : {elem}");
    let value =
        generic(w, &loops, (&[x.value], out), &body, move |_, it| apply(op, elem, it[0], it[1]));
    let bound = if sums && elem.is_float() { x.bound * terms + 2 } else { x.bound.max(2) };
    (Layer { value, bound }, kept)
}

/// As a softmax or a layer norm does: `x` with something of its own rows.
fn normalize(w: &mut Writer, x: Layer) -> Layer {
    let (mut reduced, kept) = reduce(w, x);
    if w.one_in(3) {
        reduced = tamed(w, reduced, 1 << 24);
    }
    let (ty, mut axes) = (w.ty(reduced.value), kept.into_iter().map(|it| vec![it]).collect_vec());
    if ty.form == Form::Tensor && ty.is_static() && ty.rank() > 0 && w.rng.bool() {
        // With the reduced axis kept, as frameworks have it.
        let wide = Type { dims: [&ty.dims[..], &[Dim::fixed(1)]].concat(), ..ty.clone() };
        let mut groups = (0..ty.rank()).map(|it| vec![it]).collect_vec();
        groups[ty.rank() - 1].push(ty.rank());
        let (value, shape) = (reduced.value, wide.shape());
        let text = format!(
            "tensor.expand_shape {value} {groups:?} output_shape {shape:?} : {ty} into {wide}"
        );
        reduced.value = w.op(&wide, text, move |m| Some(Array::new(&shape, m[value].items())));
        axes.push(Vec::new());
    }
    combine(w, x, reduced, axes)
}

fn map(w: &mut Writer, x: Layer) -> Layer {
    let ty = w.ty(x.value);
    let axes = (0..ty.rank()).filter(|_| !w.one_in(3)).collect();
    let axes = order(w, axes);
    let other = given(w, ty.form, ty.elem, &picked(&ty.shape(), &axes));
    combine(w, x, other, axes.into_iter().map(|it| vec![it]).collect())
}

/// `x` with another layer that has these axes of it, and now and then only above a diagonal.
fn combine(w: &mut Writer, x: Layer, other: Layer, axes: Vec<Vec<usize>>) -> Layer {
    let (x, other) = (tamed(w, x, 2), tamed(w, other, 2));
    let ty = w.ty(x.value);
    let (elem, rank) = (ty.elem, ty.rank());
    let op = w.choose(&[
        named(elem, "subf", "subi"),
        named(elem, "addf", "xori"),
        named(elem, "minimumf", "maxsi"),
    ]);
    let [own, kept] = [(0..rank).collect(), order(w, (0..rank).collect())];
    let out = blank(w, ty.form, elem, &picked(&ty.shape(), &kept));
    let mut loops = Loops::projecting(vec![false; rank], &[own, Vec::new(), kept]);
    loops.maps[1] = axes;
    let is_masked = rank > 1 && w.one_in(4);
    let body = match is_masked {
        false => format!("%y = arith.{op} %e0, %e1 : {elem}"),
        true => format!(
            "%i = linalg.index 0 : index\n  %j = linalg.index {} : index\n  \
             %is_above = arith.cmpi ult, %i, %j : index\n  %z = arith.{op} %e0, %e1 : {elem}\n  \
             %y = arith.select %is_above, %z, %e0 : {elem}",
            rank - 1
        ),
    };
    let value = generic(w, &loops, (&[x.value, other.value], out), &body, move |at, items| {
        if is_masked && at[0] >= at[rank - 1] {
            Some(items[0])
        } else {
            apply(op, elem, items[0], items[1])
        }
    });
    Layer { value, bound: if elem.is_float() { x.bound + other.bound } else { 1 } }
}
