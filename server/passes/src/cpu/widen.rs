//! Does scalar ops for several elements at once, one in each lane of a vector.

use crate::math_library;
use itertools::Itertools;
use lowerdeck_mlir::{
    Access, Block, Builder, Mapping, Op, Type, TypeExt, TypeLike, Value, attr, float_attr,
    keep_rolled, layout_of, ty,
};
use std::collections::HashMap;

/// How a scalar differs from lane to lane, if it does.
#[derive(Clone, Copy)]
enum Lanes {
    /// `first`, `first + 1` and so on; or `first` in every lane while `stuck` is true.
    Counting {
        first: Value,
        stuck: Option<Value>,
    },
    Varying(Value),
}

pub struct Widener {
    lanes: u64,
    /// The copies of the values that are the same in all lanes.
    uniform: Mapping,
    moving: HashMap<Value, Lanes>,
    /// Inside a branch that only some lanes take, whose code runs for the others too.
    masked: bool,
    /// The lanes that have an element, unless all do.
    active: Option<Value>,
}

impl Widener {
    pub fn new(lanes: u64, active: Option<Value>) -> Self {
        let (uniform, moving) = Default::default();
        Self { lanes, uniform, moving, masked: active.is_some(), active }
    }

    /// A scalar is `first` in the first lane, and one more in each next.
    pub fn count(&mut self, scalar: Value, first: Value) {
        self.moving.insert(scalar, Lanes::Counting { first, stuck: None });
    }

