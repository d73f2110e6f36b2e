//! The ops that the tf dialect lacks, in terms of those that it has.

use super::formula::Formula;
use lowerdeck_mlir::{TypeExt, TypeLike, Value, context};

pub enum Rule {
    /// Its outputs are its inputs.
    Forward,
    /// Which inputs it is right for, and its one output.
    Formula(fn(&[Value]) -> bool, fn(&Formula, &[Value]) -> Value),
}

const SELU_SCALE: f64 = 1.050_700_987_355_480_5;
const SELU_ALPHA: f64 = 1.673_263_242_354_377_2;

fn any<const COUNT: usize>(inputs: &[Value]) -> bool {
    inputs.len() == COUNT
}

fn floats<const COUNT: usize>(inputs: &[Value]) -> bool {
    inputs.len() == COUNT && inputs[0].r#type().element().is_float()
}

fn integers<const COUNT: usize>(inputs: &[Value]) -> bool {
    inputs.len() == COUNT && inputs[0].r#type().element().is_integer()
}

/// `Select` lines a vector up with the first axis, where `SelectV2` takes the last.
fn ranks_agree(inputs: &[Value]) -> bool {
    let rank = |index: usize| inputs[index].r#type().shape().map(|shape| shape.len());
    inputs.len() == 3 && rank(0).is_some_and(|of| of != 1 || rank(1).or(rank(2)) == Some(1))
}

/// It has the sign of the divisor.
fn floor_remainder(f: &Formula, x: &[Value]) -> Value {
    let rest = f.op("Mod", x);
    let signs_differ = f.op("NotEqual", &[f.with("Less", rest, 0.0), f.with("Less", x[1], 0.0)]);
    let is_off = f.op("LogicalAnd", &[signs_differ, f.with("NotEqual", rest, 0.0)]);
    f.op("SelectV2", &[is_off, f.op("AddV2", &[rest, x[1]]), rest])
}

use Rule::{Formula as Is, Forward};

#[rustfmt::skip]
const RULES: &[(&str, Rule)] = &[
    ("Identity IdentityN NoOp Snapshot StopGradient PreventGradient", Forward),
    ("PlaceholderWithDefault", Forward),

    // Other names.
    ("Add", Is(any::<2>, |f, x| f.op("AddV2", x))),
    ("BiasAddV1", Is(any::<2>, |f, x| f.op("BiasAdd", x))),
    ("Inv", Is(any::<1>, |f, x| f.op("Reciprocal", x))),
    ("Select", Is(ranks_agree, |f, x| f.op("SelectV2", x))),
    ("TruncateDiv", Is(integers::<2>, |f, x| f.op("Div", x))),

    // Arithmetic.
    ("AddN AccumulateNV2", Is(|x| !x.is_empty(), |f, x| {
        x[1..].iter().fold(x[0], |sum, &next| f.op("AddV2", &[sum, next]))
    })),
    ("FloorMod", Is(any::<2>, floor_remainder)),
    ("TruncateMod", Is(any::<2>, |f, x| f.op("Mod", x))),
    ("ClipByValue", Is(any::<3>, |f, x| f.op("Maximum", &[f.op("Minimum", &[x[0], x[2]]), x[1]]))),
    ("ZerosLike", Is(any::<1>, |f, x| f.filled(0.0, x[0]))),
    ("OnesLike", Is(any::<1>, |f, x| f.filled(1.0, x[0]))),
    ("DivNoNan", Is(any::<2>, |f, x| f.unless_zero(x[1], f.op("RealDiv", x)))),
    ("MulNoNan", Is(any::<2>, |f, x| f.unless_zero(x[1], f.op("Mul", x)))),
    ("Xdivy", Is(any::<2>, |f, x| f.unless_zero(x[0], f.op("RealDiv", x)))),
    ("Xlogy", Is(any::<2>, |f, x| {
        f.unless_zero(x[0], f.op("Mul", &[x[0], f.op("Log", &x[1..])]))
    })),
    ("Xlog1py", Is(any::<2>, |f, x| {
        f.unless_zero(x[0], f.op("Mul", &[x[0], f.op("Log1p", &x[1..])]))
    })),

    // Activations.
    ("Relu6", Is(any::<1>, |f, x| f.with("Minimum", f.op("Relu", x), 6.0))),
    ("LeakyRelu", Is(floats::<1>, |f, x| {
        let slope = f.float("alpha").unwrap_or(0.2);
        f.by_sign("Greater", x[0], [x[0], f.with("Mul", x[0], slope)])
    })),
    ("Elu", Is(floats::<1>, |f, x| f.by_sign("Less", x[0], [f.op("Expm1", x), x[0]]))),
    ("Selu", Is(floats::<1>, |f, x| {
        let below = f.with("Mul", f.op("Expm1", x), SELU_ALPHA);
        f.with("Mul", f.by_sign("Less", x[0], [below, x[0]]), SELU_SCALE)
    })),
    // log(1 + exp(x)) would overflow.
    ("Softplus", Is(floats::<1>, |f, x| {
        let small = f.op("Exp", &[f.op("Neg", &[f.op("Abs", x)])]);
        f.op("AddV2", &[f.op("Relu", x), f.op("Log1p", &[small])])
    })),
    ("Softsign", Is(floats::<1>, |f, x| {
        f.op("RealDiv", &[x[0], f.with("AddV2", f.op("Abs", x), 1.0)])
    })),

    // Gradients. `ReluGrad` takes the gradient first, and the others take their function's result.
    ("ReluGrad", Is(any::<2>, |f, x| f.by_sign("Greater", x[1], [x[0], f.number(0.0, x[0])]))),
    ("SigmoidGrad", Is(floats::<2>, |f, x| {
        f.op("Mul", &[f.op("Mul", x), f.op("Sub", &[f.number(1.0, x[0]), x[0]])])
    })),
    ("TanhGrad", Is(floats::<2>, |f, x| {
        f.op("Mul", &[x[1], f.op("Sub", &[f.number(1.0, x[0]), f.op("Square", &x[..1])])])
    })),
    ("SqrtGrad", Is(floats::<2>, |f, x| f.op("RealDiv", &[f.with("Mul", x[1], 0.5), x[0]]))),
];

pub fn is_among(names: &str, op: &str) -> bool {
    names.split(' ').any(|name| name == op)
}

pub fn find(op: &str) -> Option<&'static Rule> {
    RULES.iter().find(|(names, _)| is_among(names, op)).map(|(_, rule)| rule)
}

/// Whether there are tf ops for a node of this op, by TensorFlow's name for it.
pub fn lowers_node(op: &str) -> bool {
    find(op).is_some() || context().is_registered_operation(&format!("tf.{op}"))
}
