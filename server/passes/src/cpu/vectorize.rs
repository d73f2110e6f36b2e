//! Makes a loop over independent elements do many in each turn. The loop as it was stays behind it,
//! for the elements that do not fill a vector; both do the same arithmetic, so they agree exactly.

use super::tile::INDEPENDENT;
use crate::math_library;
use itertools::Itertools;
use lowerdeck_api::Request;
use lowerdeck_mlir::{
    Access, Block, Builder, Failure, Mapping, Op, Options, Pass, Type, TypeExt, TypeLike, Value,
    attr, float_attr, keep_rolled, layout_of, ty,
};
use std::collections::HashMap;

pub const PASS: Pass = Pass {
    name: "kernel-vectorize",
    summary: "Do a vector of elements in each turn of a loop, and the last few one by one",
    options: &[
        ("vector-bits", "256", "The width of a vector register"),
        ("unroll", "2", "The vector registers that one turn of a loop fills"),
    ],
    run,
};

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let bits = options.number("vector-bits", 64..=2048, module)?;
    let unroll = options.number("unroll", 1..=Request::MAX_UNROLL, module)?;
    let loops =
        module.find_all("scf.for").into_iter().filter(|op| op.attribute(INDEPENDENT).is_some());
    for scalar_loop in loops.collect_vec() {
        scalar_loop.remove_attribute(INDEPENDENT);
        let results = scalar_loop.body().ops().into_iter().flat_map(Op::results);
        let widest = results.filter_map(|value| value.r#type().bits()).max().unwrap_or(0);
        vectorize(scalar_loop, (bits / u64::from(widest.max(8))).max(1) * unroll);
    }
    Ok(())
}

/// Leaves the loop as it is if its body has something with no vector form, such as a complex
/// number.
fn vectorize(scalar_loop: Op, lanes: u64) {
    let &[begin, end, by] = &scalar_loop.operands()[..] else { return };
    let is_plain = by.constant_integer() == Some(1)
        && by.r#type().is_index()
        && scalar_loop.attribute("unsignedCmp").is_none();
    if !is_plain {
        return;
    }
    let b = Builder::before(scalar_loop);
    let (step, end) = (b.index(lanes), b.apply("arith.maxsi", &[begin, end]));
    let whole_end = b.subi(end, b.apply("arith.remui", &[b.subi(end, begin), step]));
    let mut possible = true;
    let vector_loop = b.repeat([begin, whole_end, step], &[], |b, first, _| {
        let mut widener =
            Widener { lanes, uniform: Mapping::default(), moving: HashMap::new(), masked: false };
        let index = scalar_loop.body().arguments()[0];
        widener.moving.insert(index, Lanes::Counting { first, stuck: None });
        possible = widener.block(b, scalar_loop.body()).is_some();
        Vec::new()
    });
    if possible {
        scalar_loop.set_operand(0, whole_end);
        [vector_loop, scalar_loop].into_iter().for_each(keep_rolled);
    } else {
        vector_loop.erase();
    }
}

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

struct Widener {
    lanes: u64,
    /// The copies of the values that are the same in all lanes.
    uniform: Mapping,
    moving: HashMap<Value, Lanes>,
    /// Inside a branch that only some lanes take, whose code runs for the others too.
    masked: bool,
}

impl Widener {
    /// Gives what the block yields, as vectors.
    fn block(&mut self, b: Builder, block: Block) -> Option<Vec<Value>> {
        let (ops, yielded) = block.contents();
        ops.into_iter().try_for_each(|op| self.op(b.located(op.location()), op))?;
        self.vectors(b, &yielded)
    }

    fn op(&mut self, b: Builder, op: Op) -> Option<()> {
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

    fn vectors(&self, b: Builder, scalars: &[Value]) -> Option<Vec<Value>> {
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
        let taken = self.vector(b, op.operand(0))?;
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
