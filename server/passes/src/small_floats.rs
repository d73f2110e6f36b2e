//! Spells out arithmetic on floats of 8 bits and fewer, for which LLVM has no types. Each op is done
//! in f64, where it is exact or as good as exact, and then rounded.
//!
//! Upstream calls a library for them. A GPU has none, it makes an infinity of a scale that is a NaN,
//! and its pass sends the module's other floats there too.

use itertools::{Itertools, izip};
use lowerdeck_api::SmallFloat;
use lowerdeck_mlir::{
    Builder, Failure, Op, Options, Pass, Type, TypeExt, TypeLike, Value, context, float_attr,
    integer_type, ty,
};

pub const PASS: Pass = Pass {
    name: "expand-small-floats",
    summary: "Compute on floats of 8 bits and fewer in f64, with conversions that need no library",
    options: &[],
    run,
};

const F64_DIGITS: i64 = 52;
const F64_BIAS: i64 = 1023;
/// Past the greatest exponent of any such float.
const HUGE: i32 = 200;

fn small(of: Type) -> Option<SmallFloat> {
    let is_small = of.element().is_float() && of.bits() <= Some(8) && !of.is_tensor();
    SmallFloat::named(&is_small.then(|| of.element().to_string())?)
}

pub fn applies(op: Op) -> bool {
    matches!(op.dialect(), "arith" | "math")
        && !matches!(op.name(), "arith.constant" | "arith.select" | "arith.bitcast")
        && op.operands().iter().chain(&op.results()).any(|it| small(it.r#type()).is_some())
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    context().get_or_load_dialect("math");
    for op in module.walk().into_iter().filter(|&op| applies(op)).collect_vec() {
        let (b, results) = (Builder::before(op), op.results());
        let operands = op.operands().into_iter().map(|it| widen(b, it)).collect_vec();
        let wide = |of: Type| small(of).map_or(of, |_| of.with_element(ty("f64")));
        let types = results.iter().map(|it| wide(it.r#type())).collect_vec();
        let scaled = |by| resize(b, scale(b, by, &op.operands()), types[0]);
        let made = match op.name() {
            "arith.extf" | "arith.truncf" => vec![resize(b, operands[0], types[0])],
            "arith.scaling_extf" => vec![scaled("arith.mulf")],
            "arith.scaling_truncf" => vec![scaled("arith.divf")],
            name => b.op(name, &operands, &types).attributes_of(op).build().results(),
        };
        let rounding = op.integer("roundingmode").map_or(ROUNDINGS[0], |it| ROUNDINGS[it as usize]);
        let narrowed =
            izip!(made, results).map(|(new, old)| narrow(b, new, old.r#type(), rounding));
        op.replace(&narrowed.collect_vec());
    }
    Ok(())
}

/// The ops that round the size of a positive number and of a negative one.
type Rounding = [&'static str; 2];

/// In the order of `arith`'s modes.
const ROUNDINGS: [Rounding; 5] = [
    ["math.roundeven"; 2],
    ["math.floor", "math.ceil"],
    ["math.ceil", "math.floor"],
    ["math.floor"; 2],
    ["math.round"; 2],
];

fn widen(b: Builder, value: Value) -> Value {
    small(value.r#type()).map_or(value, |format| decode(b, value, format))
}

fn narrow(b: Builder, value: Value, to: Type, rounding: Rounding) -> Value {
    small(to).map_or(value, |format| encode(b, value, format, to, rounding))
}

/// From f64, or to it.
fn resize(b: Builder, value: Value, to: Type) -> Value {
    match to.element().is_f64() {
        _ if value.r#type() == to => value,
        true => b.convert("arith.extf", value, to),
        false => b.convert("arith.truncf", value, to),
    }
}

/// In f64, where that is exact, since the scale is first rounded to a power of two.
fn scale(b: Builder, by: &str, operands: &[Value]) -> Value {
    let wide = operands[0].r#type().with_element(ty("f64"));
    let [value, factor] = [0, 1].map(|at| resize(b, widen(b, operands[at]), wide));
    let power = narrow(b, factor, wide.with_element(ty("f8E8M0FNU")), ROUNDINGS[0]);
    b.apply(by, &[value, widen(b, power)])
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

fn codes(of: Type, format: SmallFloat) -> Type {
    of.with_element(integer_type(format.bits.into()))
}

fn decode(b: Builder, value: Value, format: SmallFloat) -> Value {
    let of = |element| value.r#type().with_element(ty(element));
    let (bits, digits, is_scale) =
        (Bits(b, of("i64")), i32::from(format.digits), format.digits == 0);
    let code = b.convert("arith.bitcast", value, codes(value.r#type(), format));
    let code = b.convert("arith.extui", code, of("i64"));
    let size = if is_scale { code } else { bits.with("andi", code, format.sign() - 1) };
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
    b.select(
        b.compare_with("eq", code, format.sign().into()),
        bits.float(format.decode(format.sign())),
        number,
    )
}

fn encode(b: Builder, value: Value, format: SmallFloat, to: Type, rounding: Rounding) -> Value {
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
    let is_negative = b.compare_with("slt", as_bits(value), 0);
    let by_sign = |make: &dyn Fn(&str) -> Value| match rounding {
        [positive, negative] if positive == negative => make(positive),
        [positive, negative] => b.select(is_negative, make(negative), make(positive)),
    };
    let significand = b.convert("arith.fptosi", by_sign(&|it| b.apply(it, &[scaled])), bits.1);
    let code = b.addi(bits.with("shli", bits.with("subi", exponent, least), digits), significand);
    let code = bits.with("maxsi", bits.with("subi", code, is_scale), 0);

    let overflows = b.compare_with("sge", code, format.past().into());
    let (infinite, nan) = (format.encode(f64::INFINITY), format.encode(f64::NAN));
    // What is rounded toward zero stays finite.
    let overflowed = by_sign(&|it| match it {
        "math.floor" => {
            let is_infinite =
                b.compare("oeq", b.apply("math.absf", &[value]), bits.float(f64::INFINITY));
            bits.or_code(is_infinite, infinite, b.number(format.past() - 1, bits.1))
        }
        _ => b.number(infinite, bits.1),
    });
    let code = b.select(overflows, overflowed, code);
    let code = match is_scale {
        true => bits.or_code(b.compare("ole", value, bits.float(0.0)), nan, code),
        false => {
            let negative = bits.with("ori", code, format.sign());
            let negative =
                bits.or_code(b.compare_with("eq", code, 0), format.encode(-0.0), negative);
            b.select(is_negative, negative, code)
        }
    };
    let code = bits.or_code(b.compare("uno", value, value), nan, code);
    b.convert("arith.bitcast", b.convert("arith.trunci", code, codes(to, format)), to)
}
