//! Fourier transforms in `complex<f64>`, by Stockham's algorithm: a stage for each factor of the
//! length. A stage takes as many steps for each element as its factor, so a large prime is slow.

use crate::{conversions::convert, hlo::Hlo};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Value, float_attr, ty};
use lowerdeck_tensors::{
    Count, Counting, along, dynamic, each, empty, fold, has_no_elements, rank, read, sizes,
    tabulate, with, zero,
};
use std::f64::consts::TAU;

const WIDE: &str = "complex<f64>";
/// Small factors share a stage, up to this product.
const RADIX: i64 = 8;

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
    mut x: Value,
    axis: usize,
    (length, count): (i64, Count),
    is_inverse: bool,
) -> Value {
    let mut done = 1;
    loop {
        let left = length / done;
        let mut radices = (2..=RADIX).rev().chain((RADIX..).take_while(|it| it * it <= left));
        let radix = radices.find(|it| left % it == 0).unwrap_or(left);
        let stage = Stage { axis, done, radix, left: left / radix, is_inverse };
        if stage.left == 1 {
            return stage.apply(b, x, count);
        }
        (x, done) = (stage.apply(b, x, length.into()), done * radix);
    }
}

/// The axis holds `radix * left` transforms of the length `done`, one after another. The stage
/// joins each `radix` of them into one.
struct Stage {
    axis: usize,
    done: i64,
    radix: i64,
    left: i64,
    is_inverse: bool,
}

impl Stage {
    fn roots(&self, b: Builder, length: i64) -> Value {
        let number = |b: Builder, it: f64| b.constant(float_attr(it, ty("f64")));
        let (turn, scale) =
            if self.is_inverse { (TAU, 1.0 / self.radix as f64) } else { (-TAU, 1.0) };
        tabulate(b, &[length.into()], ty(WIDE), |b, at| {
            let place =
                b.convert("arith.sitofp", b.index_cast(at[0].value(b), ty("i64")), ty("f64"));
            let angle = b.apply("arith.mulf", &[place, number(b, turn / length as f64)]);
            let part = |name| b.apply("arith.mulf", &[b.apply(name, &[angle]), number(b, scale)]);
            b.op("complex.create", &["math.cos", "math.sin"].map(part), &[ty(WIDE)]).value()
        })
    }

    fn apply(&self, b: Builder, x: Value, count: Count) -> Value {
        let &Self { axis, done, radix, left, .. } = self;
        let (length, roots) = (Count::from(done * radix), self.roots(b, done * radix));
        let (to, summed) = (with(&sizes(b, x), axis, count), rank(x));
        // It gives the loop that sums its length.
        let parts = tabulate(b, &[radix.into()], ty("index"), |b, at| at[0].value(b));
        let parts = vec![along(parts, [summed], summed + 1)];
        fold(b, parts, &[zero(b, ty(WIDE))], [&to, &[radix.into()]], &|b, total, part| {
            let (at, part) =
                ((0..summed).map(|it| dynamic(b.loop_index(it))).collect_vec(), dynamic(part[0]));
            let (joined, frequency) = (b.quotient(at[axis], length), b.remainder(at[axis], length));
            let start = b.times(b.plus(joined, b.times(part, left.into())), done.into());
            let term =
                read(b, x, &with(&at, axis, b.plus(start, b.remainder(frequency, done.into()))));
            let root = read(b, roots, &[b.remainder(b.times(frequency, part), length)]);
            vec![b.apply("complex.add", &[total[0], b.apply("complex.mul", &[term, root])])]
        })[0]
    }
}
