//! `linalg.generic` and the named ops that move or map elements, on tensors and on memrefs.

use super::{
    combining::Kind,
    elementwise::{apply, binary},
    operands::{empty, scalar, shaped, some, stored_form, with_dims},
    structured::{Loops, generic, loop_index, operand_lists, result_types, run_block, structured},
};
use crate::{
    array::picked,
    machine::Value,
    number::Elem,
    types::{Dim, Form, Type},
    writer::{Room, Step, Writer},
};
use itertools::Itertools;

pub const STEPS: &[(Room, Step)] = &[
    (Room::Anything, |w| any_generic(w, false)),
    (Room::Anything, |w| any_generic(w, false)),
    (Room::Anything, |w| any_generic(w, false)),
    (Room::Anything, |w| any_generic(w, true)),
    (Room::Anything, |w| any_generic(w, true)),
    (Room::Anything, reduce),
    (Room::Anything, rearrange),
    (Room::Anything, named_elementwise),
];

fn source(w: &mut Writer, least_rank: usize) -> Option<(Value, Type)> {
    let form = stored_form(w);
    some(w, form, least_rank..=3).map(|value| (value, w.ty(value)))
}

/// Somewhere to put results, for an op that does not read what is there.
fn destination(w: &mut Writer, form: Form, elem: Elem, shape: &[usize]) -> Value {
    let ty = w.type_of(form, elem, shape);
    if w.rng.bool() { empty(w, &ty) } else { shaped(w, form, elem, shape) }
}

/// Some of the loops, in any order.
fn some_loops(w: &mut Writer, count: usize) -> Vec<usize> {
    let loops = if w.rng.bool() { w.permutation(count) } else { (0..count).collect() };
    loops.into_iter().filter(|_| !w.one_in(4)).collect()
}

fn any_generic(w: &mut Writer, reduces: bool) -> Option<Vec<Value>> {
    let (first, ty) = source(w, usize::from(reduces))?;
    let (sizes, rank) = (ty.shape(), ty.rank());
    let mut kept = if w.one_in(3) { w.permutation(rank) } else { (0..rank).collect() };
    if reduces {
        kept.remove(w.rng.usize(..rank));
        kept.retain(|_| !w.one_in(4));
    }
    let (mut ins, mut maps) = (vec![first], vec![(0..rank).collect_vec()]);
    for _ in 0..w.between(0, 2) {
        let (map, elem) = (some_loops(w, rank), w.elem());
        ins.push(shaped(w, ty.form, elem, &picked(&sizes, &map)));
        maps.push(map);
    }
    let (mut outs, mut kinds, shape) = (Vec::new(), Vec::new(), picked(&sizes, &kept));
    let reads_outs = !reduces && w.one_in(3);
    for _ in 0..w.choose(&[1, 1, 1, 2]) {
        let elem = w.elem();
        let (kind, out) = (Kind::draw(w, elem, ty.count()), w.type_of(ty.form, elem, &shape));
        outs.push(match (reduces, reads_outs) {
            (true, _) => kind.terms(w, &out),
            (_, true) => shaped(w, ty.form, elem, &shape),
            _ => destination(w, ty.form, elem, &shape),
        });
        kinds.push(kind);
        maps.push(kept.clone());
    }
    let loops = Loops::projecting((0..rank).map(|it| !kept.contains(&it)).collect(), &maps);
    generic(w, &loops, &ins, &outs, |w, arguments| {
        let (items, positions) = arguments.split_at(maps.len());
        if reduces && ty.form == Form::MemRef {
            // A load could see a partial result.
            w.scope.retain(|&value| w.program.types[value.0].form != Form::MemRef);
        }
        for axis in some_loops(w, rank).into_iter().take(w.between(0, 2)) {
            let index = loop_index(w, positions, axis);
            w.publish(index);
        }
        w.steps(if reads_outs { items } else { &items[..ins.len()] });
        let result = |(kind, &so_far): (&Kind, &Value)| match reduces {
            true => {
                let term = kind.computed_term(w);
                binary(w, kind.op, so_far, term)
            }
            false => scalar(w, kind.elem),
        };
        Some(kinds.iter().zip(&items[ins.len()..]).map(result).collect())
    })
}

