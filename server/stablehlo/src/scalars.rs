//! What each elementwise op does to one element.

use crate::{
    bits,
    conversions::{convert, parts, widened},
    hlo::Hlo,
};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, TypeExt, TypeLike, Value, float_attr, ty};
use lowerdeck_tensors::zero;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
}

use Class::{Bool, Complex, Float, Signed, Unsigned};

/// The ops that are one op of upstream's, with its name for each class in the order above.
#[rustfmt::skip]
const SIMPLE: &[(&str, [&str; 5])] = &[
    ("add", ["arith.ori", "arith.addi", "arith.addi", "arith.addf", "complex.add"]),
    ("subtract", ["", "arith.subi", "arith.subi", "arith.subf", "complex.sub"]),
    ("multiply", ["arith.andi", "arith.muli", "arith.muli", "arith.mulf", "complex.mul"]),
    ("divide", ["", "", "", "arith.divf", "complex.div"]),
    ("remainder", ["", "", "", "arith.remf", ""]),
    ("maximum", ["arith.ori", "arith.maxsi", "arith.maxui", "arith.maximumf", ""]),
    ("minimum", ["arith.andi", "arith.minsi", "arith.minui", "arith.minimumf", ""]),
    ("negate", ["", "", "", "arith.negf", "complex.neg"]),
    ("abs", ["", "math.absi", "", "math.absf", ""]),
    ("sign", ["", "", "", "", "complex.sign"]),
    ("and", ["arith.andi", "arith.andi", "arith.andi", "", ""]),
    ("or", ["arith.ori", "arith.ori", "arith.ori", "", ""]),
    ("xor", ["arith.xori", "arith.xori", "arith.xori", "", ""]),
    ("popcnt", ["", "math.ctpop", "math.ctpop", "", ""]),
    ("count_leading_zeros", ["", "math.ctlz", "math.ctlz", "", ""]),
    ("fma", ["", "", "", "math.fma", ""]),
    ("ceil", ["", "", "", "math.ceil", ""]),
    ("floor", ["", "", "", "math.floor", ""]),
    ("round_nearest_afz", ["", "", "", "math.round", ""]),
    ("round_nearest_even", ["", "", "", "math.roundeven", ""]),
    ("cbrt", ["", "", "", "math.cbrt", ""]),
    ("sqrt", ["", "", "", "math.sqrt", "complex.sqrt"]),
    ("rsqrt", ["", "", "", "math.rsqrt", "complex.rsqrt"]),
    ("power", ["", "", "", "math.powf", "complex.pow"]),
    ("exponential", ["", "", "", "math.exp", "complex.exp"]),
    ("exponential_minus_one", ["", "", "", "math.expm1", "complex.expm1"]),
    ("log", ["", "", "", "math.log", "complex.log"]),
    ("log_plus_one", ["", "", "", "math.log1p", "complex.log1p"]),
    ("sine", ["", "", "", "math.sin", "complex.sin"]),
    ("cosine", ["", "", "", "math.cos", "complex.cos"]),
    ("tan", ["", "", "", "math.tan", "complex.tan"]),
    ("tanh", ["", "", "", "math.tanh", "complex.tanh"]),
    ("atan2", ["", "", "", "math.atan2", ""]),
];

const OTHERS: &str = "select clamp compare convert complex real imag is_finite not logistic \
    shift_left shift_right_arithmetic shift_right_logical reduce_precision";

pub fn is_elementwise(op: Hlo) -> bool {
    SIMPLE.iter().map(|it| it.0).chain(OTHERS.split_whitespace()).contains(&op.name())
}

/// Arithmetic in one class of numbers.
#[derive(Clone, Copy)]
struct Numbers {
    b: Builder,
    class: Class,
}

