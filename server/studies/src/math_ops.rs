//! Where each math op is plotted and timed, and what it is measured against.

use crate::template;

pub struct MathOp {
    op: &'static str,
    /// Where its plot opens.
    pub range: [f64; 2],
    /// Its function in `plot/long_double.mlir`.
    pub long_double: Option<&'static str>,
    /// A smaller result is measured in the ulp of this.
    pub ulp_floor: f64,
    /// Random inputs around zero would time its rare paths.
    pub is_timed_above_one: bool,
}

/// For the other ops, and for templates of several.
pub const USUAL_RANGE: [f64; 2] = [-5.0, 5.0];

static OPS: &[MathOp] = &[
    op("tf.Abs", "fabsl"),
    op("tf.Acos", "acosl").on(-1.0, 1.0),
    op("tf.Acosh", "acoshl").on(1.0, 10.0).timed_above_one(),
    op("tf.Asin", "asinl").on(-1.0, 1.0),
    op("tf.Asinh", "asinhl").on(-10.0, 10.0),
    op("tf.Atan", "atanl").on(-10.0, 10.0),
    op("tf.Atanh", "atanhl").on(-1.0, 1.0),
    op("tf.Cast", "identity"),
    op("tf.Ceil", "ceill"),
    op("tf.Cos", "cosl").on(-10.0, 10.0),
    op("tf.Cosh", "coshl"),
    op("tf.Digamma", "digamma").on(-4.0, 8.0).in_ulp_of_one().timed_above_one(),
    op("tf.Erf", "erfl").on(-4.0, 4.0),
    op("tf.Erfc", "erfcl").on(-3.0, 6.0),
    op("tf.Exp", "expl"),
    op("tf.Expm1", "expm1l").on(-4.0, 2.0),
    op("tf.Floor", "floorl"),
    op("tf.Identity", "identity"),
    op("tf.Lgamma", "lgammal").on(-4.0, 8.0).in_ulp_of_one().timed_above_one(),
    op("tf.Log", "logl").on(0.0, 10.0).timed_above_one(),
    op("tf.Log1p", "log1pl").on(-1.0, 5.0),
    op("tf.Neg", "negate"),
    MathOp { long_double: None, ..op("tf.Pow", "") }.timed_above_one(),
    op("tf.Reciprocal", "reciprocal"),
    op("tf.Relu", "relu"),
    op("tf.Rint", "rintl"),
    op("tf.Round", "rintl"),
    op("tf.Rsqrt", "rsqrt").on(0.0, 10.0).timed_above_one(),
    op("tf.Sigmoid", "sigmoid").on(-10.0, 10.0),
    op("tf.Sign", "sign"),
    op("tf.Sin", "sinl").on(-10.0, 10.0),
    op("tf.Sinh", "sinhl"),
    op("tf.Sqrt", "sqrtl").on(0.0, 10.0).timed_above_one(),
    op("tf.Square", "square"),
    op("tf.Tan", "tanl"),
    op("tf.Tanh", "tanhl"),
];

const fn op(op: &'static str, long_double: &'static str) -> MathOp {
    let long_double = Some(long_double);
    MathOp { op, range: USUAL_RANGE, long_double, ulp_floor: 0.0, is_timed_above_one: false }
}

impl MathOp {
    const fn on(self, low: f64, high: f64) -> Self {
        Self { range: [low, high], ..self }
    }

    const fn in_ulp_of_one(self) -> Self {
        Self { ulp_floor: 1.0, ..self }
    }

    const fn timed_above_one(self) -> Self {
        Self { is_timed_above_one: true, ..self }
    }
}

pub fn named_in(text: &str) -> impl Iterator<Item = &'static MathOp> {
    let ops = template::tf_ops(text);
    OPS.iter().filter(move |it| ops.contains(&it.op))
}

/// The op, if the template does nothing but apply it.
pub fn alone_in(text: &str) -> Option<&'static MathOp> {
    named_in(text).next().filter(|_| template::is_one_unary_op(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_long_double_function_is_there() {
        let library = include_str!("plot/long_double.mlir");
        for name in OPS.iter().filter_map(|op| op.long_double) {
            assert!(library.contains(&format!("func.func private @{name}(")), "{name}");
        }
    }
}
