//! The `tensor` dialect.

use super::{
    operands::{cast_to, holding, of_type, position, positions, scalar, shaped, some},
    reshapes,
    slices::{Mixed, Slice, insert_slice, slice},
};
use crate::{
    array::Array,
    machine::{Machine, Value},
    number::{Elem, Number},
    program::{Block, list},
    types::{Dim, Form::Tensor, Type},
    writer::{Room, Step, Writer},
};
use itertools::{Itertools, izip};

pub const STEPS: &[(Room, Step)] = &[
    (Room::Scalars, extract),
    (Room::Anything, insert),
    (Room::Anything, take_part),
    (Room::Anything, put_part),
    (Room::Anything, put_part),
    (Room::Anything, pad),
    (Room::Anything, concat),
    (Room::Anything, generate),
    (Room::Anything, from_scalars),
    (Room::Anything, cast),
    (Room::Anything, reshape),
    (Room::Anything, |w| reshapes::collapse(w, Tensor)),
    (Room::Anything, |w| reshapes::expand(w, Tensor)),
    (Room::Scalars, |w| reshapes::dim(w, Tensor)),
];

fn extract(w: &mut Writer) -> Option<Vec<Value>> {
    let whole = some(w, Tensor, 0..=3)?;
    let (ty, at) = (w.ty(whole), positions(w, whole)?);
    let text = format!("tensor.extract {whole}[{}] : {ty}", list(&at));
    Some(vec![w.op(&Type::scalar(ty.elem), text, move |m| {
        m[whole].at(&m.indices(&at)?).map(Array::scalar)
    })])
}

fn insert(w: &mut Writer) -> Option<Vec<Value>> {
    let whole = some(w, Tensor, 0..=3)?;
    let (ty, at) = (w.ty(whole), positions(w, whole)?);
    let item = scalar(w, ty.elem);
    let text = format!("tensor.insert {item} into {whole}[{}] : {ty}", list(&at));
    Some(vec![w.op(&ty, text, move |m| {
        let result = m[whole].copy();
        result.cell(&m.indices(&at)?)?.set(m[item].first());
        Some(result)
    })])
}

fn take_part(w: &mut Writer) -> Option<Vec<Value>> {
    let whole = some(w, Tensor, 1..=3)?;
    let dims = Slice::draw_dims(w, whole);
    let (part, drops_ones) = (Slice::of(w, whole, &dims, position), w.rng.bool());
    Some(vec![slice(w, whole, &part, drops_ones)])
}

/// The source may come from the same tensor, from the same place in it or from another.
fn put_part(w: &mut Writer) -> Option<Vec<Value>> {
    let whole = some(w, Tensor, 1..=3)?;
    let dims = Slice::draw_dims(w, whole);
    let part = Slice::of(w, whole, &dims, position);
    let mut source = if w.one_in(3) {
        of_type(w, &Type::new(Tensor, w.ty(whole).elem, dims))
    } else {
        let other = if w.rng.bool() { part.clone() } else { Slice::of(w, whole, &dims, position) };
        let drops_ones = w.one_in(3);
        slice(w, whole, &other, drops_ones)
    };
    if w.rng.bool() {
        w.depth += 1;
        w.steps(&[source]);
        w.depth -= 1;
        source = of_type(w, &w.ty(source));
    }
    Some(vec![insert_slice(w, source, whole, part)])
}

/// A block that gives the element at an index.
fn element_block(w: &mut Writer, ty: &Type) -> Option<Block> {
    let block =
        w.block(&vec![Type::scalar(Elem::Index); ty.rank()], Room::Scalars, |w, index| {
            w.steps(index);
            let item = scalar(w, ty.elem);
            w.end("tensor.yield", vec![item])
        })?;
    Some(w.labelled(block))
}

fn element(m: &mut Machine, block: &Block, index: &[usize]) -> Option<Number> {
    Some(block.run(m, index.iter().copied().map(Array::index).collect())?[0].first())
}

