//! Vectors along a parallel loop: each lane has an element of the outputs to itself.

use super::{
    lanes::{Lanes, NEAR, Widths, shuffle},
    nest::{Nest, Track},
};
use crate::counts::{self, Count, Counting};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Loop, TypeExt, Value};

/// From a vector or a scalar of each input and a vector of each output, the new outputs.
pub type Compute<'a> = dyn Fn(Builder, &Lanes, &[Value], &[Value]) -> Vec<Value> + 'a;

/// How much of a vector's work a loop would waste, were the lanes along it.
pub fn waste(nest: &Nest, along: usize, lanes: i64) -> f64 {
    let cost = |track: &Track| match track.strides[along].known() {
        _ if !track.is_buffer() => 0.0,
        Some(0 | 1) => 0.0,
        Some(2..=NEAR) => 1.0,
        _ => 6.0,
    };
    // An output is touched once for all the turns of a reduction.
    let terms = nest.guess(&nest.loops_of(Loop::Reduction)).max(1) as f64;
    let moving = 1.0
        + nest.inputs.iter().map(cost).sum::<f64>()
        + nest.outputs.iter().map(|it| 2.0 * cost(it) / terms).sum::<f64>();
    let size = nest.sizes[along].guess.max(1);
    moving * ((size + lanes - 1) / lanes * lanes) as f64 / size as f64
}

/// The best of the parallel loops.
pub fn lane_loop(nest: &Nest, lanes: i64) -> Option<usize> {
    let loops = nest.loops_of(Loop::Parallel).into_iter().rev();
    loops.min_by(|&x, &y| waste(nest, x, lanes).total_cmp(&waste(nest, y, lanes)))
}

/// `outputs` gets the nest at each vector's first lane, and gives what to write there.
pub fn each_vector(
    b: Builder,
    nest: &Nest,
    along: usize,
    widths: Widths,
    outputs: &dyn Fn(Builder, &Nest, &Lanes) -> Vec<Value>,
) {
    if nest.loops_of(Loop::Parallel).iter().any(|&at| nest.sizes[at].is(0)) {
        return;
    }
    let outer = nest.loops_of(Loop::Parallel).into_iter().filter(|&at| at != along).collect_vec();
    nest.each(b, &outer, |b, nest| {
        widths.each(b, along, nest.sizes[along], |b, start, lanes| {
            let nest = nest.turn(b, along, start);
            for (track, vector) in izip!(&nest.outputs, outputs(b, &nest, lanes)) {
                lanes.write(b, track, vector);
            }
        });
    });
}

/// Any reduction loops go inside, in their order.
pub fn in_order(b: Builder, nest: &Nest, along: usize, widths: Widths, compute: &Compute<'_>) {
    each_vector(b, nest, along, widths, &|b, nest, lanes| {
        let start = lanes.read_vectors(b, &nest.outputs);
        nest.fold(b, &nest.loops_of(Loop::Reduction), &start, &|b, nest, so_far| {
            compute(b, lanes, &lanes.read_all(b, &nest.inputs), so_far)
        })
    });
}

/// `is_light` allows many copies of `compute`.
pub fn emit(b: Builder, nest: &Nest, widths: Widths, is_light: bool, compute: &Compute<'_>) {
    let nest = &nest.with_a_parallel_loop();
    let along = lane_loop(nest, widths.narrow).unwrap_or_default();
    match Crossing::of(nest).filter(|_| is_light) {
        Some(crossing) => crossing.emit(b, nest, widths, compute),
        None => in_order(b, nest, along, widths, compute),
    }
}

/// The outputs run along one loop, and an input along another. A square of that input is loaded by
/// rows and turned in the registers.
struct Crossing {
    along: usize,
    other: usize,
    side: i64,
}

impl Crossing {
    fn of(nest: &Nest) -> Option<Self> {
        let runs = |track: &Track| track.strides.iter().position(|it| it.is(1));
        let along = nest.outputs.iter().map(runs).all_equal_value().ok()??;
        let is_far = |track: &&Track| {
            track.is_buffer()
                && track.strides[along].known().is_none_or(|it| !(0..=NEAR).contains(&it))
        };
        let input = nest.inputs.iter().find(is_far)?;
        let other = runs(input)?;
        let line = 512 / i64::from(input.element().bits().unwrap_or(64));
        let most = [along, other].map(|at| nest.sizes[at].known().unwrap_or(16));
        let side = 1 << most.into_iter().fold(line.min(16), i64::min).max(1).ilog2();
        (side >= 4 && !nest.loops.contains(&Loop::Reduction)).then_some(Self { along, other, side })
    }

    fn emit(&self, b: Builder, nest: &Nest, widths: Widths, compute: &Compute<'_>) {
        let &Self { along, other, side } = self;
        let outer = (0..nest.loops.len()).filter(|&at| at != along && at != other).collect_vec();
        let [first, second] = [along.min(other), along.max(other)];
        let whole = [first, second].map(|at| b.round_down(nest.sizes[at], side));
        nest.each(b, &outer, |b, nest| {
            counts::each(b, [0.into(), whole[0], side.into()], |b, start| {
                let nest = nest.turn(b, first, start);
                counts::each(b, [0.into(), whole[1], side.into()], |b, start| {
                    self.square(b, &nest.turn(b, second, start), compute);
                });
            });
        });
        let rest = |nest: &Nest, at: usize, whole: Count| {
            nest.part(b, at, whole, b.minus(nest.sizes[at], whole))
        };
        let beside = rest(&nest.part(b, first, 0.into(), whole[0]), second, whole[1]);
        let narrow = Widths { wide: widths.narrow, ..widths };
        for edge in [beside, rest(nest, first, whole[0])] {
            in_order(b, &edge, along, narrow, compute);
        }
    }

    fn square(&self, b: Builder, nest: &Nest, compute: &Compute<'_>) {
        let [lanes, across] = [self.along, self.other].map(|at| Lanes::all(at, self.side));
        let turn = |track: &Track| {
            let row = |at: i64| {
                across.read(b, &track.shifted(b, b.times(track.strides[self.along], at.into())))
            };
            let crosses = track.is_buffer()
                && track.strides[self.other].is(1)
                && !track.strides[self.along].is(0);
            crosses.then(|| transpose(b, (0..self.side).map(row).collect()))
        };
        let turned = nest.inputs.iter().map(turn).collect_vec();
        for row in 0..self.side {
            let nest = nest.turn(b, self.other, row.into());
            let input = |(track, rows): (&Track, &Option<Vec<Value>>)| {
                rows.as_ref().map_or_else(|| lanes.read(b, track), |rows| rows[row as usize])
            };
            let inputs = izip!(&nest.inputs, &turned).map(input).collect_vec();
            let outputs = compute(b, &lanes, &inputs, &lanes.read_vectors(b, &nest.outputs));
            izip!(&nest.outputs, outputs).for_each(|(track, it)| lanes.write(b, track, it));
        }
    }
}

/// Each round interleaves the upper half of the rows with the lower.
fn transpose(b: Builder, mut rows: Vec<Value>) -> Vec<Value> {
    let (side, half) = (rows.len() as i64, rows.len() / 2);
    for _ in 0..side.ilog2() {
        let pairs = izip!(&rows[..half], &rows[half..]).flat_map(|(&x, &y)| {
            [0, side / 2]
                .map(|from| shuffle(b, [x, y], (0..side).map(|at| from + at / 2 + at % 2 * side)))
        });
        rows = pairs.collect();
    }
    rows
}
