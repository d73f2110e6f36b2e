//! Undoes the rank specialization that TensorFlow's templates have been through.
//!
//! Such a template computes one expression in up to eight branches, each on its arguments reshaped
//! in another way, and gives the result the shape that they broadcast to. Wherever that is defined,
//! it is the expression on the arguments themselves, which `tf-broadcast` does with two loops.

use super::hlo_to_tf::is_hlo;
use itertools::Itertools;
use lowerdeck_mlir::{
    AttributeExt, Builder, Failure, Mapping, Op, Options, Pass, TypeExt, TypeLike, Value,
    definitions,
};
use std::collections::{BTreeSet, HashMap};

pub const PASS: Pass = Pass {
    name: "hlo-drop-ranks",
    summary: "Replace a template's branch for each rank with the one expression that all compute",
    options: &[],
    run,
};

/// All that such a function holds, besides the expression.
const SCAFFOLD: &str = "shape.* arith.* scf.if scf.yield tensor.cast tensor.from_elements \
    tensor.reshape func.func func.return cf.assert";

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for function in definitions(module).collect_vec() {
        let Some(root) = expression_of(function) else { continue };
        let old = function.body().ops();
        let last = old[old.len() - 1];
        let (b, mut mapping) = (Builder::before(last), Mapping::default());
        let mut result = copy(b, root, &mut mapping);
        if result.r#type().shape().is_some() || result.producer().is_none() {
            result =
                b.convert("mhlo.convert", result, result.r#type().element().unranked_tensor_of());
        }
        last.set_operand(0, result);
        old.into_iter().rev().skip(1).for_each(Op::erase);
    }
    Ok(())
}

/// Whether this pass will leave only `mhlo` and `chlo` ops in a function.
pub fn is_specialized(function: Op) -> bool {
    function.name() == "func.func"
        && !function.blocks().is_empty()
        && expression_of(function).is_some()
}

fn is_reshape(op: &Op) -> bool {
    matches!(op.name(), "mhlo.reshape" | "mhlo.dynamic_reshape" | "tensor.reshape")
}

fn uncast(value: Value) -> Value {
    value
        .producer()
        .filter(|op| op.name() == "tensor.cast")
        .map_or(value, |op| uncast(op.operand(0)))
}

/// The result of the first branch, if the function is such a template and all its branches agree.
fn expression_of(function: Op) -> Option<Value> {
    let (ops, arguments) = (function.walk(), function.body().arguments());
    let is_about_rank = |op: &Op| op.text_attribute("msg").is_some_and(|it| it.contains("rank"));
    let belongs = |op: &Op| {
        is_hlo(*op)
            || (lowerdeck_text::matches(SCAFFOLD, op.name())
                && (op.name() != "cf.assert" || is_about_rank(op)))
    };
    let returned = function.body().contents().1.into_iter().exactly_one().ok()?;
    let is_candidate = function.blocks().len() == 1
        && returned.r#type().is_tensor()
        && returned.r#type().shape().is_none();
    (is_candidate && ops.iter().all(belongs) && ops.iter().any(|&op| is_hlo(op))).then_some(())?;
    let last = returned.producer().filter(|op| is_reshape(op) && op.operands().len() == 2)?;
    let all = shapes_in(last.operand(1), &arguments)?;

    let (mut branches, mut pending) = (Vec::new(), vec![last.operand(0)]);
    while let Some(value) = pending.pop().map(uncast) {
        match value.producer().filter(|op| op.name() == "scf.if" && op.results().len() == 1) {
            Some(choice) => {
                pending.extend(choice.blocks().into_iter().flat_map(|it| it.contents().1))
            }
            None => branches.push(value),
        }
    }
    let mut numbering =
        Numbering { arguments: &arguments, all: &all, known: HashMap::new(), forms: Vec::new() };
    let mut numbers = branches.iter().map(|&it| {
        let (number, views) = numbering.of(it)?;
        // Views of rank 0 and 1 keep the elements' order, and higher ones must all line up.
        let is_aligned = views.iter().map(|it| it.1.max(1)).all_equal();
        (is_aligned && views.iter().map(|it| it.0).dedup().eq(all.iter().copied()))
            .then_some(number)
    });
    numbers.all_equal_value().ok()?.and(branches.first().copied())
}

