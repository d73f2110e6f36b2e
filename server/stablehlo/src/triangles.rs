//! Cholesky's factors and triangular systems, an element at a time.

use crate::{
    conversions::{convert, parts},
    hlo::Hlo,
};
use lowerdeck_mlir::{Builder, Type, TypeLike, Value, float_attr};
use lowerdeck_passes::counts::carry;
use lowerdeck_tensors::{
    Count, Counting, each, element, fill, has_no_elements, nest, rank, read, sizes, sum_type,
    tabulate, with, write, zero,
};

fn apply(b: Builder, name: &str, x: [Value; 2]) -> Value {
    let is_complex = x[0].r#type().is_complex();
    b.apply(&if is_complex { format!("complex.{name}") } else { format!("arith.{name}f") }, &x)
}

fn conjugate(b: Builder, x: Value) -> Value {
    if x.r#type().is_complex() { b.apply("complex.conj", &[x]) } else { x }
}

fn as_type(b: Builder, x: Value, to: Type) -> Value {
    if element(x) == to { x } else { each(b, &[x], to, |b, x| convert(b, x[0], to, [false; 2])) }
}

/// `start`, less the product of the two factors for each index below `count`.
fn less(
    b: Builder,
    start: Value,
    count: Count,
    of: impl Fn(Builder, Count) -> [Value; 2],
) -> Value {
    carry(b, [0.into(), count, 1.into()], &[start], &mut |b, at, rest| {
        vec![apply(b, "sub", [rest[0], apply(b, "mul", of(b, at))])]
    })[0]
}

fn place(batch: &[Count], [row, column]: [Count; 2], is_transposed: bool) -> Vec<Count> {
    [batch, &if is_transposed { [column, row] } else { [row, column] }].concat()
}

/// The other triangle is zero. A matrix that is not positive definite gives only NaNs.
pub fn cholesky(b: Builder, op: Hlo) -> Value {
    let (own, of) = (sizes(b, op.0.operand(0)), sum_type(op.result_element()));
    if has_no_elements(&own) {
        return op.0.operand(0);
    }
    let (a, batches) = (as_type(b, op.0.operand(0), of), own.len() - 2);
    let is_upper = op.text("lower") != "true";
    let factors = nest(b, &own[..=batches], &[fill(b, zero(b, of), &own)], &|b, at, factors| {
        let (batch, i) = (&at[..batches], at[batches]);
        let at = |i, j| place(batch, [i, j], is_upper);
        let rest = |b, factors, j| {
            less(b, read(b, a, &at(i, j)), j, |b, k| {
                [read(b, factors, &at(i, k)), conjugate(b, read(b, factors, &at(j, k)))]
            })
        };
        let row = carry(b, [0.into(), i, 1.into()], factors, &mut |b, j, it| {
            let quotient = apply(b, "div", [rest(b, it[0], j), read(b, it[0], &at(j, j))]);
            vec![write(b, quotient, it[0], &at(i, j))]
        });
        let root = b.apply("math.sqrt", &[parts(b, rest(b, row[0], i))[0]]);
        vec![write(b, convert(b, root, of, [false; 2]), row[0], &at(i, i))]
    });
    let last = b.minus(own[batches], 1.into());
    let result = tabulate(b, &own, of, |b, at| {
        // A NaN spreads to the last root.
        let root = parts(b, read(b, factors[0], &place(&at[..batches], [last; 2], false)))[0];
        let nan = b.constant(float_attr(f64::NAN, root.r#type()));
        let nan =
            if of.is_complex() { b.op("complex.create", &[nan; 2], &[of]).value() } else { nan };
        b.select(b.compare("uno", root, root), nan, read(b, factors[0], at))
    });
    as_type(b, result, op.result_element())
}

/// By substitution along one axis of the right-hand side, whose elements it replaces.
pub fn solve(b: Builder, op: Hlo) -> Value {
    let of = sum_type(op.result_element());
    let [a, x] = [0, 1].map(|it| as_type(b, op.0.operand(it), of));
    let (is_set, way) = (|name| op.text(name) == "true", op.word("transpose_a"));
    let (own, batches) = (sizes(b, x), rank(x) - 2);
    let axis = batches + usize::from(!is_set("left_side"));
    let is_transposed = (way == "NO_TRANSPOSE") != is_set("left_side");
    let goes_forward = is_set("lower") != is_transposed;
    let last = b.minus(own[axis], 1.into());
    let nth = |b: Builder, at| if goes_forward { at } else { b.minus(last, at) };
    let solved = nest(b, &own, &[x], &|b, at, x| {
        let i = nth(b, at[axis]);
        let factor = |b, k| {
            let it = read(b, a, &place(&at[..batches], [i, k], is_transposed));
            if way == "ADJOINT" { conjugate(b, it) } else { it }
        };
        let unknown = |b, k| read(b, x[0], &with(at, axis, k));
        let rest = less(b, unknown(b, i), at[axis], |b, k| {
            let k = nth(b, k);
            [factor(b, k), unknown(b, k)]
        });
        let value =
            if is_set("unit_diagonal") { rest } else { apply(b, "div", [rest, factor(b, i)]) };
        vec![write(b, value, x[0], &with(at, axis, i))]
    });
    as_type(b, solved[0], op.result_element())
}
