//! A CPU computes on 16-bit floats by way of f32. Spelled out, the conversions can be vectorized,
//! the math library applies, and a reduction rounds once at its end.

use crate::{
    folds::Fold,
    linear::{Linear, Operand, Space},
    schedule::named,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{
    Builder, Failure, Loop, Mapping, Op, Options, Pass, Type, TypeExt, TypeLike, Value, ty,
};
use lowerdeck_text::matches;

pub const PASS: Pass = Pass {
    name: "cpu-widen-halves",
    summary: "Compute on 16-bit floats in f32, and keep the sums of them in f32 until their end",
    options: &[],
    run,
};

/// In f32 and then rounded, each of these gives what it would have.
const ARITHMETIC: &str = "arith.addf arith.subf arith.mulf arith.divf arith.maximumf \
    arith.minimumf arith.maxnumf arith.minnumf arith.cmpf";
/// These look at bits, or would round twice.
const EXACT: &str = "math.fma math.absf math.copysign math.is*";

pub fn applies(op: Op) -> bool {
    named::is_named(op) && op.walk().into_iter().any(computes_on_halves)
}

fn is_half(of: Type) -> bool {
    of.is_f16() || of.is_bf16()
}

fn computes_on_halves(op: Op) -> bool {
    let name = op.name();
    (matches(ARITHMETIC, name) || (op.dialect() == "math" && !matches(EXACT, name)))
        && is_half(op.operand(0).r#type())
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for linear in named::all(module).into_iter().filter_map(Linear::of) {
        let folds = Fold::all(&linear).filter(|_| !linear.is_on_tensors());
        let folds = folds.filter(|folds| folds.iter().any(|it| is_half(it.term.r#type())));
        let op = folds.map_or(linear.op, |folds| widen_outputs(&linear, &folds));
        for op in op.walk().into_iter().filter(|&op| computes_on_halves(op)) {
            let b = Builder::before(op);
            let types = op.results().iter().map(|it| wide(it.r#type())).collect_vec();
            let operands = op.operands().into_iter().map(|it| convert(b, it, wide(it.r#type())));
            let made = b.op(op.name(), &operands.collect_vec(), &types).attributes_of(op).build();
            let results = izip!(made.results(), op.results());
            op.replace(&results.map(|(new, old)| convert(b, new, old.r#type())).collect_vec());
        }
    }
    Ok(())
}

fn wide(of: Type) -> Type {
    if is_half(of) { ty("f32") } else { of }
}

fn convert(b: Builder, value: Value, to: Type) -> Value {
    match value.r#type() {
        from if from == to => value,
        from => b.convert(if is_half(from) { "arith.extf" } else { "arith.truncf" }, value, to),
    }
}

/// Gives the reduction's new op, which stands between a copy into f32 and one back.
fn widen_outputs(linear: &Linear, folds: &[Fold]) -> Op {
    let (b, old) = (Builder::before(linear.op), &linear.space);
    let name = named::name_of(linear.op).unwrap_or_default();
    let copy = |from: Value, to: Value, ending: &str| {
        let [inputs, outputs] = [from, to].map(|it| vec![Operand::whole(it)]);
        let loops = vec![Loop::Parallel; outputs[0].indices.len()];
        let convert = |b, elements: &[Value]| vec![convert(b, elements[0], elements[1].r#type())];
        named::set_name(
            Space { inputs, outputs, loops }.build(b, convert),
            &format!("{name}_{ending}"),
        );
    };
    let mut space = old.clone();
    for output in space.outputs.iter_mut().filter(|it| is_half(it.value.r#type().element())) {
        let (given, shape) = (output.value, output.value.r#type().shape().unwrap_or_default());
        let dynamic = shape.iter().positions(Option::is_none);
        let sizes = dynamic.map(|axis| b.dim(given, b.index(axis as u64))).collect_vec();
        output.value = b.alloc_aligned(ty("f32").memref_of(&shape), &sizes);
        copy(given, output.value, "start");
    }
    let op = space.build(b, |b, elements| {
        let (inputs, sums) = elements.split_at(space.inputs.len());
        let mut mapping = Mapping::default();
        mapping.extend(&linear.elements().0, inputs);
        let ends = folds.iter().flat_map(|it| it.multiplier().into_iter().chain([it.combiner]));
        let ends = ends.collect_vec();
        for op in linear.op.body().contents().0.into_iter().filter(|op| !ends.contains(op)) {
            b.copy(op, &mut mapping);
        }
        let next = |(fold, &sum): (&Fold, &Value)| {
            let widened = |it: Value| convert(b, mapping.get(it), sum.r#type());
            let product = fold.multiplier().map(|op| {
                b.apply(op.name(), &op.operands().into_iter().map(widened).collect_vec())
            });
            fold.combine(b, sum, product.unwrap_or_else(|| widened(fold.term)))
        };
        izip!(folds, sums).map(next).collect()
    });
    named::set_name(op, &name);
    for size in named::sizes(linear.op) {
        linear.op.attribute(&size).into_iter().for_each(|value| op.set_attribute(&size, value));
    }
    for (new, old) in izip!(&space.outputs, &old.outputs).filter(|(new, old)| new != old) {
        copy(new.value, old.value, "end");
        b.dealloc(new.value);
    }
    linear.op.erase();
    op
}
