//! The custom calls whose meaning is known: the checks of StableHLO's tests, and those of JAX.

use crate::{
    conversions::{convert, parts},
    hlo::Hlo,
};
use itertools::izip;
use lowerdeck_mlir::{
    Builder, Symbols, TypeExt, TypeLike, Value, float_attr, function_type, ty, types_of,
};
use lowerdeck_tensors::{each, element, only, rank, reduce, sum_type};

pub fn custom(b: Builder, op: Hlo) -> Option<Vec<Value>> {
    let (target, x) = (op.0.text_attribute("call_target_name")?, op.0.operands());
    let is_map = x.len() == 1 && types_of(&x) == types_of(&op.0.results());
    Some(match (&*target, &x[..]) {
        ("Sharding" | "annotate_device_placement", _) if is_map => x,
        ("mhlo.erf", _) if is_map => vec![function(b, x[0], |b, x| b.apply("math.erf", &[x]))?],
        ("mhlo.tan", _) if is_map => vec![function(b, x[0], |b, x| b.apply("math.tan", &[x]))?],
        ("cpu_lgamma_ffi", _) if is_map => vec![function(b, x[0], |b, x| lgamma(b, op, x))?],
        ("shape_assertion", [holds, ..]) => {
            b.assert(only(b, *holds), &op.0.text_attribute("error_message")?);
            Vec::new()
        }
        ("check.expect_eq" | "check.expect_close" | "check.expect_almost_eq", &[found, wanted])
            if found.r#type() == wanted.r#type() =>
        {
            expect(b, &target, [found, wanted]);
            Vec::new()
        }
        _ => return None,
    })
}

fn function(
    b: Builder,
    tensor: Value,
    of_wide: impl FnOnce(Builder, Value) -> Value,
) -> Option<Value> {
    let of = Some(element(tensor)).filter(TypeLike::is_float)?;
    Some(each(b, &[tensor], of, |b, x| {
        convert(b, of_wide(b, convert(b, x[0], sum_type(of), [false; 2])), of, [false; 2])
    }))
}

/// A call of the math library.
fn lgamma(b: Builder, op: Hlo, x: Value) -> Value {
    let (name, of) = (format!("lgamma_{}", x.r#type()), [x.r#type()]);
    if let Some(module) = op.0.ancestors().find(|it| it.name() == "builtin.module") {
        Symbols::of(module).declare_foreign(&name, function_type(&of, &of));
    }
    b.call(&name, &[x], &of)[0]
}

fn expect(b: Builder, check: &str, tensors: [Value; 2]) {
    let agrees = |b: Builder, x: Value, y: Value| {
        if !x.r#type().is_float() {
            return b.compare("eq", x, y);
        }
        // As `docs/reference/frameworks.md` has them.
        let tolerance = match (check, x.r#type().bits()) {
            ("check.expect_eq", _) => 0.0,
            (_, Some(..=16)) => 2e-2,
            ("check.expect_almost_eq", _) => 1e-3,
            (_, Some(32)) => 1e-4,
            _ => 1e-8,
        };
        let [x, y] = [x, y].map(|it| convert(b, it, ty("f64"), [false; 2]));
        let (number, size) =
            (|it| b.constant(float_attr(it, ty("f64"))), |it| b.apply("math.absf", &[it]));
        let scale = b.apply(
            "arith.minnumf",
            &[b.apply("arith.maxnumf", &[size(y), number(1.0)]), number(f64::MAX)],
        );
        let is_near = b.compare(
            "ole",
            size(b.apply("arith.subf", &[x, y])),
            b.apply("arith.mulf", &[scale, number(tolerance)]),
        );
        let are_nans = b.and(b.compare("uno", x, x), b.compare("uno", y, y));
        b.or(b.or(b.compare("oeq", x, y), is_near), are_nans)
    };
    let axes: Vec<_> = (0..rank(tensors[0])).collect();
    let all = reduce(b, &tensors, &[b.boolean(true)], &axes, &|b, all, x| {
        vec![
            izip!(parts(b, x[0]), parts(b, x[1]))
                .fold(all[0], |all, (x, y)| b.and(all, agrees(b, x, y))),
        ]
    });
    b.assert(only(b, all[0]), &format!("the operands of `{check}` differ"));
}
