//! `tf.Bincount`.

use crate::passes::flat::{Flat, vector_result};
use lowerdeck_mlir::{Builder, Failure, Op, Value};
use lowerdeck_runtime::BAD_SHAPES;

pub fn lower(b: Builder, op: Op) -> Result<Vec<Value>, Failure> {
    let [values, size, weights] = [0, 1, 2].map(|at| Flat::of(b, op.operand(at)));
    let (zero, element) = (b.index(0), weights.element());

    size.require_rank(b, 0..=0, "tf.Bincount takes a scalar size");
    let size = b.as_index(size.at(b, zero));
    b.assert(b.compare("sge", size, zero), "negative size: tf.Bincount makes zero or more bins");
    let unweighted = b.compare("eq", weights.count, zero);
    b.assert(
        b.or(unweighted, b.compare("eq", weights.count, values.count)),
        &format!("{BAD_SHAPES}: tf.Bincount takes a weight for each value, or none at all"),
    );

    let bins = b.alloc(size, element);
    b.each(zero, size, |b, bin| b.store(b.number(0, element), bins, &[bin]));
    b.each(zero, values.count, |b, index| {
        let bin = b.as_index(values.at(b, index));
        b.assert(b.compare("sge", bin, zero), "negative value: tf.Bincount has no bin below zero");
        b.when(b.compare("slt", bin, size), |b| {
            let weight = b.branch(unweighted, |b, is_one| {
                vec![if is_one { b.number(1, element) } else { weights.at(b, index) }]
            });
            b.store(b.add(b.load(bins, &[bin]), weight[0]), bins, &[bin]);
        });
    });
    Ok(vec![vector_result(b, bins, op.result().r#type())])
}