    /// `with` is a vector, or else what the scalar is in all lanes.
    pub fn replace(&mut self, scalar: Value, with: Value) {
        match with.r#type().is_vector() {
            true => _ = self.moving.insert(scalar, Lanes::Varying(with)),
            false => self.uniform.insert(scalar, with),
        }
    }

    /// Gives what the block yields, as vectors.
    pub fn block(&mut self, b: Builder, block: Block) -> Option<Vec<Value>> {
        let (ops, yielded) = block.contents();
        ops.into_iter().try_for_each(|op| self.op(b.located(op.location()), op))?;
        self.vectors(b, &yielded)
    }

    pub fn op(&mut self, b: Builder, op: Op) -> Option<()> {
        // A branch is judged by its ops, each in its turn.
        let is_harmless = || op.is_pure() || math_library::is_pure_call(op);
        if self.masked && op.name() != "scf.if" && !is_harmless() {
            return None;
        }
        let mut used = op.walk().into_iter().flat_map(Op::operands);
        let is_uniform = !used.any(|value| self.moving.contains_key(&value));
        if is_uniform && (!self.masked || is_harmless()) && may_run_once(op) {
            b.copy(op, &mut self.uniform);
            return Some(());
        }
        if let Some(index) = self.index_arithmetic(b, op) {
            self.moving.insert(op.result(), index);
            return Some(());
        }
        let results = match op.name() {
            "memref.load" => vec![self.load(b, op)?],
            "memref.store" => return self.store(b, op),
            "cf.assert" => {
                let all = reduce(b, "#vector.kind<and>", self.vector(b, op.operand(0))?);
                b.op("cf.assert", &[all], &[]).attributes_of(op).build();
                Vec::new()
            }
            "scf.if" => self.branch(b, op)?,
            "func.call" if math_library::effects(op)?.is_empty() => self.lane_by_lane(b, op)?,
            "arith.divsi" | "arith.divui" => vec![self.divide(b, op)?],
            "math.ipowi" => return None,
            _ if has_vector_form(op) => self.widened(b, op)?,
            _ => return None,
        };
        let pairs = op.results().into_iter().zip(results);
        self.moving.extend(pairs.map(|(scalar, vector)| (scalar, Lanes::Varying(vector))));
        Some(())
    }

    fn vector_type(&self, scalar: Type) -> Option<Type> {
        // Elements of other widths lie otherwise in a vector than in a buffer.
        let is_real = scalar.is_number() && !scalar.is_complex();
        (is_real && scalar.elem_type().is_some()).then(|| scalar.vector_of(self.lanes))
    }

    fn vector_types(&self, values: &[Value]) -> Option<Vec<Type>> {
        values.iter().map(|value| self.vector_type(value.r#type())).collect()
    }

    fn vector(&self, b: Builder, scalar: Value) -> Option<Value> {
        let of = self.vector_type(scalar.r#type())?;
        let splat = |value| b.convert("vector.broadcast", value, of);
        match self.moving.get(&scalar) {
            None => Some(splat(self.uniform.get(scalar))),
            Some(&Lanes::Varying(vector)) => Some(vector),
            Some(&Lanes::Counting { first, stuck: None }) => {
                Some(b.addi(splat(first), b.op("vector.step", &[], &[of]).value()))
            }
            Some(Lanes::Counting { .. }) => None,
        }
    }

    pub fn vectors(&self, b: Builder, scalars: &[Value]) -> Option<Vec<Value>> {
        scalars.iter().map(|&scalar| self.vector(b, scalar)).collect()
    }

    fn as_uniform(&self, value: Value) -> Option<Value> {
        (!self.moving.contains_key(&value)).then(|| self.uniform.get(value))
    }

    /// The same op on vectors.
    fn widened(&self, b: Builder, op: Op) -> Option<Vec<Value>> {
        let (operands, types) =
            (self.vectors(b, &op.operands())?, self.vector_types(&op.results())?);
        Some(b.op(op.name(), &operands, &types).attributes_of(op).build().results())
    }

    /// Follows `start + select(stretched, 0, column)`, which is how a broadcast operand is indexed.
    fn index_arithmetic(&self, b: Builder, op: Op) -> Option<Lanes> {
        let counting = |value: Value| match self.moving.get(&value) {
            Some(&Lanes::Counting { first, stuck }) => Some((first, stuck)),
            _ => None,
        };
        match (op.name(), &op.operands()[..]) {
            ("arith.addi", &[x, y]) => [(x, y), (y, x)].into_iter().find_map(|(start, index)| {
                let ((first, stuck), start) = (counting(index)?, self.as_uniform(start)?);
                Some(Lanes::Counting { first: b.addi(start, first), stuck })
            }),
            ("arith.select", &[stuck, fixed, index]) => {
                let (first, None) = counting(index)? else { return None };
                let (stuck, fixed) = (self.as_uniform(stuck)?, self.as_uniform(fixed)?);
                Some(Lanes::Counting { first: b.select(stuck, fixed, first), stuck: Some(stuck) })
            }
            _ => None,
        }
    }

    /// The buffer and the indices of the first lane, and whether all lanes are at that one place.
    fn access(&self, b: Builder, operands: &[Value]) -> Option<(Vec<Value>, Option<Value>)> {
        let (last, outer) = operands.split_last()?;
        let &Lanes::Counting { first, stuck } = self.moving.get(last)? else { return None };
        let mut place =
            outer.iter().map(|&value| self.as_uniform(value)).collect::<Option<Vec<_>>>()?;
        let buffer = place.first()?.r#type();
        layout_of(buffer).filter(|layout| layout.strides.last() == Some(&Some(1)))?;
        // A buffer holds a boolean in each byte, and a vector would pack them into bits.
        if buffer.bits() == Some(1) {
            place[0] = b.relabel(place[0], buffer.with_element(ty("i8")));
        }
        place.push(first);
        Some((place, stuck))
    }

    fn load(&self, b: Builder, op: Op) -> Option<Value> {
        let (place, stuck) = self.access(b, &op.operands())?;
        let stored = self.vector_type(place[0].r#type().element())?;
        let read = |b: Builder, stuck| match stuck {
            true => vec![b.convert("vector.broadcast", b.load(place[0], &place[1..]), stored)],
            false => vec![b.op("vector.load", &place, &[stored]).value()],
        };
        let vector = stuck.map_or_else(|| read(b, false), |stuck| b.branch(stuck, read))[0];
        let wanted = self.vector_type(op.result().r#type())?;
        Some(if wanted == stored { vector } else { b.convert("arith.trunci", vector, wanted) })
    }

    fn store(&self, b: Builder, op: Op) -> Option<()> {
        let (place, None) = self.access(b, &op.operands()[1..])? else { return None };
        let stored = self.vector_type(place[0].r#type().element())?;
        let mut vector = self.vector(b, op.operand(0))?;
        if vector.r#type() != stored {
            vector = b.convert("arith.extui", vector, stored);
        }
        b.op("vector.store", &[&[vector], &place[..]].concat(), &[]).build();
        Some(())
    }

    /// The else-side always runs. The then-side runs only if some lane needs it.
    fn branch(&mut self, b: Builder, op: Op) -> Option<Vec<Value>> {
        let was_masked = std::mem::replace(&mut self.masked, true);
        let mut taken = self.vector(b, op.operand(0))?;
        if let Some(active) = self.active {
            // An idle lane may hold poison, which an `and` would pass on.
            taken = b.select(active, taken, b.number(0, taken.r#type()));
        }
        let usual = self.block(b, op.region_block(1)?)?;
        let mut possible = true;
        let results = b.branch(reduce(b, "#vector.kind<or>", taken), |b, any| {
            let rare = if any { self.block(b, op.body()) } else { return usual.clone() };
            possible = rare.is_some();
            rare.into_iter().flatten().zip(&usual).map(|(x, &y)| b.select(taken, x, y)).collect()
        });
        self.masked = was_masked;
        possible.then_some(results)
    }

    fn lane_by_lane(&self, b: Builder, call: Op) -> Option<Vec<Value>> {
        let operands = self.vectors(b, &call.operands())?;
        let types = self.vector_types(&call.results())?;
        let blank = types.iter().map(|&of| b.op("ub.poison", &[], &[of]).value()).collect_vec();
        let lanes = [b.index(0), b.index(self.lanes), b.index(1)];
        let turns = b.repeat(lanes, &blank, |b, lane, vectors| {
            let mut mapping = Mapping::default();
            for (scalar, &vector) in call.operands().into_iter().zip(&operands) {
                mapping.insert(scalar, b.lane(vector, lane));
            }
            let insert = |(scalar, &vector): (Value, &Value)| b.with_lane(vector, lane, scalar);
            b.copy(call, &mut mapping).results().into_iter().zip(vectors).map(insert).collect()
        });
        keep_rolled(turns);
        Some(turns.results())
    }

    /// CPUs have no vector division of integers, so floats that hold both operands exactly divide.
    /// Half a unit more keeps the quotient clear of whole numbers, even if fast math then uses a
    /// reciprocal.
    fn divide(&self, b: Builder, op: Op) -> Option<Value> {
        let float = match op.result().r#type().bits()? {
            ..=16 => "f32",
            17..=32 => "f64",
            _ => return None,
        };
        let (to_float, to_int) = match op.name() {
            "arith.divsi" => ("arith.sitofp", "arith.fptosi"),
            _ => ("arith.uitofp", "arith.fptoui"),
        };
        let operands = self.vectors(b, &op.operands())?;
        let floats = ty(float).vector_of(self.lanes);
        let [x, y] = [0, 1].map(|at| b.convert(to_float, operands[at], floats));
        let half = b.convert("vector.broadcast", b.constant(float_attr(0.5, ty(float))), floats);
        let x = b.apply("arith.addf", &[x, b.apply("math.copysign", &[half, x])]);
        Some(b.convert(to_int, b.apply("arith.divf", &[x, y]), operands[0].r#type()))
    }
}

/// Whether an op that is the same in all lanes may run once for them all.
fn may_run_once(op: Op) -> bool {
    math_library::effects(op).is_some_and(|effects| {
        effects.iter().all(|it| it.access == Access::Read || it.op.name() == "cf.assert")
    })
}

fn has_vector_form(op: Op) -> bool {
    match (op.dialect(), &op.operands()[..], &op.results()[..]) {
        ("arith" | "math", ..) => op.is_elementwise(),
        // The cast between an unsigned integer and the same bits with no sign.
        ("builtin", [from], [to]) => {
            let (from, to) = (from.r#type(), to.r#type());
            from.is_integer() && to.is_integer() && from.bits() == to.bits()
        }
        _ => false,
    }
}

/// `kind` is a `#vector.kind`.
fn reduce(b: Builder, kind: &str, mask: Value) -> Value {
    b.op("vector.reduction", &[mask], &[ty("i1")]).attr("kind", attr(kind)).value()
}
