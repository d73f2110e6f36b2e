//! `tf.RaggedGather`. An index names one row at the outermost level. The splits turn that into a
//! span of rows at each level below, and at last into a span of values.

use super::splits::{MAX_ELEMENTS, add_up_to, most_counted_by, new_splits, set_row_end};
use crate::passes::flat::{Flat, shaped_result, vector_result};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Failure, Op, Value, types_of};
use lowerdeck_runtime::BAD_RANK;

const TOO_MANY: &str = "too many values: tf.RaggedGather picks more than its splits can count";
const RANK_RULE: &str = "tf.RaggedGather gives as many splits as it takes, plus the rank of the \
                         indices, less one";

struct Gather {
    levels: Vec<Flat>,
    values: Flat,
    indices: Flat,
    /// How many rows or values a level of the result may have.
    most: Value,
}

pub fn lower(b: Builder, op: Op) -> Result<Vec<Value>, Failure> {
    let (operands, mut declared) = (op.operands(), types_of(&op.results()));
    let Some(index_rank) = (declared.len() + 2).checked_sub(operands.len()) else {
        return Err(Failure::at(op, format!("{BAD_RANK}: {RANK_RULE}.")));
    };
    let mut levels = operands.into_iter().map(|operand| Flat::of(b, operand)).collect_vec();
    let (indices, values) = (levels.remove(levels.len() - 1), levels.remove(levels.len() - 1));
    let most = b.index(most_counted_by(levels[0].element()));
    let gather = Gather { levels, values, indices, most };

    indices.require_rank(b, index_rank as u64..=index_rank as u64, RANK_RULE);
    values.require_rank(b, 1..=u64::MAX, "the values of tf.RaggedGather cannot be a scalar");
    gather.check_splits(b);
    let totals = gather.measure(b);
    let mut splits = gather.splits_of_indices(b, index_rank as u64);
    // A scalar index picks one row, which needs no splits around it.
    let (ragged, gathered) = gather.fill(b, &totals, usize::from(index_rank == 0));
    splits.extend(ragged);

    let size = |b: Builder, axis| {
        b.select(b.compare_with("eq", axis, 0), totals[totals.len() - 1], values.size(b, axis))
    };
    let gathered = shaped_result(b, gathered, declared.remove(splits.len()), values.rank, size);
    let splits = izip!(splits, declared).map(|(splits, of)| vector_result(b, splits, of));
    Ok(splits.chain([gathered]).collect())
}

fn split(b: Builder, level: Flat, row: Value) -> Value {
    b.as_index(level.at(b, row))
}

impl Gather {
    /// After this, every span lies within its level.
    fn check_splits(&self, b: Builder) {
        let (zero, one) = (b.index(0), b.index(1));
        let mut rows_below = self.values.size(b, zero);
        for &level in self.levels.iter().rev() {
            level.require_rank(b, 1..=1, "the splits of tf.RaggedGather are vectors");
            let starts = b.compare("ne", level.count, zero);
            b.assert(starts, "invalid splits: those of tf.RaggedGather cannot be empty");
            let last = b.fold(zero, level.count, &[zero], |b, row, previous| {
                let split = split(b, level, row);
                b.assert(
                    b.compare("sge", split, previous[0]),
                    "invalid splits: those of tf.RaggedGather must be sorted, and not negative",
                );
                vec![split]
            });
            b.assert(
                b.compare("sle", last[0], rows_below),
                "invalid splits: those of tf.RaggedGather point past the values",
            );
            rows_below = b.subi(level.count, one);
        }
    }

    /// Where a row begins and ends at each level, and then among the values.
    fn spans(&self, b: Builder, row: Value) -> Vec<[Value; 2]> {
        let mut spans = vec![[row, b.addi(row, b.index(1))]];
        for (depth, &level) in self.levels.iter().enumerate() {
            spans.push(spans[depth].map(|bound| split(b, level, bound)));
        }
        spans
    }

    /// How many rows the result has at each level, and then how many values.
    fn measure(&self, b: Builder) -> Vec<Value> {
        let (zero, rows) = (b.index(0), b.subi(self.levels[0].count, b.index(1)));
        let none = vec![zero; self.levels.len() + 1];
        b.fold(zero, self.indices.count, &none, |b, index, totals| {
            let row = b.as_index(self.indices.at(b, index));
            // Unsigned, a negative index is too large.
            let exists = b.compare("ult", row, rows);
            b.assert(exists, "index out of range: tf.RaggedGather has no such row");
            let add = |(&total, [begin, end]): (&Value, [Value; 2])| {
                add_up_to(b, self.most, total, b.subi(end, begin), TOO_MANY)
            };
            izip!(totals, self.spans(b, row)).map(add).collect()
        })
    }

    /// Each axis of the indices after the first is a level whose rows have one length.
    fn splits_of_indices(&self, b: Builder, rank: u64) -> Vec<Value> {
        let mut rows = b.index(1);
        let level = |axis| {
            let [size, length] = [axis - 1, axis].map(|at| self.indices.size(b, b.index(at)));
            rows = multiply_up_to(b, self.most, rows, size);
            let splits = new_splits(b, rows, self.levels[0].element());
            b.each(b.index(0), rows, |b, row| {
                set_row_end(b, splits, row, b.muli(b.addi(row, b.index(1)), length));
            });
            splits
        };
        (1..rank).map(level).collect()
    }

    /// Gives the new splits of the levels from `first` on, and the values.
    fn fill(&self, b: Builder, totals: &[Value], first: usize) -> (Vec<Value>, Value) {
        let (zero, depth) = (b.index(0), self.levels.len());
        let of = self.levels[0].element();
        let splits = (first..depth).map(|at| new_splits(b, totals[at], of)).collect_vec();
        let width = self.values.count_from(b, 1);
        let count = multiply_up_to(b, b.index(MAX_ELEMENTS), totals[depth], width);
        let gathered = b.alloc(count, self.values.element());

        b.fold(zero, self.indices.count, &vec![zero; depth + 1], |b, index, filled| {
            let spans = self.spans(b, b.as_index(self.indices.at(b, index)));
            // How far the row moves at each level.
            let shifts = izip!(filled, &spans).map(|(&to, &[from, _])| b.subi(to, from));
            let shifts = shifts.collect_vec();
            for (at, &splits) in (first..).zip(&splits) {
                b.each(spans[at][0], spans[at][1], |b, row| {
                    let end = split(b, self.levels[at], b.addi(row, b.index(1)));
                    set_row_end(b, splits, b.addi(row, shifts[at]), b.addi(end, shifts[at + 1]));
                });
            }
            let [begin, end, shift] =
                [spans[depth][0], spans[depth][1], shifts[depth]].map(|rows| b.muli(rows, width));
            b.each(begin, end, |b, at| {
                b.store(self.values.at(b, at), gathered, &[b.addi(at, shift)]);
            });
            izip!(spans, shifts).map(|([_, end], shift)| b.addi(end, shift)).collect()
        });
        (splits, gathered)
    }
}

/// `x * y`, which must not be over `most`.
fn multiply_up_to(b: Builder, most: Value, x: Value, y: Value) -> Value {
    let divisor = b.apply("arith.maxui", &[y, b.index(1)]);
    b.assert(b.compare("ule", x, b.apply("arith.divui", &[most, divisor])), TOO_MANY);
    b.muli(x, y)
}
