//! Turns the `mhlo` and `chlo` ops of a template into tf ops, which broadcast and take any rank.

use crate::types::missing_kernel;
use itertools::Itertools;
use lowerdeck_api::{ElemType, TypeClass};
use lowerdeck_mlir::{
    Attribute, AttributeLike, Builder, Failure, Op, Options, Pass, Type, TypeExt, Value,
    array_attr, attribute_type, context, dense_attr, float_attr, silently, ty,
};
use lowerdeck_text::words::regex;

pub const PASS: Pass = Pass {
    name: "hlo-to-tf",
    summary: "Turn each mhlo and chlo op of a template into the tf op that does the same",
    options: &[],
    run,
};

/// Those whose tf op is not their own name in capitals.
const RENAMED: &str = "add:AddV2 subtract:Sub multiply:Mul divide:Div remainder:Mod power:Pow \
    negate:Neg sine:Sin cosine:Cos exponential:Exp exponential_minus_one:Expm1 log_plus_one:Log1p \
    logistic:Sigmoid round_nearest_even:Round convert:Cast select:SelectV2 not:Invert and:BitwiseAnd \
    or:BitwiseOr xor:BitwiseXor shift_left:LeftShift shift_right_arithmetic:RightShift \
    shift_right_logical:RightShift is_inf:IsInf is_finite:IsFinite next_after:NextAfter \
    EQ:Equal NE:NotEqual LT:Less LE:LessEqual GT:Greater GE:GreaterEqual";

pub fn is_hlo(op: Op) -> bool {
    matches!(op.dialect(), "mhlo" | "chlo")
}

