//! Contractions: matmuls, convolutions and their kin.
//!
//! A block of the right factor is packed into panels that stay in the second cache. A strip of a few
//! rows of the left factor then stays in the first while it meets each panel, and their products are
//! summed in a tile of registers. A convolution's windows are only more loops.

use super::{
    body::Body,
    lanes::{Lanes, Widths},
    map,
    nest::{Nest, Track},
};
use crate::{
    counts::{self, Count, Counting},
    folds::{Fold, add_product},
};
use itertools::{Itertools, iproduct, izip};
use lowerdeck_mlir::{Builder, Loop, Op, Type, TypeExt, Value, ty};

/// How many strips of the left factor are packed at a time, where it has to be.
const STRIPS: i64 = 8;

pub struct Multiplication<'a> {
    pub body: &'a Body,
    pub fold: Fold,
    /// The left and the right.
    pub factors: [Value; 2],
    /// The register tile: its rows, and its columns in all and in one register.
    pub rows: i64,
    pub columns: Widths,
    /// The packed block.
    pub depth: i64,
    pub width: i64,
    /// Its factors are bytes, whose sums over a block are exact in f32, which multiplies faster.
    pub by_floats: bool,
}

/// The loops of a nest by what they are to it.
pub struct Sides {
    outer: Vec<usize>,
    rows: Vec<usize>,
    /// Together they walk the output by ones.
    columns: Vec<usize>,
    depth: Vec<usize>,
}

/// The right factor's packed block.
struct Panels {
    track: Track,
    /// From one panel to the next.
    apart: Count,
}

