//! Turns each tf op on tensors of one shape into a `linalg.generic` that holds its scalar code.

mod cast;
mod rules;
mod scalar;
mod splats;

use super::{tf_to_calls::becomes_calls, tf_to_loops::becomes_loops};
use itertools::Itertools;
use lowerdeck_api::ElemType;
use lowerdeck_mlir::{
    Builder, Failure, Op, Options, Pass, Symbols, TypeExt, Value, attr, attribute_type,
};
use lowerdeck_passes::generic::Elementwise;
use rules::{RULES, Rule};
use scalar::Scalar;
pub(super) use scalar::Setting;
use std::cell::RefCell;

pub const PASS: Pass = Pass {
    name: "tf-to-linalg",
    summary: "Spell out what each tf op does to one element, in a linalg.generic",
    options: &[(
        "self-contained",
        "false",
        "Check integers and call the math library at once, so that no later pass need do it to \
         every op of the module",
    )],
    run,
};

/// Attributes that change an op's meaning, each with the one value that we have code for.
const FIXED: [(&str, &str); 3] =
    [("data_format", "\"NHWC\""), ("Truncate", "false"), ("incompatible_shape_error", "true")];

/// The elementwise tf ops, and the constants that they read.
pub fn becomes_linalg(op: Op) -> bool {
    op.dialect() == "tf" && !becomes_loops(op) && !becomes_calls(op)
}

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let self_contained = options.flag("self-contained", module)?;
    Symbols::in_each_module(module, |symbols| {
        let ops = symbols.functions("func.func").into_iter().flat_map(Op::walk);
        let (constants, ops): (Vec<_>, Vec<_>) =
            ops.filter(|&op| becomes_linalg(op)).partition(|op| op.name() == "tf.Const");
        let constants = constants.into_iter().map(lower_constant);
        let tensors = constants.filter(|op| !is_scalar(&op.result())).collect_vec();
        let setting = Setting {
            symbols: RefCell::new(symbols),
            checks_integers: self_contained,
            prefers_calls: self_contained,
        };
        ops.into_iter().try_for_each(|op| lower(op, &setting))?;
        tensors.into_iter().for_each(splats::fuse);
        Ok(())
    })
}

fn lower_constant(op: Op) -> Op {
    let (b, value) = (Builder::before(op), op.attribute("value").expect("a verified op has it"));
    let constant = b.op("arith.constant", &[], &[attribute_type(value)]).attr("value", value);
    let constant = constant.build();
    op.replace(&[b.cast_tensor(constant.result(), op.result().r#type())]);
    constant
}

fn is_scalar(tensor: &Value) -> bool {
    tensor.r#type().shape().is_some_and(|shape| shape.is_empty())
}

fn lower(op: Op, setting: &Setting) -> Result<(), Failure> {
    let (b, name, declared) = (Builder::before(op), op.name(), op.result().r#type());
    for (key, only) in FIXED {
        if op.attribute(key).is_some_and(|value| value != attr(only)) {
            return Err(Failure::at(
                op,
                format!("`{name}` has a kernel only for `{key} = {only}`."),
            ));
        }
    }
    let rule = rule_of(op).ok_or_else(|| Failure::at(op, format!("`{name}` has no lowering.")))?;

    let operands = op.operands();
    let shape_of = |value: &Value| value.r#type().shape();
    let tensors = operands.iter().copied().filter(|value| !is_scalar(value)).collect_vec();
    if !tensors.iter().map(shape_of).all_equal() || tensors.iter().any(|t| shape_of(t).is_none()) {
        let message = format!(
            "`{name}` has operands of unlike or unknown rank or shape. Run `tf-broadcast` first."
        );
        return Err(Failure::at(op, message));
    }
    let scalars = operands.iter().map(|value| is_scalar(value).then(|| only_element(b, *value)));
    let scalars = scalars.collect_vec();
    let body = |b: Builder, elements: &[Value]| {
        let mut elements = elements.iter().copied();
        let operands = scalars.iter().filter_map(|scalar| scalar.or_else(|| elements.next()));
        compute(b, op, rule, &operands.collect_vec(), setting)
    };
    let result = match tensors.first() {
        None => b.convert("tensor.from_elements", body(b, &[]), declared.element().tensor_of(&[])),
        Some(&first) => {
            let output = empty_like(b, first, op);
            b.elementwise(&tensors, &[output], |b, elements| vec![body(b, elements)]).result()
        }
    };
    op.replace(&[b.cast_tensor(result, declared)]);
    let unused = operands.iter().filter(|value| value.users().is_empty());
    let producers = unused.filter_map(|value| value.producer()).unique().collect_vec();
    let folded = |op: &Op| matches!(op.name(), "arith.constant" | "tensor.from_elements");
    producers.into_iter().filter(folded).for_each(Op::erase);
    Ok(())
}

pub(super) fn rule_of(op: Op) -> Option<&'static Rule> {
    RULES.iter().find(|(known, _)| op.name().strip_prefix("tf.") == Some(known)).map(|it| &it.1)
}

fn elem_type(value: Value) -> ElemType {
    value.r#type().elem_type().expect("the verifier allows no other types")
}

/// The one element of a tensor of rank 0.
fn only_element(b: Builder, tensor: Value) -> Value {
    let known = tensor.producer().and_then(|op| match op.name() {
        "tensor.from_elements" => Some(op.operand(0)),
        "arith.constant" => splats::literal(b, tensor, op.attribute("value")?),
        _ => None,
    });
    known.unwrap_or_else(|| b.load(tensor, &[]))
}

/// A tensor for the result of `op`. Its sizes must not be read off the result of another generic,
/// which would keep that result from being fused away.
fn empty_like(b: Builder, like: Value, op: Op) -> Value {
    let like = like.producer().and_then(Elementwise::of).map_or(like, |generic| generic.outputs[0]);
    let shape = like.r#type().shape().unwrap_or_default();
    let sizes = match like.producer().filter(|op| op.name() == "tensor.empty") {
        Some(empty) => empty.operands(),
        None => shape
            .iter()
            .positions(Option::is_none)
            .map(|axis| b.dim(like, b.index(axis as u64)))
            .collect(),
    };
    b.op("tensor.empty", &sizes, &[op.result().r#type().element().tensor_of(&shape)]).value()
}

/// One element of the result, from one of each operand.
pub(super) fn compute(
    b: Builder,
    op: Op,
    rule: &Rule,
    operands: &[Value],
    setting: &Setting,
) -> Value {
    let types = op.operands().into_iter().map(elem_type).collect_vec();
    let s = Scalar { b, elem: types[types.len() - 1], result: elem_type(op.result()), setting };
    let x = operands.iter().zip(types).map(|(&value, elem)| s.widen(value, elem)).collect_vec();
    let result = match rule {
        Rule::Unary(rule) => rule(s, x[0]),
        Rule::Binary(rule) => rule(s, x[0], x[1]),
        Rule::Ternary(rule) => rule(s, x[0], x[1], x[2]),
        Rule::Op(names) => s.pick(*names, &x),
        Rule::Function(name) => s.function(name, &x),
        Rule::Compare(predicates) => s.compare(*predicates, x[0], x[1]),
    };
    b.relabel(s.narrow(result), op.result().r#type().element())
}
