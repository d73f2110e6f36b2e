//! The ops that move vectors to and from tensors and memrefs.

use super::{
    operands::{drawn, of_type, position, scalar, some, stored_form},
    vectors::mask,
};
use crate::{
    array::{Array, indices, picked},
    machine::{Machine, Value},
    number::{Elem, Number},
    program::list,
    types::{Form, Type},
    writer::{Room, Step, Writer},
};
use itertools::Itertools;

pub const STEPS: &[(Room, Step)] = &[
    (Room::Vectors, read),
    (Room::Vectors, read),
    (Room::Anything, write),
    (Room::Anything, write),
    (Room::Vectors, |w| along_a_row(w, &["load", "maskedload", "expandload", "gather"])),
    (Room::Anything, |w| along_a_row(w, &["store", "maskedstore", "compressstore", "scatter"])),
];

/// What `transfer_read` and `transfer_write` have in common.
struct Transfer {
    whole: Value,
    at: Vec<Value>,
    vector: Type,
    /// For each axis of the vector, the axis that it runs along, unless it is a broadcast.
    along: Vec<Option<usize>>,
    in_bounds: Vec<bool>,
    mask: Option<Value>,
}

impl Transfer {
    fn draw(w: &mut Writer, may_broadcast: bool) -> Option<Self> {
        let form = stored_form(w);
        let whole = some(w, form, 1..=3)?;
        let ty = w.ty(whole);
        let axes = if w.one_in(3) { w.permutation(ty.rank()) } else { (0..ty.rank()).collect() };
        let mut along = axes[w.rng.usize(..ty.rank())..].iter().copied().map(Some).collect_vec();
        if may_broadcast && along.len() < 3 && w.one_in(4) {
            along.insert(w.between(0, along.len()), None);
        }
        let shape = w.shape(Form::Vector, along.len()..=along.len());
        let (mut at, mut in_bounds) = (Vec::new(), vec![true; along.len()]);
        for (axis, size) in ty.shape().into_iter().enumerate() {
            let starts = match along.iter().position(|&it| it == Some(axis)) {
                Some(own) if shape[own] <= size && w.rng.bool() => size - shape[own] + 1,
                Some(own) => {
                    in_bounds[own] = false;
                    size + 1
                }
                None => size,
            };
            at.push((starts > 0).then(|| position(w, starts))?);
        }
        let vector = Type::vector(ty.elem, &shape);
        let mut transfer = Self { whole, at, vector, along, in_bounds, mask: None };
        transfer.mask = w.one_in(3).then(|| mask(w, &picked(&shape, &transfer.mask_axes())));
        Some(transfer)
    }

    /// A mask has its axes in the order of the source's.
    fn mask_axes(&self) -> Vec<usize> {
        let own = (0..self.along.len()).filter(|&it| self.along[it].is_some());
        own.sorted_by_key(|&it| self.along[it]).collect()
    }

    /// The op, with its mask as an operand or around it.
    fn text(&self, w: &mut Writer, start: String, types: String, result: Option<&Type>) -> String {
        let dims = list((0..self.at.len()).map(|axis| format!("d{axis}")));
        let along = list(self.along.iter().map(|it| it.map_or("0".into(), |it| format!("d{it}"))));
        let map = format!("affine_map<({dims}) -> ({along})>");
        let end =
            format!("{{in_bounds = {:?}, permutation_map = {map}}} : {types}", self.in_bounds);
        match self.mask {
            None => format!("{start} {end}"),
            Some(mask) if w.rng.bool() => format!("{start}, {mask} {end}"),
            Some(mask) => {
                let result = result.map(|ty| format!(" -> {ty}")).unwrap_or_default();
                format!("vector.mask {mask} {{ {start} {end} }} : {}{result}", w.ty(mask))
            }
        }
    }

    /// Where an element of the vector is, unless it is masked or out of bounds.
    fn place(&self, m: &Machine, index: &[usize]) -> Option<Vec<usize>> {
        if let Some(mask) = self.mask {
            m[mask].at(&picked(index, &self.mask_axes()))?.truth()?.then_some(())?;
        }
        let mut place = m.indices(&self.at)?;
        for (axis, i) in self.along.iter().zip(index) {
            axis.inspect(|&axis| place[axis] += i);
        }
        m[self.whole].cell(&place).map(|_| place)
    }
}

