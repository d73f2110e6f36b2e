//! The code that works out, from the operands' shapes, how to walk them.

use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, TypeExt, Value, keep_rolled, ty};

/// Some tensors, lined up at their last axis.
pub struct Sizes {
    tensors: Vec<Value>,
    ranks: Vec<Value>,
    /// The greatest of the ranks.
    pub rank: Value,
}

impl Sizes {
    pub fn new(b: Builder, tensors: &[Value]) -> Self {
        let rank_of = |&tensor| b.convert("tensor.rank", tensor, ty("index"));
        let ranks = tensors.iter().map(rank_of).collect_vec();
        let greatest = ranks.iter().copied().reduce(|x, y| b.apply("arith.maxui", &[x, y]));
        Self { tensors: tensors.to_vec(), rank: greatest.unwrap_or_else(|| b.index(0)), ranks }
    }

    /// The broadcast size and each tensor's own, on the axis `back` places before the last.
    pub fn along(&self, b: Builder, back: Value) -> (Value, Vec<Value>) {
        let own = self.tensors.iter().zip(&self.ranks).map(|(&tensor, &rank)| {
            let size = |b: Builder, has_axis| match has_axis {
                true => vec![b.dim(tensor, axis(b, rank, back))],
                false => vec![b.index(1)],
            };
            b.branch(b.compare("ult", back, rank), size)[0]
        });
        let own = own.collect_vec();
        let stretch = |size, other| b.select(b.compare_with("eq", other, 1), size, other);
        (own.iter().copied().reduce(stretch).unwrap_or_else(|| b.index(1)), own)
    }