/// The tf op for an op of this name, or a comparison's direction, on floats.
pub fn counterpart(name: &str) -> String {
    let bare = name.rsplit('.').next().unwrap_or(name).trim_start_matches("broadcast_");
    let renamed = RENAMED.split(' ').find_map(|it| it.strip_prefix(bare)?.strip_prefix(':'));
    let (first, rest) = bare.split_at_checked(1).unwrap_or_default();
    renamed.map_or(format!("tf.{}{rest}", first.to_uppercase()), |it| format!("tf.{it}"))
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for op in module.walk().into_iter().filter(|&op| is_hlo(op)).collect_vec() {
        let b = Builder::before(op);
        // What is made for the op lies between this and it.
        let mark = b.op("builtin.unrealized_conversion_cast", &[], &[]).build();
        let values = lower(b, op).ok_or_else(|| {
            Failure::at(op, format!("No tf op does what this `{}` does.", op.name()))
        })?;
        let first = mark.next();
        mark.erase();
        for made in std::iter::successors(first, |it| it.next()).take_while(|&it| it != op) {
            let types = op.operands().iter().map(|it| format!("`{}`", it.r#type())).join(", ");
            let unfit = || {
                Some(format!("`{}` has no kernel for {types}.", op.name()))
                    .filter(|_| silently(|| made.verify()) != Some(true))
            };
            missing_kernel(made)
                .map(|it| it.message)
                .or_else(unfit)
                .map_or(Ok(()), |it| Err(Failure::at(op, it)))?;
        }
        op.replace(&values);
    }
    Ok(())
}

fn lower(b: Builder, op: Op) -> Option<Vec<Value>> {
    let (x, name) = (op.operands(), op.name().split_once('.')?.1);
    let to = op.results().first()?.r#type();
    let make = |name: &str, x: &[Value], to: Type| b.op(name, x, &[to]).value();
    let constant =
        |value| b.op("tf.Const", &[], &[attribute_type(value)]).attr("value", value).value();
    // NumPy's rule is the only one that tf ops have.
    op.attribute("broadcast_dimensions").is_none().then_some(())?;
    Some(vec![match name {
        "constant" => constant(op.attribute("value")?),
        "dynamic_reshape" => make("tensor.reshape", &x, to),
        "reshape" => {
            let sizes =
                to.shape()?.into_iter().map(|it| Some(b.index(it?))).collect::<Option<Vec<_>>>()?;
            let shape = make(
                "tensor.from_elements",
                &sizes,
                ty("index").tensor_of(&[Some(sizes.len() as u64)]),
            );
            make("tensor.reshape", &[x[0], shape], to)
        }
        // The shapes as they are broadcast alike too, with more axes than they need.
        "minimum_broadcast_shapes" => {
            let mut users = op.results().into_iter().flat_map(Value::users);
            return (x.len() == op.results().len() && users.all(|it| it.dialect() == "shape"))
                .then_some(x);
        }
        "constant_like" => {
            let scalar = constant(scalar(op.attribute("value")?, to.element())?);
            make(
                "tf.SelectV2",
                &[make("tf.Equal", &[x[0]; 2], to.with_element(ty("i1"))), scalar, scalar],
                to,
            )
        }
        _ => elementwise(b, op, name.trim_start_matches("broadcast_"))?,
    }])
}

/// A tensor of rank 0.
fn scalar(value: Attribute, of: Type) -> Option<Attribute> {
    let element = match of.complex_part() {
        Some(part) => {
            let text = value.to_string();
            let found = regex(r"^#complex\.number<:\w+ ([^,]+), ([^>]+)>").captures(&text)?;
            let [re, im] = [1, 2].map(|at| found[at].parse().ok().map(|it| float_attr(it, part)));
            array_attr(&[re?, im?])
        }
        None => Some(value)
            .filter(|it| (it.is_float() || it.is_integer()) && attribute_type(*it) == of)?,
    };
    Some(dense_attr(of.tensor_of(&[]), &[element]))
}

fn elementwise(b: Builder, op: Op, name: &str) -> Option<Value> {
    use TypeClass::{Bool, Complex, Signed, Unsigned};
    let (x, to) = (op.operands(), op.result().r#type());
    let elem = x.last()?.r#type().elem_type()?;
    let word = |name| op.attribute(name).map(|it| it.to_string().replace(['"', '>'], ""));
    let tf = match (name, elem.class()) {
        ("compare", _) if word("compare_type").is_some_and(|it| it.ends_with("TOTALORDER")) => {
            return None;
        }
        ("compare", _) => counterpart(word("comparison_direction")?.rsplit(' ').next()?),
        ("abs", Complex) => "tf.ComplexAbs".into(),
        ("convert", _) if to.elem_type() == Some(elem) => "tf.Identity".into(),
        ("abs", Unsigned) => "tf.Identity".into(),
        ("real" | "conj", class) if class != Complex => "tf.Identity".into(),
        ("not", Bool) => "tf.LogicalNot".into(),
        ("and" | "multiply" | "minimum", Bool) => "tf.LogicalAnd".into(),
        ("or" | "add" | "maximum", Bool) => "tf.LogicalOr".into(),
        ("xor", Bool) => "tf.NotEqual".into(),
        ("negate", Unsigned)
        | ("shift_right_logical", Signed)
        | ("shift_right_arithmetic", Unsigned) => {
            return with_other_sign(b, &counterpart(name), &x, to, elem);
        }
        _ => counterpart(name),
    };
    context().is_registered_operation(&tf).then(|| b.op(&tf, &x, &[to]).value())
}

/// A tf op takes from its type what these ops have in their names.
fn with_other_sign(b: Builder, name: &str, x: &[Value], to: Type, elem: ElemType) -> Option<Value> {
    let is_twin = |it: &ElemType| {
        *it != elem && it.bytes() == elem.bytes() && it.int_range().is_some() && *it != ElemType::I1
    };
    let other = ty(ElemType::all().find(is_twin)?.mlir());
    let x =
        x.iter().map(|&it| b.convert("tf.Cast", it, it.r#type().with_element(other))).collect_vec();
    Some(b.convert("tf.Cast", b.op(name, &x, &[to.with_element(other)]).value(), to))
}
