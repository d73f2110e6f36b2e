//! Fourier transforms, as the sums that define them, in `complex<f64>`. An axis of n elements takes
//! n times as long as reading the tensor does.

use crate::{conversions::convert, hlo::Hlo};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Value, float_attr, ty};
use lowerdeck_tensors::{
    Count, Counting, along, dynamic, each, empty, fold, has_no_elements, rank, read, sizes,
    tabulate, with, zero,
};

const WIDE: &str = "complex<f64>";

pub fn transform(b: Builder, op: Hlo) -> Option<Value> {
    let (x, kind, lengths) = (op.0.operand(0), op.word("fft_type"), op.integers("fft_length"));
    let (last, to) = (rank(x) - 1, op.result_sizes(&sizes(b, x))?);
    if has_no_elements(&to) {
        return Some(empty(b, &to, op.result_element()));
    }
    lengths.iter().all(|&it| it > 0).then_some(())?;
    let mut x = each(b, &[x], ty(WIDE), |b, x| convert(b, x[0], ty(WIDE), [false; 2]));
    for (axis, &length) in (rank(x) - lengths.len()..=last).zip(&lengths) {
        if axis == last && kind == "IRFFT" {
            x = mirrored(b, x, length);
        }
        let count = if axis == last { to[last] } else { length.into() };
        x = along_axis(b, x, axis, (length, count), kind.starts_with('I'));
    }
    let of = op.result_element();
    Some(each(b, &[x], of, |b, x| convert(b, x[0], of, [false; 2])))
}

/// The whole spectrum of a real signal, from its first half.
fn mirrored(b: Builder, half: Value, length: i64) -> Value {
    let last = rank(half) - 1;
    tabulate(b, &with(&sizes(b, half), last, length.into()), ty(WIDE), |b, at| {
        let z = read(b, half, &with(at, last, b.least(at[last], b.minus(length.into(), at[last]))));
        b.select(
            b.compare_with("ule", at[last].value(b), length / 2),
            z,
            b.apply("complex.conj", &[z]),
        )
    })
}

/// Gives the first `count` of the `length` frequencies.
fn along_axis(
    b: Builder,
    x: Value,
    axis: usize,
    (length, count): (i64, Count),
    is_inverse: bool,
) -> Value {
    let number = |b: Builder, it: f64| b.constant(float_attr(it, ty("f64")));
    let (turn, scale) = if is_inverse { (1.0, 1.0 / length as f64) } else { (-1.0, 1.0) };
    let roots = tabulate(b, &[length.into()], ty(WIDE), |b, at| {
        let place = b.convert("arith.sitofp", b.index_cast(at[0].value(b), ty("i64")), ty("f64"));
        let angle = b
            .apply("arith.mulf", &[place, number(b, turn * std::f64::consts::TAU / length as f64)]);
        let part = |name| b.apply("arith.mulf", &[b.apply(name, &[angle]), number(b, scale)]);
        b.op("complex.create", &["math.cos", "math.sin"].map(part), &[ty(WIDE)]).value()
    });
    let (to, summed) = (with(&sizes(b, x), axis, count), rank(x));
    let input = along(x, with(&(0..summed).collect_vec(), axis, summed), summed + 1);
    let sums =
        fold(b, vec![input], &[zero(b, ty(WIDE))], [&to, &[length.into()]], &|b, total, x| {
            let turns = b.times(dynamic(b.loop_index(axis)), dynamic(b.loop_index(summed)));
            let root = read(b, roots, &[b.remainder(turns, length.into())]);
            vec![b.apply("complex.add", &[total[0], b.apply("complex.mul", &[x[0], root])])]
        });
    sums[0]
}