/// An op that has no meaning here stays as it is, on scalars, to be refused by its name.
pub fn compute(b: Builder, op: Hlo, x: &[Value]) -> Value {
    let last = x.last().map(|it| it.r#type());
    let class = last.and_then(|of| match of {
        _ if of == ty("i1") => Some(Bool),
        _ if of.is_integer() && op.takes_unsigned(x.len() - 1) => Some(Unsigned),
        _ if of.is_integer() => Some(Signed),
        _ if of.is_float() => Some(Float),
        _ => of.is_complex().then_some(Complex),
    });
    let value = class.and_then(|class| Numbers { b, class }.of_op(op, x));
    value.unwrap_or_else(|| b.op(op.0.name(), x, &[op.result_element()]).value())
}

impl Numbers {
    fn of_op(self, op: Hlo, x: &[Value]) -> Option<Value> {
        let (b, to) = (self.b, op.result_element());
        Some(match (op.name(), self.class) {
            ("convert", _) if to.is_number() => {
                convert(b, x[0], to, [op.takes_unsigned(0), op.gives_unsigned(0)])
            }
            ("bitcast_convert", _) => bits::reinterpret(b, bits::bits_of(b, x[0]), to),
            ("complex", _) => b.op("complex.create", x, &[to]).value(),
            ("abs", Complex) => b.convert("complex.abs", x[0], to),
            ("compare", Float) if op.word("compare_type") == "TOTALORDER" => {
                let keys = [x[0], x[1]].map(|it| bits::total_order(b, it));
                Self { b, class: Signed }.compare(&op.word("comparison_direction"), keys)?
            }
            ("compare", _) => self.compare(&op.word("comparison_direction"), [x[0], x[1]])?,
            ("reduce_precision", _) => {
                let [exponent, mantissa] = ["exponent_bits", "mantissa_bits"].map(|it| op.axis(it));
                bits::reduce_precision(b, x[0], exponent? as u32, mantissa? as u32)?
            }
            (name, _) => self.named(name, x)?,
        })
    }

    fn named(self, name: &str, x: &[Value]) -> Option<Value> {
        let (b, of) = (self.b, x[x.len() - 1].r#type());
        let simple = SIMPLE.iter().find(|it| it.0 == name).map(|it| it.1[self.class as usize]);
        let simple = simple.filter(|it| !it.is_empty());
        // Machines have the basic arithmetic of 16-bit floats, or LLVM gives it the same results.
        let is_basic = of.bits() == Some(16) && simple.is_some_and(|it| it.starts_with("arith."));
        if self.class == Float && of.bits() < Some(32) && !is_basic && name != "select" {
            let result = self.named(name, &x.iter().map(|&it| widened(b, it)).collect_vec())?;
            return Some(if result.r#type().is_float() {
                convert(b, result, of, [false; 2])
            } else {
                result
            });
        }
        if let Some(simple) = simple {
            return Some(b.apply(simple, x));
        }
        let one = || convert(b, b.number(1, ty("i32")), of, [false; 2]);
        Some(match (name, self.class) {
            ("select", _) => b.select(x[0], x[1], x[2]),
            ("clamp", _) => {
                self.named("minimum", &[self.named("maximum", &[x[1], x[0]])?, x[2]])?
            }
            ("real", _) => parts(b, x[0])[0],
            ("imag", _) => parts(b, x[0])[1],
            ("not", _) => b.not(x[0]),
            ("negate", Signed | Unsigned) => b.subi(zero(b, of), x[0]),
            ("abs", Unsigned) => x[0],
            ("divide" | "remainder", Signed | Unsigned) => {
                self.divide(name == "divide", x[0], x[1])
            }
            ("power", Signed | Unsigned) => self.power(x[0], x[1]),
            ("shift_left", _) => bits::shift(b, "arith.shli", x[0], x[1]),
            ("shift_right_arithmetic", _) => bits::shift(b, "arith.shrsi", x[0], x[1]),
            ("shift_right_logical", _) => bits::shift(b, "arith.shrui", x[0], x[1]),
            ("maximum", Complex) => b.select(self.compare("GT", [x[0], x[1]])?, x[0], x[1]),
            ("minimum", Complex) => b.select(self.compare("LT", [x[0], x[1]])?, x[0], x[1]),
            ("sign", Signed | Unsigned | Float) => {
                let is = |direction| self.compare(direction, [x[0], zero(b, of)]);
                b.select(is("GT")?, one(), b.select(is("LT")?, b.number(-1, of), x[0]))
            }
            ("is_finite", Float) => {
                let infinity = b.constant(float_attr(f64::INFINITY, of));
                b.compare("olt", b.apply("math.absf", x), infinity)
            }
            ("logistic", Float | Complex) => {
                let decay = self.named("exponential", &[self.named("negate", x)?])?;
                self.named("divide", &[one(), self.named("add", &[one(), decay])?])?
            }
            _ => return None,
        })
    }

    fn compare(self, direction: &str, [x, y]: [Value; 2]) -> Option<Value> {
        let (b, lower) = (self.b, direction.to_ascii_lowercase());
        ["eq", "ne", "lt", "le", "gt", "ge"].contains(&&*lower).then_some(())?;
        Some(match (self.class, &*lower) {
            (Complex, "eq" | "ne") => b
                .op(if lower == "eq" { "complex.eq" } else { "complex.neq" }, &[x, y], &[ty("i1")])
                .value(),
            // By the real parts, and then by the imaginary ones.
            (Complex, _) => {
                let ([re, im], [other_re, other_im]) = (parts(b, x), parts(b, y));
                let [first, second] = [[re, other_re], [im, other_im]]
                    .map(|it| Self { b, class: Float }.compare(direction, it));
                b.select(b.compare("oeq", re, other_re), second?, first?)
            }
            (Float, "ne") => b.compare("une", widened(b, x), widened(b, y)),
            (Float, _) => b.compare(&format!("o{lower}"), widened(b, x), widened(b, y)),
            (_, "eq" | "ne") => b.compare(&lower, x, y),
            (Signed, _) => b.compare(&format!("s{lower}"), x, y),
            _ => b.compare(&format!("u{lower}"), x, y),
        })
    }

    /// By zero, the quotient has every bit set and the remainder is the dividend. The least number
    /// over -1 is itself.
    fn divide(self, wants_quotient: bool, x: Value, y: Value) -> Value {
        let (b, of, is_signed) = (self.b, x.r#type(), self.class == Signed);
        let names = [["arith.remui", "arith.remsi"], ["arith.divui", "arith.divsi"]];
        let name = names[usize::from(wants_quotient)][usize::from(is_signed)];
        let is_zero = b.compare_with("eq", y, 0);
        let mut is_unsafe = is_zero;
        if is_signed {
            let is_least = b.compare("eq", x, b.number(1i128 << (of.bits().unwrap_or(64) - 1), of));
            is_unsafe = b.or(is_zero, b.and(is_least, b.compare_with("eq", y, -1)));
        }
        let result = b.apply(name, &[x, b.select(is_unsafe, b.number(1, of), y)]);
        b.select(is_zero, if wants_quotient { b.number(-1, of) } else { x }, result)
    }

    /// By squaring. Only 1 and -1 have negative powers that are not zero.
    fn power(self, x: Value, y: Value) -> Value {
        let (b, of) = (self.b, x.r#type());
        let (one, turns) = (b.number(1, of), b.index(of.bits().unwrap_or(64).into()));
        let ends = b.fold(b.index(0), turns, &[one, x, y], |b, _, it| {
            let is_odd = b.compare_with("ne", b.and(it[2], one), 0);
            let product = b.select(is_odd, b.muli(it[0], it[1]), it[0]);
            vec![product, b.muli(it[1], it[1]), b.apply("arith.shrui", &[it[2], one])]
        });
        if self.class == Unsigned {
            return ends[0];
        }
        let is_unit = b.or(b.compare_with("eq", x, 1), b.compare_with("eq", x, -1));
        b.select(b.or(is_unit, b.compare_with("sge", y, 0)), ends[0], b.number(0, of))
    }
}