/// The most terms whose sum f32 holds exactly, if the factors are widened bytes.
pub fn exact_in_floats(factors: [Value; 2]) -> Option<i64> {
    let most = |factor: Value| {
        let is_byte =
            |op: &Op| op.operands().first().is_some_and(|it| it.r#type().bits() == Some(8));
        match factor.producer().filter(is_byte).filter(|_| factor.r#type() == ty("i32"))?.name() {
            "arith.extsi" => Some(128),
            "arith.extui" => Some(255),
            _ => None,
        }
    };
    Some((1 << f32::MANTISSA_DIGITS) / (most(factors[0])? * most(factors[1])?))
}

impl Multiplication<'_> {
    /// Of the packed factors and of the register tile.
    fn element(&self) -> Type {
        if self.by_floats { ty("f32") } else { self.fold.term.r#type() }
    }

    /// `None` if the output's columns are not known to lie side by side.
    pub fn sides(&self, nest: &Nest) -> Option<Sides> {
        let [left, right] = self.factors.map(|it| self.body.inputs_of(it));
        let moves = |inputs: &[usize], at: usize| {
            inputs.iter().any(|&it| !nest.inputs[it].strides[at].is(0))
        };
        let (mut outer, mut columns, mut run) =
            (nest.loops_of(Loop::Parallel), Vec::new(), Some(1));
        while let Some(at) = outer.pop_if(|&mut at| {
            run.is_some() && nest.outputs[0].strides[at].known() == run && !moves(&left, at)
        }) {
            run = run.zip(nest.sizes[at].known()).map(|(run, size)| run * size);
            columns.insert(0, at);
        }
        let (rows, outer) = outer.into_iter().partition(|&at| !moves(&right, at));
        (!columns.is_empty()).then(|| Sides {
            outer,
            rows,
            columns,
            depth: nest.loops_of(Loop::Reduction),
        })
    }

    /// With a `start`, the output is not read: that is what it holds everywhere.
    pub fn emit(&self, b: Builder, nest: &Nest, sides: &Sides, start: Option<Value>) {
        let columns = nest.blocks(b, &sides.columns, self.width, self.columns.wide);
        let depth = nest.blocks(b, &sides.depth, self.depth, 1);
        let panels = self.panels(b, nest, &columns, &depth);
        let in_place = self.left_in_place(nest, sides);
        let rows = match in_place {
            Some(_) => Vec::new(),
            None => nest.blocks(b, &sides.rows, STRIPS * self.rows, self.rows),
        };
        let strips = in_place.is_none().then(|| {
            let (strides, length) = nest.dense(b, &[&rows[..], &depth].concat(), 1.into());
            Track::scratch(b, self.element(), length, strides)
        });
        nest.each(b, &sides.outer, |b, nest| {
            nest.cut(b, &columns, &|b, nest, _| {
                nest.cut(b, &depth, &|b, nest, later| {
                    self.pack_right(b, nest, sides, &panels);
                    nest.cut(b, &rows, &|b, nest, _| {
                        if let Some(strips) = &strips {
                            self.pack(
                                b,
                                nest,
                                0,
                                strips,
                                &[&sides.rows[..], &sides.depth].concat(),
                            );
                        }
                        let left = strips.as_ref().or(in_place.map(|at| &nest.inputs[at]));
                        let inputs = left.into_iter().chain([&panels.track]).cloned().collect();
                        let nest = Nest { inputs, ..nest.clone() };
                        self.block(b, &nest, sides, panels.apart, start.map(|it| (it, later)));
                    });
                });
            });
        });
        strips.iter().chain([&panels.track]).for_each(|it| it.free(b));
    }

    /// The input that is the left factor, if the register tile can read it where it is.
    fn left_in_place(&self, nest: &Nest, sides: &Sides) -> Option<usize> {
        let at = self.body.inputs.iter().position(|&it| it == self.factors[0])?;
        let runs = sides.depth.iter().any(|&it| nest.inputs[at].strides[it].is(1));
        (runs && nest.inputs[at].is_buffer()).then_some(at)
    }

    fn panels(
        &self,
        b: Builder,
        nest: &Nest,
        columns: &[(usize, Count)],
        depth: &[(usize, Count)],
    ) -> Panels {
        let (Widths { wide, narrow }, element) = (self.columns, self.element());
        let (across, count) = nest.dense(b, columns, 1.into());
        let count = b.round_up(count, wide);
        // Panels would cut through the rows of an image, so those stay whole. A register more keeps
        // them from all falling in the same sets of the cache.
        let row = if columns.len() == 1 { wide.into() } else { b.plus(count, narrow.into()) };
        let (down, length) = nest.dense(b, depth, row);
        let strides = izip!(across, down).map(|(x, y)| b.plus(x, y)).collect();
        let (apart, length) = match columns.len() {
            1 => (length, b.times(length, b.quotient(count, wide.into()))),
            _ => (wide.into(), length),
        };
        Panels { track: Track::scratch(b, element, length, strides), apart }
    }

    fn pack_right(&self, b: Builder, nest: &Nest, sides: &Sides, Panels { track, apart }: &Panels) {
        let loops = [&sides.depth[..], &sides.columns].concat();
        let &[column] = &sides.columns[..] else { return self.pack(b, nest, 1, track, &loops) };
        let (size, wide) = (nest.sizes[column], Count::from(self.columns.wide));
        let (count, whole) = (b.quotient(size, wide), b.round_down(size, self.columns.wide));

        let full = Nest { outputs: vec![track.clone()], ..nest.part(b, column, 0.into(), wide) };
        let mut full = full.inside(Loop::Parallel, count);
        full.inputs.iter_mut().for_each(|it| it.strides[0] = b.times(it.strides[column + 1], wide));
        full.outputs[0].strides[0] = *apart;
        let with_panels = [0].into_iter().chain(loops.iter().map(|at| at + 1)).collect_vec();
        self.pack(b, &full, 1, &full.outputs[0], &with_panels);

        let rest = nest.part(b, column, whole, b.minus(size, whole));
        self.pack(b, &rest, 1, &track.shifted(b, b.times(count, *apart)), &loops);
    }

    /// Computes a factor for each turn of some loops.
    fn pack(&self, b: Builder, nest: &Nest, side: usize, into: &Track, loops: &[usize]) {
        let used = self.body.inputs_of(self.factors[side]);
        let inputs = used.iter().map(|&at| nest.inputs[at].clone()).collect();
        let mut nest = Nest { inputs, outputs: vec![into.clone()], ..nest.clone() }.select(loops);
        if nest.sizes.iter().any(|size| size.is(0)) {
            return;
        }
        nest.loops.fill(Loop::Parallel);
        let nest = nest
            .tidied(b, nest.inputs.iter().find(|it| it.is_buffer()).unwrap_or(&nest.outputs[0]));
        let widths =
            Widths { wide: (self.columns.wide as u64).next_power_of_two() as i64, ..self.columns };
        map::emit(b, &nest, widths, self.body.is_light(), &|b, lanes, inputs, _| {
            let given = izip!(&used, inputs).map(|(&at, &it)| (self.body.inputs[at], it));
            let factor = self.body.values(b, lanes, given, &[self.factors[side]])[0];
            vec![if self.by_floats {
                b.convert("arith.sitofp", factor, lanes.of(self.element()))
            } else {
                factor
            }]
        });
    }

    /// `nest` has the left factor and the panels as its inputs.
    fn block(
        &self,
        b: Builder,
        nest: &Nest,
        sides: &Sides,
        apart: Count,
        start: Option<(Value, Count)>,
    ) {
        let (height, width) = (nest.turns(b, &sides.rows), nest.turns(b, &sides.columns));
        let rows = height.known().map_or(self.rows, |it| it.min(self.rows));
        let column = sides.columns[sides.columns.len() - 1];
        counts::each(b, [0.into(), height, rows.into()], |b, first| {
            // A strip that goes past the end repeats the last row, and writes it twice.
            let row = |row: i64| {
                let mut number = b.plus(first, row.into());
                if row > 0 && height.known().is_none_or(|it| it % rows != 0) {
                    number = b.least(number, b.minus(height, 1.into()));
                }
                sides.rows.iter().enumerate().rev().fold(nest.clone(), |at, (place, &of)| {
                    let size = nest.sizes[of];
                    let index = if place == 0 { number } else { b.remainder(number, size) };
                    number = if place == 0 { number } else { b.quotient(number, size) };
                    at.turn(b, of, index)
                })
            };
            let strip = (0..rows).map(row).collect_vec();
            self.columns.each(b, column, width, |b, first, lanes| {
                let wide = self.columns.wide.into();
                let panel =
                    b.plus(b.times(b.quotient(first, wide), apart), b.remainder(first, wide));
                let lefts = strip.iter().map(|it| it.inputs[0].clone());
                let inputs = [nest.inputs[1].shifted(b, panel)].into_iter().chain(lefts).collect();
                let outputs = strip.iter().map(|it| it.outputs[0].shifted(b, first)).collect();
                let tile = Nest { inputs, outputs, ..nest.clone() };
                self.tile(b, &tile.select(&[&[column], &sides.depth[..]].concat()), lanes, start);
            });
        });
    }

    /// `nest` has the columns and then the depth as its loops, the panel and then each row as its
    /// inputs, and an output for each row.
    fn tile(&self, b: Builder, nest: &Nest, lanes: &Lanes, start: Option<(Value, Count)>) {
        let narrow = self.columns.narrow;
        let firsts = (0..lanes.active.known().unwrap_or(lanes.count)).step_by(narrow as usize);
        let register =
            |first: i64| (first, Lanes::some(b, 0, narrow, b.minus(lanes.active, first.into())));
        let registers = firsts.map(register).collect_vec();
        let places = iproduct!(&nest.outputs, &registers);
        let places = places.map(|(row, (first, lanes))| (row.shifted(b, (*first).into()), lanes));
        let places = places.collect_vec();
        let one = &registers[0].1;

        let mut inner = nest.clone();
        inner.sizes[0] = 2.into();
        let inner = inner.tidied(b, &nest.outputs[0]);
        let mut depth = inner.loops_of(Loop::Reduction);
        // A window's few taps would leave the innermost loop no time to get going.
        depth.sort_by_key(|&at| inner.sizes[at].guess > 4);
        let zeros = vec![self.fold.identity(b, one.of(self.element())); places.len()];
        let sums = inner.fold(b, &depth, &zeros, &|b, at, sums| {
            let rights = registers
                .iter()
                .map(|(first, lanes)| lanes.read(b, &at.inputs[0].shifted(b, (*first).into())));
            let rights = rights.collect_vec();
            let rows =
                izip!(&at.inputs[1..], sums.chunks(rights.len())).flat_map(|(left, sums)| {
                    let left = one.splat(b, one.read(b, left));
                    izip!(&rights, sums)
                        .map(move |(&right, &sum)| add_product(b, [left, right], sum))
                });
            rows.collect()
        });

        let finish = |b: Builder, start: Option<Value>| {
            let (start, of) = (start.map(|it| one.splat(b, it)), one.of(self.fold.term.r#type()));
            let add = |((track, lanes), &sum): (&(Track, &Lanes), &Value)| {
                let sum = if self.by_floats { b.convert("arith.fptosi", sum, of) } else { sum };
                self.fold.combine(b, start.unwrap_or_else(|| lanes.read(b, track)), sum)
            };
            let totals = izip!(&places, &sums).map(add).collect_vec();
            izip!(&places, totals).for_each(|((track, lanes), total)| lanes.write(b, track, total));
            Vec::new()
        };
        match start {
            None => finish(b, None),
            Some((start, later)) if later.is(0) => finish(b, Some(start)),
            Some((start, later)) => {
                let is_first = b.compare_with("eq", later.value(b), 0);
                b.branch(is_first, |b, is_first| finish(b, is_first.then_some(start)))
            }
        };
    }
}