    /// Runs `step` on each axis from the last to the first. With known ranks there is no loop, so
    /// that known sizes fold.
    fn fold(
        &self,
        b: Builder,
        initial: Vec<Value>,
        step: impl Fn(Builder, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let ranks = self.tensors.iter().map(|tensor| Some(tensor.r#type().shape()?.len() as u64));
        if let Some(ranks) = ranks.collect::<Option<Vec<_>>>() {
            let axes = 0..ranks.into_iter().max().unwrap_or(0);
            return axes.fold(initial, |state, back| step(b, b.index(back), &state));
        }
        let axes = b.repeat([b.index(0), self.rank, b.index(1)], &initial, step);
        keep_rolled(axes);
        axes.results()
    }
}

fn axis(b: Builder, rank: Value, back: Value) -> Value {
    b.subi(b.subi(rank, b.index(1)), back)
}

pub struct Plan {
    /// The result's sizes, in a memref.
    pub shape: Value,
    /// How many elements each operand has.
    pub counts: Vec<Value>,
    /// Absent when there is one operand, and so nothing to broadcast.
    pub rows: Option<Rows>,
}

/// The result, seen as a matrix.
pub struct Rows {
    pub compatible: Value,
    /// Every operand has as many elements as the result, so flat loops will do.
    pub all_alike: Value,
    walk: Walk,
    /// The sizes of the axes that count rows, innermost first, and each operand's strides on them.
    outer_sizes: Value,
    outer_strides: Vec<Value>,
}

/// What is known after the trailing axes.
struct Walk {
    compatible: Value,
    rows: Value,
    columns: Value,
    /// How many of the axes count rows.
    outer_axes: Value,
    counts: Vec<Value>,
    /// How far each operand moves from one column to the next: 1, or 0 where it is stretched.
    steps: Vec<Value>,
}

impl Walk {
    fn pack(&self) -> Vec<Value> {
        let fixed = [self.compatible, self.rows, self.columns, self.outer_axes];
        [&fixed[..], &self.counts, &self.steps].concat()
    }

    fn unpack(values: &[Value]) -> Self {
        let (&[compatible, rows, columns, outer_axes], each) =
            values.split_first_chunk().expect("a packed walk");
        let (counts, steps) = each.split_at(each.len() / 2);
        Self { compatible, rows, columns, outer_axes, counts: counts.into(), steps: steps.into() }
    }

    /// Takes in one more axis, of `size` in the result and of `own` sizes in the operands.
    fn advance(self, b: Builder, size: Value, own: &[Value], strides: &[Value]) -> Self {
        let all = |tests: Vec<Value>, first| tests.into_iter().fold(first, |x, y| b.and(x, y));
        let fits = own.iter().map(|&n| b.or(b.compare_with("eq", n, 1), b.compare("eq", n, size)));
        let compatible = all(fits.collect(), self.compatible);

        // The first axis longer than one sets the steps. Later ones join the row while each
        // operand goes on by the same step.
        let first = b.compare_with("eq", self.columns, 1);
        let steps = izip!(strides, self.steps).map(|(&new, old)| b.select(first, new, old));
        let steps = steps.collect_vec();
        let even = izip!(strides, &steps)
            .map(|(&stride, &step)| b.compare("eq", stride, b.muli(step, self.columns)));
        let even = all(even.collect(), b.compare_with("eq", self.outer_axes, 0));
        let joins = b.or(even, b.compare_with("eq", size, 1));
        Self {
            compatible,
            rows: b.select(joins, self.rows, b.muli(self.rows, size)),
            columns: b.select(joins, b.muli(self.columns, size), self.columns),
            outer_axes: b.select(joins, self.outer_axes, b.addi(self.outer_axes, b.index(1))),
            counts: izip!(self.counts, own).map(|(count, &n)| b.muli(count, n)).collect(),
            steps,
        }
    }
}

impl Plan {
    pub fn new(b: Builder, operands: &[Value]) -> Self {
        let sizes = Sizes::new(b, operands);
        let shape = b.index_list(sizes.rank);
        let (zero, one) = (b.index(0), b.index(1));
        if let [only] = *operands {
            let counts = sizes.fold(b, vec![one], |b, back, count| {
                let axis = axis(b, sizes.rank, back);
                let size = b.dim(only, axis);
                b.store(size, shape, &[axis]);
                vec![b.muli(count[0], size)]
            });
            return Self { shape, counts, rows: None };
        }

        let outer_sizes = b.index_list(sizes.rank);
        let outer_strides = operands.iter().map(|_| b.index_list(sizes.rank)).collect_vec();
        let (compatible, ones) = (b.boolean(true), vec![one; operands.len()]);
        let (counts, steps) = (ones.clone(), ones);
        let start = Walk { compatible, rows: one, columns: one, outer_axes: zero, counts, steps };
        let walk = Walk::unpack(&sizes.fold(b, start.pack(), |b, back, state| {
            let walk = Walk::unpack(state);
            let (size, own) = sizes.along(b, back);
            b.store(size, shape, &[axis(b, sizes.rank, back)]);
            let strides = izip!(&own, &walk.counts)
                .map(|(&n, &count)| b.select(b.compare_with("eq", n, 1), zero, count));
            let strides = strides.collect_vec();
            // If this axis joins the row, the next one overwrites these.
            b.store(size, outer_sizes, &[walk.outer_axes]);
            for (&stride, &list) in izip!(&strides, &outer_strides) {
                b.store(stride, list, &[walk.outer_axes]);
            }
            walk.advance(b, size, &own, &strides).pack()
        }));

        let total = b.muli(walk.rows, walk.columns);
        let full = walk.counts.iter().map(|&count| b.compare("eq", count, total)).collect_vec();
        let all_alike = full.into_iter().reduce(|x, y| b.and(x, y)).unwrap_or(compatible);
        let (counts, compatible) = (walk.counts.clone(), walk.compatible);
        let rows = Rows { compatible, all_alike, walk, outer_sizes, outer_strides };
        Self { shape, counts, rows: Some(rows) }
    }
}

impl Rows {
    /// An operand, given flat, as a matrix of the result's size. Fusion keeps it out of memory.
    pub fn stretch(&self, b: Builder, operand: usize, flat: Value) -> Value {
        let (zero, one) = (b.index(0), b.index(1));
        let stretched = b.compare("eq", self.walk.steps[operand], zero);
        let matrix = b.empty(&[self.walk.rows, self.walk.columns], flat.r#type().element());
        let gather = b.elementwise(&[], &[matrix], |b, _| {
            let [row, column] = [0, 1].map(|axis| b.loop_index(axis));
            let axes =
                b.repeat([zero, self.walk.outer_axes, one], &[row, zero], |b, axis, state| {
                    let [rest, start] = [state[0], state[1]];
                    let size = b.load(self.outer_sizes, &[axis]);
                    let stride = b.load(self.outer_strides[operand], &[axis]);
                    let offset = b.muli(b.apply("arith.remui", &[rest, size]), stride);
                    vec![b.apply("arith.divui", &[rest, size]), b.addi(start, offset)]
                });
            keep_rolled(axes);
            vec![b.load(flat, &[b.addi(axes.results()[1], b.select(stretched, zero, column))])]
        });
        gather.result()
    }
}
