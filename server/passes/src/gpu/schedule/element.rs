//! What a group's ops do at one place. Elements stay in registers from one op to the next.

use super::group::{Axis, Group, Key, Member};
use crate::{
    counts::Count,
    folds::{Fold, needed_for},
    gpu::launch::{Guard, or_else},
    linear::Operand,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Location, Mapping, Type, TypeExt, TypeLike, Value, ty};
use std::collections::HashMap;

fn is_half(of: Type) -> bool {
    of.is_f16() || of.is_bf16()
}

/// What totals of this type are kept in.
pub fn wide(of: Type) -> Type {
    if is_half(of) { ty("f32") } else { of }
}

/// Integers wrap, so what is above their own bits makes no difference.
pub fn resize(b: Builder, value: Value, to: Type) -> Value {
    let name = match (to.is_float(), value.r#type().bits() < to.bits()) {
        _ if value.r#type() == to => return value,
        (true, true) => "arith.extf",
        (true, false) => "arith.truncf",
        (false, true) => "arith.extui",
        (false, false) => "arith.trunci",
    };
    b.convert(name, value, to)
}

pub fn indices(b: Builder, operand: &Operand, at: &[Count]) -> Vec<Value> {
    operand.indices.iter().map(|it| it.at(b, at).value(b)).collect()
}

pub fn load(b: Builder, operand: &Operand, at: &[Count]) -> Value {
    match operand.value.r#type().is_buffer() {
        true => b.load(operand.value, &indices(b, operand, at)),
        false => operand.value,
    }
}

/// The operands whose elements these values of the body are made from.
pub fn sources<'a>(member: &'a Member, wanted: &[Value]) -> Vec<(Value, &'a Operand)> {
    let (op, space) = (member.linear.op, &member.linear.space);
    let used = needed_for(op, wanted).1;
    izip!(op.body().arguments(), space.operands()).filter(|it| used.contains(&it.0)).collect()
}

/// Some values of the body, in one turn. `read` gives an operand's element.
pub fn evaluate(
    b: Builder,
    member: &Member,
    at: &[Count],
    wanted: &[Value],
    mut read: impl FnMut(Builder, &Operand) -> Value,
) -> Vec<Value> {
    let (mut mapping, b) = (Mapping::default(), b.located(member.linear.op.location()));
    sources(member, wanted)
        .into_iter()
        .for_each(|(it, operand)| mapping.insert(it, read(b, operand)));
    for op in needed_for(member.linear.op, wanted).0 {
        match op.integer("dim").filter(|_| op.name() == "linalg.index") {
            Some(of) => mapping.insert(op.result(), at[of as usize].value(b)),
            None => _ = b.copy(op, &mut mapping),
        }
    }
    mapping.all(wanted)
}

/// What each fold's term is made from: its two factors, or itself.
pub fn parts(folds: &[Fold]) -> Vec<Value> {
    folds.iter().flat_map(|it| it.multiplier().map_or(vec![it.term], |op| op.operands())).collect()
}

/// The totals after one more turn, whose [`parts`] are given.
pub fn add_terms(b: Builder, folds: &[Fold], totals: &[Value], parts: &[Value]) -> Vec<Value> {
    let mut parts = parts.iter();
    let next = |(fold, &total): (&Fold, &Value)| {
        let own = parts.by_ref().take(1 + fold.multiplier().iter().count());
        match own.map(|&it| resize(b, it, total.r#type())).collect_vec()[..] {
            [x, y] if total.r#type().is_float() => b.apply("math.fma", &[x, y, total]),
            [x, y] => b.addi(total, b.muli(x, y)),
            ref term => fold.combine(b, total, term[0]),
        }
    };
    izip!(folds, totals).map(next).collect()
}

/// The elements that a thread has at one point, or at one column of it.
#[derive(Clone, Default)]
pub struct Held {
    values: HashMap<Key, Value>,
    changed: Vec<(Key, Vec<Value>, Location)>,
    /// The buffers that it has read.
    pub loaded: Vec<Value>,
    /// Where this fails, there is no such place.
    guard: Guard,
}

impl Held {
    pub fn guarded(guard: Guard) -> Self {
        Self { guard, ..Self::default() }
    }

    pub fn has_no_column(member: &Member, operand: &Operand) -> bool {
        member.key(operand).is_some_and(|key| !key.1.contains(&Axis::Column))
    }

    pub fn read(&mut self, b: Builder, member: &Member, operand: &Operand, at: &[Count]) -> Value {
        let key = member.key(operand);
        if let Some(&value) = key.as_ref().and_then(|key| self.values.get(key)) {
            return value;
        }
        let element = operand.value.r#type().element();
        // No op of the body can fail, and what it makes of this is dropped.
        let none = || b.op("ub.poison", &[], &[element]).value();
        let value = match self.guard.filter(|_| operand.value.r#type().is_buffer()) {
            Some(holds) => or_else(b, Some(holds), none(), |b| load(b, operand, at)),
            None => load(b, operand, at),
        };
        self.values.extend(key.map(|key| (key, value)));
        self.loaded.push(operand.value);
        value
    }

    /// Gives each of a member's outputs its new value.
    pub fn write(&mut self, b: Builder, member: &Member, at: &[Count], values: &[Value]) {
        for (output, &value) in izip!(&member.linear.space.outputs, values) {
            let key = member.key(output).expect("an output's indices are loops");
            self.changed.retain(|it| it.0 != key);
            self.changed.push((key.clone(), indices(b, output, at), member.linear.op.location()));
            self.values.insert(key, value);
        }
    }

    /// Runs an op that has no columns.
    pub fn map(&mut self, b: Builder, member: &Member, at: &[Count]) {
        let wanted = member.linear.op.body().contents().1;
        let made = evaluate(b, member, at, &wanted, |b, it| self.read(b, member, it, at));
        self.write(b, member, at, &made);
    }

    /// Ends a reduction: each output takes in the total of its terms.
    pub fn finish(&mut self, b: Builder, member: &Member, at: &[Count], totals: &[Value]) {
        let (folds, b) = (member.folds.iter().flatten(), b.located(member.linear.op.location()));
        let ends =
            izip!(folds, &member.linear.space.outputs, totals).map(|(fold, output, &total)| {
                let start = self.read(b, member, output, at);
                resize(b, fold.combine(b, resize(b, start, total.r#type()), total), start.r#type())
            });
        let ends = ends.collect_vec();
        self.write(b, member, at, &ends);
    }

    /// Stores what has changed, but for the temporaries of a group that is given.
    pub fn store(&self, b: Builder, group: Option<&Group>) {
        for (key, indices, location) in &self.changed {
            if !group.is_some_and(|it| it.is_temporary(key.0)) {
                b.located(*location).store(self.values[key], key.0, indices);
            }
        }
    }
}
