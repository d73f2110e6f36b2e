//! `tf.RaggedRange`.

use super::splits::{add_up_to, most_counted_by, new_splits, set_row_end};
use crate::passes::flat::{Flat, vector_result};
use lowerdeck_mlir::{Builder, Failure, Op, TypeExt, TypeLike, Value, ty, types_of};
use lowerdeck_runtime::BAD_SHAPES;

const TOO_MANY: &str = "too many values: tf.RaggedRange has a range with no end, or more values \
                        than its splits can count";

pub fn lower(b: Builder, op: Op) -> Result<Vec<Value>, Failure> {
    let operands = [0, 1, 2].map(|at| Flat::of(b, op.operand(at)));
    let (declared, zero) = (types_of(&op.results()), b.index(0));

    for operand in operands {
        operand.require_rank(b, 0..=1, "tf.RaggedRange takes scalars and vectors");
    }
    let operands = operands.map(|operand| (operand, b.compare("eq", operand.rank, zero)));
    let rows = operands
        .iter()
        .fold(b.index(1), |rows, &(operand, is_scalar)| b.select(is_scalar, rows, operand.count));
    let fits = operands.map(|(it, is_scalar)| b.or(is_scalar, b.compare("eq", it.count, rows)));
    b.assert(
        b.and(b.and(fits[0], fits[1]), fits[2]),
        &format!("{BAD_SHAPES}: the vectors of tf.RaggedRange must have one length"),
    );
    let read = |b: Builder, at: usize, row| {
        let (operand, is_scalar) = operands[at];
        operand.at(b, b.select(is_scalar, zero, row))
    };

    let splits = new_splits(b, rows, declared[0].element());
    let most = most_counted_by(declared[0].element());
    let total = b.fold(zero, rows, &[zero], |b, row, total| {
        let [start, limit, delta] = [0, 1, 2].map(|at| read(b, at, row));
        let is_float = delta.r#type().is_float();
        let moves = b.compare_with(if is_float { "une" } else { "ne" }, delta, 0);
        b.assert(moves, "zero delta: a row of tf.RaggedRange would never end");
        let length = match is_float {
            true => float_steps(b, [start, limit, delta], most),
            false => integer_steps(b, [start, limit, delta].map(|value| b.as_index(value))),
        };
        let end = add_up_to(b, b.index(most), total[0], length, TOO_MANY);
        set_row_end(b, splits, row, end);
        vec![end]
    });

    let values = b.alloc(total[0], declared[1].element());
    b.each(zero, rows, |b, row| {
        let [begin, end] =
            [row, b.addi(row, b.index(1))].map(|at| b.as_index(b.load(splits, &[at])));
        let [start, delta] = [0, 2].map(|at| read(b, at, row));
        // TensorFlow adds up the deltas, and a product would round another way.
        b.fold(begin, end, &[start], |b, index, value| {
            b.store(value[0], values, &[index]);
            vec![b.add(value[0], delta)]
        });
    });
    Ok(vec![vector_result(b, splits, declared[0]), vector_result(b, values, declared[1])])
}

/// The distance and the stride are unsigned, so that even the widest range fits.
fn integer_steps(b: Builder, [start, limit, delta]: [Value; 3]) -> Value {
    let (zero, one) = (b.index(0), b.index(1));
    let rises = b.compare("sgt", delta, zero);
    let (low, high) = (b.select(rises, start, limit), b.select(rises, limit, start));
    let stride = b.select(rises, delta, b.subi(zero, delta));
    let after_first = b.apply("arith.divui", &[b.subi(b.subi(high, low), one), stride]);
    b.select(b.compare("slt", low, high), b.addi(after_first, one), zero)
}

/// The quotient is rounded to the operands' own type, as in TensorFlow.
fn float_steps(b: Builder, [start, limit, delta]: [Value; 3], most: u64) -> Value {
    let distance = b.apply("arith.subf", &[limit, start]);
    let mut quotient = b.apply("arith.divf", &[distance, delta]);
    if quotient.r#type() != ty("f64") {
        quotient = b.convert("arith.extf", quotient, ty("f64"));
    }
    let leads_away = b.or(
        b.and(b.compare_with("ogt", delta, 0), b.compare("olt", limit, start)),
        b.and(b.compare_with("olt", delta, 0), b.compare("ogt", limit, start)),
    );
    let steps = b.select(leads_away, b.number(0, ty("f64")), b.apply("math.ceil", &[quotient]));
    // NaN fails this too.
    b.assert(b.compare("ole", steps, b.number(most, ty("f64"))), TOO_MANY);
    b.as_index(b.convert("arith.fptosi", steps, ty("i64")))
}