fn reduce(w: &mut Writer) -> Option<Vec<Value>> {
    let ty = Type { layout: None, ..source(w, 1)?.1 };
    let (rank, kind, axis) =
        (ty.rank(), Kind::draw(w, ty.elem, ty.count()), w.rng.usize(..ty.rank()));
    let (gone, kept): (Vec<_>, Vec<_>) = (0..rank).partition(|&it| it == axis || w.one_in(3));
    let out = w.type_of(ty.form, ty.elem, &picked(&ty.shape(), &kept));
    let (terms, init) = (kind.terms(w, &ty), kind.terms(w, &out));
    let init = with_dims(w, init, &picked(&w.ty(terms).dims, &kept));
    let block = w.block(&vec![Type::scalar(ty.elem); 2], Room::Scalars, |w, items| {
        let result = binary(w, kind.op, items[0], items[1]);
        w.end("linalg.yield", vec![result])
    })?;
    let (operands, items) = (operand_lists(w, &[terms], &[init]), w.declared(&block.arguments));
    let text = format!("linalg.reduce {operands} dimensions = {gone:?} ({items}) $");
    let reduces = (0..rank).map(|it| gone.contains(&it)).collect();
    let loops = Loops::projecting(reduces, &[(0..rank).collect(), kept]);
    Some(structured(w, text, &loops, (&[terms], &[init]), vec![block], |m, blocks, _, items| {
        run_block(m, &blocks[0], items)
    }))
}

/// The ops that give each element of their first operand as it is.
fn rearrange(w: &mut Writer) -> Option<Vec<Value>> {
    let (mut from, ty) = source(w, 0)?;
    let (mut dims, mut read) = (ty.dims.clone(), (0..ty.rank()).collect_vec());
    let (name, detail) = match w.rng.u8(..4) {
        0 if ty.rank() > 1 => {
            let order = w.permutation(ty.rank());
            dims = picked(&dims, &order);
            read.sort_by_key(|&axis| order[axis]);
            ("transpose", Some(format!(" permutation = {order:?}")))
        }
        1 if ty.rank() < 3 => {
            let added = w.between(0, ty.rank());
            dims.insert(added, Dim { size: w.between(1, 5), is_static: w.rng.bool() });
            read = (0..dims.len()).filter(|&axis| axis != added).collect();
            ("broadcast", Some(format!(" dimensions = [{added}]")))
        }
        2 => ("copy", None),
        _ => {
            (from, read) = (scalar(w, ty.elem), Vec::new());
            ("fill", None)
        }
    };
    let shape = dims.iter().map(|dim| dim.size).collect_vec();
    let to = destination(w, ty.form, ty.elem, &shape);
    let to = with_dims(w, to, &dims);
    let detail = detail.unwrap_or_else(|| result_types(w, &[to]));
    let text = format!("linalg.{name} {}{detail}", operand_lists(w, &[from], &[to]));
    let loops = Loops::projecting(vec![false; shape.len()], &[read, (0..shape.len()).collect()]);
    let first = |_: &mut _, _: &[_], _: &[_], items: Vec<_>| Some(vec![items[0]]);
    Some(structured(w, text, &loops, (&[from], &[to]), Vec::new(), first))
}

fn named_elementwise(w: &mut Writer) -> Option<Vec<Value>> {
    // On i1 the named ops are logical ones, and they take no index.
    let (a, ty) = source(w, 0).filter(|(_, ty)| !matches!(ty.elem, Elem::Int(1) | Elem::Index))?;
    let (name, on_integers, on_floats) = w.choose(&[
        ("add", "addi", "addf"),
        ("sub", "subi", "subf"),
        ("mul", "muli", "mulf"),
        ("max", "maxsi", "maximumf"),
        ("min", "minsi", "minimumf"),
    ]);
    let (elem, op) = (ty.elem, if ty.elem.is_float() { on_floats } else { on_integers });
    let (b, to) =
        (shaped(w, ty.form, elem, &ty.shape()), destination(w, ty.form, elem, &ty.shape()));
    let [b, to] = [b, to].map(|value| with_dims(w, value, &ty.dims));
    let operands = operand_lists(w, &[a, b], &[to]);
    let text = match w.one_in(3) {
        true => format!("linalg.map {{ arith.{op} }} {operands}"),
        false => format!("linalg.{name} {operands}{}", result_types(w, &[to])),
    };
    let loops = Loops::elementwise(ty.rank(), 3);
    Some(structured(w, text, &loops, (&[a, b], &[to]), Vec::new(), move |_, _, _, items| {
        Some(vec![apply(op, elem, items[0], items[1])?])
    }))
}
