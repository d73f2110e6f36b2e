//! What each tf op does to one element.

use super::{
    cast::cast,
    scalar::{ByClass, LESS, MAX, MIN, Scalar},
};
use Rule::{Binary, Compare, Function, Op, Ternary, Unary};
use lowerdeck_mlir::Value;

pub enum Rule {
    /// One upstream op.
    Op(ByClass),
    /// A comparison, by its predicate.
    Compare(ByClass),
    /// A function of op_definitions/math.
    Function(&'static str),
    Unary(fn(Scalar<'_>, Value) -> Value),
    Binary(fn(Scalar<'_>, Value, Value) -> Value),
    Ternary(fn(Scalar<'_>, Value, Value, Value) -> Value),
}

const fn same(name: &'static str) -> Rule {
    Op([name; 4])
}

pub const ADD: ByClass = ["arith.addi", "arith.addi", "arith.addf", "complex.add"];
pub const SUB: ByClass = ["arith.subi", "arith.subi", "arith.subf", "complex.sub"];

pub const RULES: &[(&str, Rule)] = &[
    ("Identity", Unary(|_, x| x)),
    ("Cast", Unary(cast)),
    ("SelectV2", Ternary(|s, condition, x, y| s.b.select(condition, x, y))),
    // Arithmetic.
    ("Abs", Op(["math.absi", "", "math.absf", ""])),
    ("Neg", Unary(|s, x| s.neg(x))),
    ("Sign", Unary(|s, x| s.sign(x))),
    ("Relu", Unary(|s, x| s.b.select(s.compare(LESS, x, s.number(0)), s.number(0), x))),
    ("Square", Unary(|s, x| s.mul(x, x))),
    ("Reciprocal", Unary(|s, x| s.or_complex("reciprocal", &[x], || s.div(s.number(1), x)))),
    ("Sqrt", Function("sqrt")),
    (
        "Rsqrt",
        Unary(|s, x| s.or_complex("rsqrt", &[x], || s.div(s.number(1), s.function("sqrt", &[x])))),
    ),
    ("AddV2", Op(ADD)),
    ("BiasAdd", Op(ADD)),
    ("Sub", Op(SUB)),
    ("Mul", Binary(|s, x, y| s.mul(x, y))),
    ("Div", Binary(|s, x, y| s.div(x, y))),
    ("RealDiv", Binary(|s, x, y| s.div(x, y))),
    ("FloorDiv", Binary(|s, x, y| s.floor_div(x, y))),
    ("Mod", Binary(|s, x, y| s.remainder(x, y))),
    ("NextAfter", Binary(|s, x, y| s.next_after(x, y))),
    ("Pow", Binary(|s, x, y| s.pow(x, y))),
    ("Maximum", Op(MAX)),
    ("Minimum", Op(MIN)),
    ("SquaredDifference", Binary(|s, x, y| s.squared_magnitude(s.pick(SUB, &[x, y])))),
    // Rounding.
    ("Ceil", same("math.ceil")),
    ("Floor", same("math.floor")),
    ("Rint", same("math.roundeven")),
    ("Round", Unary(|s, x| if s.is_float() { s.b.apply("math.roundeven", &[x]) } else { x })),
    // Functions.
    ("Exp", Function("exp")),
    ("Expm1", Function("expm1")),
    ("Log", Function("log")),
    ("Log1p", Function("log1p")),
    ("Sigmoid", Function("sigmoid")),
    ("Sin", Function("sin")),
    ("Cos", Function("cos")),
    ("Tan", Function("tan")),
    ("Asin", Function("asin")),
    ("Acos", Function("acos")),
    ("Atan", Function("atan")),
    ("Atan2", Function("atan2")),
    ("Sinh", Function("sinh")),
    ("Cosh", Function("cosh")),
    ("Tanh", Function("tanh")),
    ("Asinh", Function("asinh")),
    ("Acosh", Function("acosh")),
    ("Atanh", Function("atanh")),
    ("Erf", Function("erf")),
    ("Erfc", Function("erfc")),
    ("Lgamma", Function("lgamma")),
    ("Digamma", Function("digamma")),
    ("Polygamma", Function("polygamma")),
    ("Zeta", Function("zeta")),
    // Bits and booleans.
    ("Invert", Unary(|s, x| s.b.not(x))),
    ("BitwiseAnd", same("arith.andi")),
    ("BitwiseOr", same("arith.ori")),
    ("BitwiseXor", same("arith.xori")),
    ("LeftShift", Binary(|s, x, y| s.shift(["arith.shli"; 4], x, y))),
    ("RightShift", Binary(|s, x, y| s.shift(["arith.shrsi", "arith.shrui", "", ""], x, y))),
    ("LogicalNot", Unary(|s, x| s.b.not(x))),
    ("LogicalAnd", same("arith.andi")),
    ("LogicalOr", same("arith.ori")),
    // Tests.
    ("Equal", Compare(["eq", "eq", "oeq", "complex.eq"])),
    ("NotEqual", Compare(["ne", "ne", "une", "complex.neq"])),
    ("Less", Compare(LESS)),
    ("LessEqual", Compare(["sle", "ule", "ole", ""])),
    ("Greater", Compare(["sgt", "ugt", "ogt", ""])),
    ("GreaterEqual", Compare(["sge", "uge", "oge", ""])),
    ("IsFinite", Unary(|s, x| s.magnitude_against_infinity("olt", x))),
    ("IsInf", Unary(|s, x| s.magnitude_against_infinity("oeq", x))),
    ("IsNan", Unary(|s, x| s.b.compare("uno", x, x))),
    // Complex numbers.
    ("Real", Unary(|s, x| s.parts(x)[0])),
    ("Imag", Unary(|s, x| s.parts(x)[1])),
    ("ComplexAbs", Function("abs")),
    ("Angle", Function("angle")),
    ("Conj", same("complex.conj")),
    ("Complex", Binary(|s, re, im| s.complex(re, im))),
];
