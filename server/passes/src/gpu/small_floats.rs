//! Spells out a kernel's arithmetic on 8-bit floats, which upstream leaves to a library of the host.
//! Each op is done in f64, where it is exact or as good as exact, and then rounded.

use super::placement::is_on_device;
use itertools::{Itertools, izip};
use lowerdeck_api::SmallFloat;
use lowerdeck_mlir::{
    Builder, Failure, Op, Options, Pass, Type, TypeExt, TypeLike, Value, context, float_attr, ty,
};

pub const PASS: Pass = Pass {
    name: "gpu-expand-small-floats",
    summary: "Compute on 8-bit floats in f64, with conversions that need no library",
    options: &[],
    run,
};

const F64_DIGITS: i64 = 52;
const F64_BIAS: i64 = 1023;
/// Past the greatest exponent of any such float.
const HUGE: i32 = 200;

fn small(of: Type) -> Option<SmallFloat> {
    let is_small = of.element().is_float() && of.bits() == Some(8) && !of.is_tensor();
    SmallFloat::of(is_small.then(|| of.element().to_string())?.parse().ok()?)
}

pub fn applies(op: Op) -> bool {
    matches!(op.dialect(), "arith" | "math")
        && !matches!(op.name(), "arith.constant" | "arith.select" | "arith.bitcast")
        && op.operands().iter().chain(&op.results()).any(|it| small(it.r#type()).is_some())
        && (is_on_device(op) || widens_a_scale(op))
}

/// The host's library makes an infinity of a scale that is a NaN.
fn widens_a_scale(op: Op) -> bool {
    op.name() == "arith.extf" && small(op.operand(0).r#type()).is_some_and(|it| it.digits == 0)
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    context().get_or_load_dialect("math");
    for op in module.walk().into_iter().filter(|&op| applies(op)).collect_vec() {
        let (b, results) = (Builder::before(op), op.results());
        let widen = |it: Value| small(it.r#type()).map_or(it, |format| decode(b, it, format));
        let wide = |of: Type| small(of).map_or(of, |_| of.with_element(ty("f64")));
        let operands = op.operands().into_iter().map(widen).collect_vec();
        let types = results.iter().map(|it| wide(it.r#type())).collect_vec();
        let made = match op.name() {
            "arith.extf" | "arith.truncf" if operands[0].r#type() == types[0] => operands,
            "arith.extf" | "arith.truncf" => {
                let name = if types[0].element().is_f64() { "arith.extf" } else { "arith.truncf" };
                vec![b.convert(name, operands[0], types[0])]
            }
            name => b.op(name, &operands, &types).attributes_of(op).build().results(),
        };
        let narrow = |(new, old): (Value, Value)| {
            small(old.r#type()).map_or(new, |format| encode(b, new, format, old.r#type()))
        };
        op.replace(&izip!(made, results).map(narrow).collect_vec());
    }
    Ok(())
}

/// Arithmetic on the 64-bit integers of one shape.
#[derive(Clone, Copy)]
struct Bits(Builder, Type);

impl Bits {
    fn with(self, name: &str, x: Value, y: impl Into<i128>) -> Value {
        self.0.apply(&format!("arith.{name}"), &[x, self.0.number(y, self.1)])
    }

    fn float(self, number: f64) -> Value {
        self.0.splat(float_attr(number, ty("f64")), self.1.with_element(ty("f64")))
    }

    fn times_two_to(self, x: Value, power: Value) -> Value {
        let bits = self.with("shli", self.with("addi", power, F64_BIAS), F64_DIGITS);
        self.0.apply("arith.mulf", &[x, self.0.convert("arith.bitcast", bits, x.r#type())])
    }

    fn or_code(self, holds: Value, code: u8, other: Value) -> Value {
        self.0.select(holds, self.0.number(code, self.1), other)
    }
}

fn decode(b: Builder, value: Value, format: SmallFloat) -> Value {
    let of = |element| value.r#type().with_element(ty(element));
    let (bits, digits, is_scale) =
        (Bits(b, of("i64")), i32::from(format.digits), format.digits == 0);
    let code = b.convert("arith.extui", b.convert("arith.bitcast", value, of("i8")), of("i64"));
    let size = if is_scale { code } else { bits.with("andi", code, 0x7f) };
    // A subnormal has the exponent of the least normal, and no leading one.
    let exponent = bits.with("maxsi", bits.with("shrui", size, digits), !is_scale);
    let significand = b.subi(size, bits.with("shli", bits.with("subi", exponent, 1), digits));
    let number = b.convert("arith.sitofp", significand, of("f64"));
    let number = bits.times_two_to(number, bits.with("subi", exponent, format.bias + digits));

    let past = i64::from(format.past());
    let number = b.select(
        b.compare_with("eq", size, past),
        bits.float(format.decode(format.past())),
        number,
    );
    let number = b.select(b.compare_with("sgt", size, past), bits.float(f64::NAN), number);
    let number = b.select(b.compare("eq", code, size), number, b.apply("arith.negf", &[number]));
    b.select(b.compare_with("eq", code, 0x80), bits.float(format.decode(0x80)), number)
}

fn encode(b: Builder, value: Value, format: SmallFloat, to: Type) -> Value {
    let (bits, digits, is_scale) =
        (Bits(b, to.with_element(ty("i64"))), format.digits, format.digits == 0);
    let as_bits = |it| b.convert("arith.bitcast", it, bits.1);
    let size =
        b.apply("arith.minnumf", &[b.apply("math.absf", &[value]), bits.float(2f64.powi(HUGE))]);
    let least = i32::from(!is_scale) - format.bias;
    let exponent = bits.with("subi", bits.with("shrui", as_bits(size), F64_DIGITS), F64_BIAS);
    let exponent = bits.with("maxsi", exponent, least);
    let scaled = bits.times_two_to(size, b.subi(b.number(digits, bits.1), exponent));
    // The leading one of a normal, or a carry out of the rounding, adds to the exponent.
    let significand = b.convert("arith.fptosi", b.apply("math.roundeven", &[scaled]), bits.1);
    let code = b.addi(bits.with("shli", bits.with("subi", exponent, least), digits), significand);
    let code = bits.with("maxsi", bits.with("subi", code, is_scale), 0);

    let overflows = b.compare_with("sge", code, format.past().into());
    let code = bits.or_code(overflows, format.encode(f64::INFINITY), code);
    let (nan, is_negative) = (format.encode(f64::NAN), b.compare_with("slt", as_bits(value), 0));
    let code = match is_scale {
        true => bits.or_code(b.compare("ole", value, bits.float(0.0)), nan, code),
        false => {
            let negative = bits.with("ori", code, 0x80);
            let negative =
                bits.or_code(b.compare_with("eq", code, 0), format.encode(-0.0), negative);
            b.select(is_negative, negative, code)
        }
    };
    let code = bits.or_code(b.compare("uno", value, value), nan, code);
    b.convert("arith.bitcast", b.convert("arith.trunci", code, to.with_element(ty("i8"))), to)
}