fn read(w: &mut Writer) -> Option<Vec<Value>> {
    let it = Transfer::draw(w, true)?;
    let (ty, padding) = (it.vector.clone(), scalar(w, it.vector.elem));
    let start = format!("vector.transfer_read {}[{}], {padding}", it.whole, list(&it.at));
    let text = it.text(w, start, format!("{}, {ty}", w.ty(it.whole)), Some(&ty));
    Some(vec![w.op(&ty, text, move |m| {
        Array::build(&it.vector.shape(), |index| match it.place(m, index) {
            Some(place) => m.load(&m[it.whole].clone(), &place),
            None => Some(m[padding].first()),
        })
    })])
}

fn write(w: &mut Writer) -> Option<Vec<Value>> {
    let it = Transfer::draw(w, false)?;
    let (ty, source) = (w.ty(it.whole), of_type(w, &it.vector));
    let start = format!("vector.transfer_write {source}, {}[{}]", it.whole, list(&it.at));
    let result = (ty.form == Form::Tensor).then_some(ty.clone());
    let text = it.text(w, start, format!("{}, {ty}", it.vector), result.as_ref());
    let on_tensor = result.is_some();
    Some(w.op_with_blocks(result.as_slice(), text, Vec::new(), move |m, _| {
        let target = if on_tensor { m[it.whole].copy() } else { m[it.whole].clone() };
        for index in indices(&it.vector.shape()) {
            if let Some(place) = it.place(m, &index) {
                m.store(&target, &place, m[source].at(&index)?)?;
            }
        }
        Some(on_tensor.then_some(target).into_iter().collect())
    }))
}

/// One of the ops that take lanes from a row whose elements are adjacent.
fn along_a_row(w: &mut Writer, ops: &[&'static str]) -> Option<Vec<Value>> {
    let op = w.choose(ops);
    let form = if op == "gather" { stored_form(w) } else { Form::MemRef };
    let whole = some(w, form, 1..=3)?;
    let (ty, is_indexed) = (w.ty(whole), matches!(op, "gather" | "scatter"));
    let (mut starts, last) = (ty.shape(), ty.rank() - 1);
    (ty.count() > 0 && ty.strided().strides[last] == Some(1)).then_some(())?;
    let lanes = w.between(1, starts[last].min(17));
    starts[last] -= lanes - 1;
    let at = starts.into_iter().map(|starts| position(w, starts)).collect_vec();
    let mask = (!matches!(op, "load" | "store")).then(|| mask(w, &[lanes]));
    let of_offsets = Type::vector(w.choose(&[Elem::Int(32), Elem::Index]), &[lanes]);
    let mut order = w.permutation(lanes);
    let offset = |_: &mut Writer| of_offsets.elem.whole(order.pop().unwrap_or_default() as i128);
    let offsets = is_indexed.then(|| drawn(w, &of_offsets, offset));
    let (vector, reads) = (Type::vector(ty.elem, &[lanes]), op.ends_with("load") || op == "gather");
    // What a masked load passes through, or what a store writes.
    let other = (op != "load").then(|| of_type(w, &vector));

    let indexed = offsets.map(|it| format!("[{it}]")).unwrap_or_default();
    let place = format!("{whole}[{}]{indexed}", list(&at));
    let types =
        list(w.types(&[Some(whole), offsets, mask, other].into_iter().flatten().collect_vec()));
    let text = match (mask, other) {
        (_, None) => format!("vector.load {place} : {types}, {vector}"),
        (None, Some(other)) => format!("vector.store {other}, {place} : {types}"),
        (Some(mask), Some(other)) => {
            let into = if reads { format!(" into {vector}") } else { String::new() };
            format!("vector.{op} {place}, {mask}, {other} : {types}{into}")
        }
    };
    let results = if reads { vec![vector] } else { Vec::new() };
    let is_packed = matches!(op, "expandload" | "compressstore");
    Some(w.op_with_blocks(&results, text, Vec::new(), move |m, _| {
        let whole = m[whole].clone();
        let vector = other.map_or(Array::splat(&[lanes], Number::Poison), |it| m[it].copy());
        let is_on = |&lane: &usize| mask.is_none_or(|it| m[it].at(&[lane]) == Some(true.into()));
        let mut taken = Vec::new();
        for lane in (0..lanes).filter(is_on).collect_vec() {
            let mut place = m.indices(&at)?;
            place[last] += match offsets {
                Some(offsets) => m[offsets].at(&[lane])?.unsigned()? as usize,
                None if is_packed => taken.len(),
                None => lane,
            };
            if reads {
                vector.cell(&[lane])?.set(m.load(&whole, &place)?);
            } else {
                // Which of two lanes with one place is stored is left open.
                (!taken.contains(&place)).then_some(())?;
                m.store(&whole, &place, vector.at(&[lane])?)?;
            }
            taken.push(place);
        }
        Some(reads.then_some(vector).into_iter().collect())
    }))
}