fn pad(w: &mut Writer) -> Option<Vec<Value>> {
    let source = some(w, Tensor, 1..=3)?;
    let from = w.ty(source);
    let [low, high] = [(); 2].map(|()| from.dims.iter().map(|_| w.between(0, 2)).collect_vec());
    let [before, after] =
        [&low, &high].map(|it| it.iter().map(|&n| Mixed::draw(w, n)).collect_vec());
    let mut ty = from.clone();
    for (axis, dim) in ty.dims.iter_mut().enumerate() {
        dim.size += low[axis] + high[axis];
        dim.is_static &= before[axis].known().and(after[axis].known()).is_some();
    }
    let (block, shape) = (element_block(w, &ty)?, ty.shape());
    let (before, after) = (list(before), list(after));
    let text = format!("tensor.pad {source} low[{before}] high[{after}] $ : {from} to {ty}");
    Some(w.op_with_blocks(&[ty], text, vec![block], move |m, blocks| {
        let result = Array::build(&shape, |index| {
            let inner = izip!(index, &low).map(|(i, low)| i.wrapping_sub(*low)).collect_vec();
            let padding = element(m, &blocks[0], index)?;
            Some(m[source].at(&inner).unwrap_or(padding))
        });
        Some(vec![result?])
    }))
}

fn concat(w: &mut Writer) -> Option<Vec<Value>> {
    let first = some(w, Tensor, 1..=3)?;
    let mut ty = w.ty(first);
    let (axis, mut shape) = (w.rng.usize(..ty.rank()), ty.shape());
    shape[axis] = w.between(0, 4);
    let second = shaped(w, Tensor, ty.elem, &shape);
    let (split, added) = (ty.dims[axis].size, w.ty(second).dims[axis]);
    let is_static = ty.dims[axis].is_static && added.is_static;
    ty.dims[axis] = Dim { size: split + added.size, is_static };
    let (types, shape) = (list(w.types(&[first, second])), ty.shape());
    let text = format!("tensor.concat dim({axis}) {first}, {second} : ({types}) -> {ty}");
    Some(vec![w.op(&ty, text, move |m| {
        Array::build(&shape, |index| {
            let mut later = index.to_vec();
            later[axis] = index[axis].wrapping_sub(split);
            m[first].at(index).or(m[second].at(&later))
        })
    })])
}

fn generate(w: &mut Writer) -> Option<Vec<Value>> {
    let (elem, shape) = (w.elem(), w.shape(Tensor, 1..=3));
    let ty = w.type_of(Tensor, elem, &shape);
    let (sizes, block) = (list(w.dynamic_sizes(&ty)), element_block(w, &ty)?);
    let text = format!("tensor.generate {sizes} $ : {ty}");
    Some(w.op_with_blocks(&[ty], text, vec![block], move |m, blocks| {
        Some(vec![Array::build(&shape, |index| element(m, &blocks[0], index))?])
    }))
}

fn from_scalars(w: &mut Writer) -> Option<Vec<Value>> {
    let (elem, shape) = (w.elem(), w.shape(Tensor, 0..=2));
    let ty = w.type_of(Tensor, elem, &shape);
    if ty.is_static() && (1..=6).contains(&ty.count()) {
        let items = (0..ty.count()).map(|_| scalar(w, elem)).collect_vec();
        let text = format!("tensor.from_elements {} : {ty}", list(&items));
        return Some(vec![w.op(&ty, text, move |m| {
            Some(Array::new(&shape, items.iter().map(|&item| m[item].first()).collect()))
        })]);
    }
    let (item, sizes) = (scalar(w, elem), list(w.dynamic_sizes(&ty)));
    let sizes = if sizes.is_empty() { sizes } else { format!("[{sizes}]") };
    let text = format!("tensor.splat {item}{sizes} : {ty}");
    Some(vec![w.op(&ty, text, move |m| Some(Array::splat(&shape, m[item].first())))])
}

fn cast(w: &mut Writer) -> Option<Vec<Value>> {
    let source = some(w, Tensor, 1..=3)?;
    let from = w.ty(source);
    let ty = w.type_of(Tensor, from.elem, &from.shape());
    Some(vec![cast_to(w, source, &ty)])
}

fn reshape(w: &mut Writer) -> Option<Vec<Value>> {
    let source = some(w, Tensor, 1..=3)?;
    let from = w.ty(source);
    let reversed = from.shape().into_iter().rev().collect();
    let shape = w.choose(&[vec![from.count()], vec![1, from.count()], reversed]);
    let ty = w.type_of(Tensor, from.elem, &shape);
    let sizes = Array::new(&[shape.len()], shape.iter().map(|&n| Number::Int(n as u64)).collect());
    let of_sizes = Type::fixed(Tensor, Elem::Index, &[shape.len()]);
    let sizes = holding(w, &of_sizes, sizes);
    let text = format!("tensor.reshape {source}({sizes}) : ({from}, {of_sizes}) -> {ty}");
    Some(vec![w.op(&ty, text, move |m| Some(Array::new(&shape, m[source].items())))])
}
