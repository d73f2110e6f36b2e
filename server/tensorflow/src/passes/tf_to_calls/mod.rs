//! Leaves strings and variants to the runtime. Each becomes a handle, and each op that makes or
//! opens one becomes calls.

mod constants;
mod handles;
mod runtime;
mod site;

use super::flat::vector_result;
use crate::types::{dtype_of, needs_handles};
use itertools::{Itertools, izip};
use lowerdeck_api::ElemType;
use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, Symbols, Value, ty, types_of};
use runtime::Runtime;
use site::Site;
use std::cell::RefCell;

pub const PASS: Pass = Pass {
    name: "tf-to-calls",
    summary: "Make strings and variants handles, and the ops on them calls into the runtime",
    options: &[],
    run,
};

/// Gives the new value of each result.
type Lower = fn(&Site<'_>) -> Vec<Value>;

const OPS: [(&str, Lower); 8] = [
    ("tf.SerializeSparse", serialize_sparse),
    ("tf.OptionalNone", |site| site.scalar(site.pack("make_optional"))),
    ("tf.OptionalFromValue", |site| site.scalar(site.pack("make_optional"))),
    ("tf.OptionalGetValue", optional_get_value),
    ("tf.CompressElement", compress_element),
    ("tf.UncompressElement", |site| site.unpack(site.open("uncompress", "a compressed element"))),
    ("tf.Const", constants::lower),
    ("tf.Identity", |site| vec![site.b.cast_tensor(site.op.operand(0), site.op.result().r#type())]),
];

fn lowering_of(op: Op) -> Option<Lower> {
    let &(_, lower) = OPS.iter().find(|(name, _)| *name == op.name())?;
    types_of(&[op.operands(), op.results()].concat())
        .into_iter()
        .any(needs_handles)
        .then_some(lower)
}

pub fn becomes_calls(op: Op) -> bool {
    lowering_of(op).is_some()
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    Symbols::in_each_module(module, |symbols| {
        let ops = symbols.functions("func.func").into_iter().flat_map(Op::walk).collect_vec();
        let symbols = RefCell::new(symbols);
        let sites = ops.iter().filter_map(|&op| {
            let lower = lowering_of(op)?;
            let [operands, results] = [op.operands(), op.results()]
                .map(|values| types_of(&values).into_iter().filter_map(dtype_of).collect());
            let (b, runtime) = (Builder::before(op), Runtime(&symbols));
            Some((Site { op, b, operands, results, runtime }, lower))
        });
        let sites = sites.collect_vec();
        ops.into_iter().for_each(handles::retype);
        sites.into_iter().for_each(|(site, lower)| site.op.replace(&lower(&site)));
        Ok(())
    })
}

fn serialize_sparse(site: &Site<'_>) -> Vec<Value> {
    let (b, parts) = (site.b, site.tensors());
    for (&(part, _), rank) in izip!(&parts, [2, 1, 1]) {
        let rule = "tf.SerializeSparse takes a matrix of indices, and vectors of values and sizes";
        part.require_rank(b, rank..=rank, rule);
    }
    let how = if site.results[0] == ElemType::String { "serialize" } else { "wrap" };
    let handles = b.alloc(b.index(3), ty("i64"));
    for (part, index) in izip!(parts, 0..) {
        b.store(site.runtime.pack(b, how, &[part]), handles, &[b.index(index)]);
    }
    vec![vector_result(b, handles, site.op.result().r#type())]
}

fn optional_get_value(site: &Site<'_>) -> Vec<Value> {
    let (b, list) = (site.b, site.open("open_optional", "an optional"));
    let has_value = b.compare_with("ne", site.runtime.length(b, list), 0);
    b.assert(has_value, "optional has no value: tf.OptionalGetValue has nothing to give");
    site.unpack(list)
}

fn compress_element(site: &Site<'_>) -> Vec<Value> {
    let handle = site.pack("compress");
    let fits = site.b.compare_with("ne", handle, 0);
    site.b.assert(fits, "too many values: tf.CompressElement takes less than 3 GiB");
    site.scalar(handle)
}
