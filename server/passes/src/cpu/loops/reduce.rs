//! Reductions whose terms may be taken in any order. That order follows from the sizes alone, so
//! the bits of a sum are the same on every run.

use super::{
    body::Body,
    lanes::{Lanes, Widths, shuffle},
    map,
    nest::{Nest, Step, Track},
};
use crate::{
    counts::{self, Count, Counting, sum_in_blocks},
    cpu::tile::INDEPENDENT,
    folds::{Fold, combine_all},
    space,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Loop, Type, TypeExt, TypeLike, Value, attr, ty};

/// Up to this many terms stay in a register from first to last.
const SHORT: i64 = 64;
/// How many rows are read side by side. A CPU fetches about twice as many streams ahead.
const STREAMS: i64 = 16;

pub struct Reduction<'a> {
    pub body: &'a Body,
    pub folds: &'a [Fold],
    pub widths: Widths,
}

impl Reduction<'_> {
    pub fn emit(&self, b: Builder, nest: &Nest) {
        let (loops, lanes) = (nest.loops_of(Loop::Reduction), self.widths.narrow);
        let terms = nest.guess(&loops).max(1);
        // The lanes of a vector are combined at the end, which takes a few turns' time.
        let waste =
            |at: usize| map::waste(nest, at, lanes) * (1.0 + (4 * lanes) as f64 / terms as f64);
        let along = loops.iter().rev().copied().min_by(|&x, &y| waste(x).total_cmp(&waste(y)));
        let across = map::lane_loop(nest, lanes);
        let is_short = terms <= SHORT && loops.iter().all(|&at| nest.sizes[at].known().is_some());
        match (along, across) {
            (Some(along), None) => self.along_terms(b, nest, along),
            (Some(along), Some(across)) if waste(along) < map::waste(nest, across, lanes) => {
                self.along_terms(b, nest, along);
            }
            (_, Some(across)) if !is_short => self.by_rows(b, nest, across),
            _ => map::emit(b, nest, self.widths, false, &|b, lanes, ins, outs| {
                self.body.step(b, lanes, ins, outs)
            }),
        }
    }

    fn identities(&self, b: Builder, lanes: &Lanes, outputs: &[Track]) -> Vec<Value> {
        izip!(self.folds, outputs)
            .map(|(it, track)| it.identity(b, lanes.of(track.element())))
            .collect()
    }

    fn step(&self, b: Builder, nest: &Nest, lanes: &Lanes, so_far: &[Value]) -> Vec<Value> {
        self.body.step(b, lanes, &lanes.read_all(b, &nest.inputs), so_far)
    }

    /// As [`Nest::fold`] over one loop, from `zeros`.
    fn total(
        &self,
        b: Builder,
        nest: &Nest,
        (at, range): (usize, counts::Range),
        zeros: &[Value],
        step: &Step<'_>,
    ) -> Vec<Value> {
        let turn = &mut |b, index, so_far: &[Value]| step(b, &nest.turn(b, at, index), so_far);
        match self.folds.iter().any(Fold::is_float_sum) {
            true => sum_in_blocks(
                b,
                range,
                zeros,
                &|b, xs, ys| combine_all(self.folds, b, xs, ys),
                turn,
            ),
            false => counts::carry(b, range, zeros, turn),
        }
    }

    /// Each lane takes its share of one output's terms.
    fn along_terms(&self, b: Builder, nest: &Nest, along: usize) {
        let outer =
            nest.loops_of(Loop::Reduction).into_iter().filter(|&at| at != along).collect_vec();
        nest.each(b, &nest.loops_of(Loop::Parallel), |b, nest| {
            let totals = self.halve(b, self.rows(b, nest, &outer, along), 1);
            let one = Lanes::all(along, 1);
            for (fold, track, total) in izip!(self.folds, &nest.outputs, totals) {
                one.write(b, track, fold.combine(b, one.read(b, track), b.lane(total, b.index(0))));
            }
        });
    }

    /// Gives a register for each output.
    fn rows(&self, b: Builder, nest: &Nest, outer: &[usize], along: usize) -> Vec<Value> {
        let (size, narrow) = (nest.sizes[along], self.widths.narrow);
        let zeros = self.identities(b, &Lanes::all(along, narrow), &nest.outputs);
        if let Some((&at, inner)) = outer.split_first() {
            let range = [0.into(), nest.sizes[at], 1.into()];
            return self.total(b, nest, (at, range), &zeros, &|b, nest, so_far| {
                combine_all(self.folds, b, so_far, &self.rows(b, nest, inner, along))
            });
        }
        let fitting = size.known().map_or(i64::MAX, |size| 1 << size.max(narrow).ilog2());
        let wide = Lanes::all(along, self.widths.wide.min(fitting));
        let whole = b.round_down(size, wide.count);
        let (range, start) =
            ([0.into(), whole, wide.count.into()], self.identities(b, &wide, &nest.outputs));
        let most = self.total(b, nest, (along, range), &start, &|b, nest, so_far| {
            self.step(b, nest, &wide, so_far)
        });
        let most = self.halve(b, most, narrow);
        counts::carry(b, [whole, size, narrow.into()], &most, &mut |b, start, so_far| {
            let lanes = Lanes::some(b, along, narrow, b.minus(size, start));
            let next = self.step(b, &nest.turn(b, along, start), &lanes, so_far);
            let keep = |(new, &old)| lanes.mask.map_or(new, |mask| b.select(mask, new, old));
            izip!(next, so_far).map(keep).collect()
        })
    }

    fn halve(&self, b: Builder, mut vectors: Vec<Value>, to: i64) -> Vec<Value> {
        let lanes =
            |vector: Value| vector.r#type().shape().and_then(|it| it[0]).unwrap_or(1) as i64;
        while lanes(vectors[0]) > to {
            let half = lanes(vectors[0]) / 2;
            let [low, high] = [0, half].map(|from| {
                vectors.iter().map(|&it| shuffle(b, [it, it], from..from + half)).collect_vec()
            });
            vectors = combine_all(self.folds, b, &low, &high);
        }
        vectors
    }

    /// Each lane has an output to itself. A few rows of terms at a time are read from end to end, and
    /// join a row of totals.
    fn by_rows(&self, b: Builder, nest: &Nest, along: usize) {
        let loops = nest.loops_of(Loop::Reduction);
        let outer =
            nest.loops_of(Loop::Parallel).into_iter().filter(|&at| at != along).collect_vec();
        let (strides, length) = nest.dense(b, &[(along, nest.sizes[along])], 1.into());
        let scratch = |(fold, track): (&Fold, &Track)| {
            Track::scratch(b, total_type(fold, track.element()), length, strides.clone())
        };
        let totals = izip!(self.folds, &nest.outputs).map(scratch).collect_vec();
        let blocks = nest.blocks(b, &loops, STREAMS, 1);
        nest.each(b, &outer, |b, nest| {
            let row = Nest { outputs: totals.clone(), ..nest.clone() };
            self.clear(b, &row);
            row.cut(b, &blocks, &|b, block, _| {
                map::each_vector(b, block, along, self.widths, &|b, at, lanes| {
                    let zeros = self.identities(b, lanes, &nest.outputs);
                    let sums = at
                        .fold(b, &loops, &zeros, &|b, at, so_far| self.step(b, at, lanes, so_far));
                    self.join(b, &lanes.read_vectors(b, &at.outputs), &sums)
                });
            });
            self.merge(b, &Nest { inputs: totals.clone(), ..nest.clone() }.select(&[along]));
        });
        totals.iter().for_each(|it| it.free(b));
    }

    /// Has the threads share one of the reduction's loops. Each part has outputs of its own, which
    /// `emit` fills.
    pub fn in_parts(&self, b: Builder, nest: &Nest, most: i64, emit: &dyn Fn(Builder, &Nest)) {
        let loops = nest.loops_of(Loop::Reduction);
        let long = loops.iter().find(|&&at| nest.sizes[at].guess >= most);
        let Some(&at) = long.or(loops.iter().max_by_key(|&&at| nest.sizes[at].guess)) else {
            return emit(b, nest);
        };
        let size = nest.sizes[at];
        let length = b.most(b.quotient_up(size, most.into()), 1.into());
        let count = b.quotient_up(size, length);

        let parallel = nest.loops_of(Loop::Parallel);
        let whole = parallel.iter().map(|&at| (at, nest.sizes[at])).collect_vec();
        let (strides, room) = nest.dense(b, &whole, 1.into());
        // Two threads must not write one line of a cache.
        let apart = b.round_up(room, 64);
        let scratch =
            |it: &Track| Track::scratch(b, it.element(), b.times(apart, count), strides.clone());
        let parts = nest.outputs.iter().map(scratch).collect_vec();
        let threads = space::parallel(b, &[count.value(b)], |b, turn| {
            let turn = Count::of(turn[0], 0);
            let start = b.times(turn, length);
            let is_even = size.known().zip(length.known()).is_some_and(|(x, y)| x % y == 0);
            let length = if is_even { length } else { b.least(length, b.minus(size, start)) };
            let outputs = parts.iter().map(|it| it.shifted(b, b.times(turn, apart))).collect();
            let part = Nest { outputs, ..nest.part(b, at, start, length) };
            self.clear(b, &part);
            emit(b, &part);
        });
        threads.set_attribute(INDEPENDENT, attr("unit"));
        let all = Nest { inputs: parts.clone(), ..nest.clone() }.select(&parallel);
        let mut all = all.inside(Loop::Reduction, count);
        all.inputs.iter_mut().for_each(|it| it.strides[0] = apart);
        self.merge(b, &all);
        parts.iter().for_each(|it| it.free(b));
    }

    fn clear(&self, b: Builder, nest: &Nest) {
        let nest = Nest { inputs: Vec::new(), ..nest.select(&nest.loops_of(Loop::Parallel)) };
        let nest = nest.tidied(b, &nest.outputs[0]);
        map::emit(b, &nest, self.widths, false, &|b, lanes, _, _| {
            self.identities(b, lanes, &nest.outputs)
        });
    }

    /// Combines the inputs, which are totals so far, into the outputs.
    fn merge(&self, b: Builder, nest: &Nest) {
        map::emit(b, nest, self.widths, false, &|b, lanes, totals, outputs| {
            let totals = totals.iter().map(|&it| lanes.splat(b, it)).collect_vec();
            let sums = izip!(self.join(b, &totals, outputs), outputs);
            sums.map(|(sum, output)| convert(b, "arith.truncf", sum, output.r#type())).collect()
        });
    }

    /// In the types of `totals`.
    fn join(&self, b: Builder, totals: &[Value], more: &[Value]) -> Vec<Value> {
        let more =
            izip!(more, totals).map(|(&it, total)| convert(b, "arith.extf", it, total.r#type()));
        combine_all(self.folds, b, totals, &more.collect_vec())
    }
}

/// A row of totals takes many additions, each of which would round.
fn total_type(fold: &Fold, element: Type) -> Type {
    if fold.is_float_sum() && element.is_f32() { ty("f64") } else { element }
}

fn convert(b: Builder, name: &str, value: Value, to: Type) -> Value {
    if value.r#type() == to { value } else { b.convert(name, value, to) }
}