/// The arguments whose shapes a shape is the broadcast of.
fn shapes_in(shape: Value, arguments: &[Value]) -> Option<BTreeSet<usize>> {
    let op = uncast(shape).producer()?;
    match op.name() {
        "shape.shape_of" => Some([arguments.iter().position(|&it| it == op.operand(0))?].into()),
        "shape.broadcast" => op
            .operands()
            .into_iter()
            .map(|it| shapes_in(it, arguments))
            .collect::<Option<Vec<_>>>()
            .map(|it| it.into_iter().flatten().collect()),
        _ => None,
    }
}

/// Each argument that an expression reads, with the rank that it is given.
type Views = BTreeSet<(usize, usize)>;

/// Gives the same number to expressions that are the same but for their arguments' shapes.
struct Numbering<'a> {
    arguments: &'a [Value],
    all: &'a BTreeSet<usize>,
    known: HashMap<Value, (usize, Views)>,
    forms: Vec<(String, Vec<usize>)>,
}

impl Numbering<'_> {
    fn of(&mut self, value: Value) -> Option<(usize, Views)> {
        let value = uncast(value);
        if let Some(known) = self.known.get(&value) {
            return Some(known.clone());
        }
        let (op, rank) = (value.producer()?, value.r#type().shape()?.len());
        let (form, views) = if is_reshape(&op) {
            let argument = self.arguments.iter().position(|&it| it == op.operand(0))?;
            (rank <= 1 || self.is_least_shape(*op.operands().get(1)?, argument) == Some(true))
                .then_some(())?;
            ((argument.to_string(), Vec::new()), [(argument, rank)].into())
        } else {
            (is_hlo(op) && op.results().len() == 1 && (rank == 0 || !op.operands().is_empty()))
                .then_some(())?;
            let (numbers, views): (Vec<_>, Vec<_>) = op
                .operands()
                .into_iter()
                .map(|it| self.of(it))
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .unzip();
            let attributes = op.attributes().iter().map(|it| it.1.to_string()).join(",");
            (
                (format!("{} {attributes} {}", op.name(), value.r#type().element()), numbers),
                views.into_iter().flatten().collect(),
            )
        };
        let number = self.forms.iter().position(|it| *it == form).unwrap_or_else(|| {
            self.forms.push(form);
            self.forms.len() - 1
        });
        Some(self.known.entry(value).or_insert((number, views)).clone())
    }

    /// Whether it is an argument's share of all the shapes' `minimum_broadcast_shapes`, with ones
    /// before it.
    fn is_least_shape(&self, shape: Value, argument: usize) -> Option<bool> {
        let padded = uncast(shape).producer().filter(|op| op.name() == "shape.broadcast")?;
        let (least, ones) = padded.operands().into_iter().collect_tuple()?;
        let ones =
            ones.producer().filter(|op| op.name() == "shape.const_shape")?.attribute("shape")?;
        let op = least.producer().filter(|op| op.name().ends_with(".minimum_broadcast_shapes"))?;
        let shapes = op
            .operands()
            .into_iter()
            .map(|it| shapes_in(it, self.arguments))
            .collect::<Option<Vec<_>>>()?;
        let own = shapes.get(op.results().iter().position(|&it| it == least)?)?;
        let is_ones = ones.as_splat().and_then(AttributeExt::as_integer) == Some(1);
        Some(
            is_ones
                && own.iter().eq([&argument])
                && shapes.iter().flatten().sorted().dedup().eq(self.all),
        )
    }
}

/// The expression, on the arguments as they are.
fn copy(b: Builder, value: Value, mapping: &mut Mapping) -> Value {
    let value = uncast(value);
    let (None, Some(op)) = (mapping.find(value), value.producer()) else {
        return mapping.get(value);
    };
    if is_reshape(&op) {
        return op.operand(0);
    }
    let operands = op.operands().into_iter().map(|it| copy(b, it, mapping)).collect_vec();
    let (is_scalar, of) = (
        |it: &Value| it.r#type().shape().is_some_and(|it| it.is_empty()),
        value.r#type().element(),
    );
    let to =
        if operands.iter().all(is_scalar) { of.tensor_of(&[]) } else { of.unranked_tensor_of() };
    let made = b.located(op.location()).op(op.name(), &operands, &[to]).attributes_of(op).value();
    mapping.insert(value, made);
    made
}
