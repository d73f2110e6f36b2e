//! `scf.parallel` and `scf.forall`. The evaluator turns down a loop whose iterations race.

use super::{
    combining::Kind,
    elementwise::binary,
    memrefs::{load_at, store_at},
    operands::{of_type, scalar, shaped, some},
    slices::{Mixed, Slice, slice},
    structured::{Loops, generic},
};
use crate::{
    array::{Array, indices},
    machine::Value,
    number::Elem,
    program::list,
    types::{Dim, Form, Type},
    writer::{Room, Step, Writer},
};
use itertools::{Itertools, izip};

pub const STEPS: &[(Room, Step)] =
    &[(Room::Anything, over_a_buffer), (Room::Scalars, reduction), (Room::Anything, over_tiles)];

/// Bounds for some of the indices of a shape: `(lows) to (highs) step (steps)`, and the points.
fn bounds(w: &mut Writer, shape: &[usize]) -> (String, Vec<Vec<usize>>) {
    let mut draw = |choices: &[usize]| shape.iter().map(|_| w.choose(choices)).collect_vec();
    let (lows, steps) = (draw(&[0, 0, 0, 1, 2]), draw(&[1, 1, 1, 2, 3]));
    let is_visited = |index: &Vec<usize>| {
        izip!(index, &lows, &steps)
            .all(|(i, low, step)| i >= low && (i - low).is_multiple_of(*step))
    };
    let points = indices(shape).filter(is_visited).collect();
    let [lows, highs, steps] =
        [&lows, shape, &steps].map(|it| list(it.iter().map(|&n| w.index(n))));
    (format!("({lows}) to ({highs}) step ({steps})"), points)
}

fn counters(rank: usize) -> Vec<Type> {
    vec![Type::scalar(Elem::Index); rank]
}

fn as_arguments(point: &[usize]) -> Vec<Array> {
    point.iter().copied().map(Array::index).collect()
}

fn over_a_buffer(w: &mut Writer) -> Option<Vec<Value>> {
    let target = some(w, Form::MemRef, 1..=3)?;
    let (shape, elem) = (w.ty(target).shape(), w.elem());
    let source = shaped(w, Form::MemRef, elem, &shape);
    let (bounds, points) = bounds(w, &shape);
    let (op, end) =
        w.choose(&[("parallel", "scf.reduce"), ("forall", "scf.forall.in_parallel {}")]);
    let room = w.choose(&[Room::Scalars, Room::Scalars, Room::Vectors, Room::Anything]);
    let body = w.block(&counters(shape.len()), room, |w, index| {
        let item = load_at(w, source, index.to_vec());
        w.steps(&[index, &[item]].concat());
        store_at(w, target, index.to_vec());
        w.end(end, Vec::new())
    })?;
    let text = format!("scf.{op} ({}) = {bounds} $", list(&body.arguments));
    Some(w.op_with_blocks(&[], text, vec![body], move |m, blocks| {
        m.in_any_order(points.iter().cloned(), |m, it| {
            blocks[0].run(m, as_arguments(it)).map(drop)
        })?;
        Some(Vec::new())
    }))
}

fn reduction(w: &mut Writer) -> Option<Vec<Value>> {
    let (shape, elem) = (w.shape(Form::MemRef, 1..=2), w.elem());
    let (bounds, points) = bounds(w, &shape);
    let (kind, ty) = (Kind::draw(w, elem, points.len()), Type::scalar(elem));
    let init = kind.terms(w, &ty);
    let body = w.block(&counters(shape.len()), Room::Vectors, |w, index| {
        w.steps(index);
        let term = kind.computed_term(w);
        let ([a, b, c], op) = ([(); 3].map(|()| w.name(&ty)), kind.op);
        let text = format!(
            "scf.reduce({term} : {ty}) {{\n^bb0({a}: {ty}, {b}: {ty}):\n  \
             {c} = arith.{op} {a}, {b} : {ty}\n  scf.reduce.return {c} : {ty}\n}}"
        );
        Some((text, vec![term]))
    })?;
    let text =
        format!("scf.parallel ({}) = {bounds} init ({init}) -> {ty} $", list(&body.arguments));
    Some(w.op_with_blocks(&[ty], text, vec![body], move |m, blocks| {
        let mut total = m[init].first();
        m.in_any_order(points.iter().cloned(), |m, point| {
            total = kind.combine(total, blocks[0].run(m, as_arguments(point))?[0].first())?;
            Some(())
        })?;
        Some(vec![Array::scalar(total)])
    }))
}

/// A tensor's rows in tiles, as tiling leaves them. The last tile may be ragged.
fn over_tiles(w: &mut Writer) -> Option<Vec<Value>> {
    let init = some(w, Form::Tensor, 1..=3).filter(|&it| !w.ty(it).shape()[1..].contains(&0))?;
    let (ty, tile) = (w.ty(init), w.between(1, 4));
    let (rows, elem) = (ty.dims[0].size, w.elem());
    let source = shaped(w, Form::Tensor, elem, &ty.shape());
    let (limit, step) = (w.index(rows), w.index(tile));
    let mut part = Slice::default();
    let body =
        w.block(&[Type::scalar(Elem::Index), ty.clone()], Room::Anything, |w, arguments| {
            let (start, shared, is_even) = (arguments[0], arguments[1], rows.is_multiple_of(tile));
            part.dims = [&[Dim { size: tile, is_static: is_even }], &ty.dims[1..]].concat();
            part.sizes = part.dims.iter().map(|&dim| Mixed::of(w, dim)).collect();
            if !is_even {
                let left = binary(w, "subi", limit, start);
                part.sizes[0] = Mixed::Dynamic(binary(w, "minsi", left, step));
            }
            part.offsets = vec![Mixed::Static(0); ty.rank()];
            part.offsets[0] = Mixed::Dynamic(start);
            part.steps = vec![Mixed::Static(1); ty.rank()];
            let (from, to) = (slice(w, source, &part, false), slice(w, shared, &part, false));
            let mut result =
                generic(w, &Loops::elementwise(ty.rank(), 2), &[from], &[to], |w, items| {
                    w.steps(&[start, items[0], items[1]]);
                    Some(vec![scalar(w, ty.elem)])
                })?[0];
            // Other steps count on sizes that stay the same.
            if is_even && w.rng.bool() {
                w.steps(&[start, result]);
                result = of_type(w, &w.ty(result));
            }
            let types = format!("{} into {ty}", w.ty(result));
            let insert =
                format!("tensor.parallel_insert_slice {result} into {shared}{part} : {types}");
            Some((format!("scf.forall.in_parallel {{\n  {insert}\n}}"), vec![result]))
        })?;
    let (start, shared) = (body.arguments[0], body.arguments[1]);
    let text = format!(
        "scf.forall ({start}) = (0) to ({limit}) step ({step}) \
         shared_outs({shared} = {init}) -> ({ty}) $"
    );
    Some(w.op_with_blocks(&[ty], text, vec![body], move |m, blocks| {
        let result = m[init].copy();
        m.in_any_order((0..rows).step_by(tile).map(|start| vec![start]), |m, start| {
            let tile = blocks[0].run(m, vec![Array::index(start[0]), m[init].clone()])?;
            part.view(m, &result)?.assign(&tile[0])
        })?;
        Some(vec![result])
    }))
}
