//! Which code lowers which op.

use crate::{
    bits, bodies, calls, control, fourier, hlo::Hlo, indexing, scalars, shapes, sorting, sums,
    triangles,
};
use lowerdeck_mlir::{Builder, Value, attribute_type, types_of};
use lowerdeck_tensors::{self as tensors, each, listed, sizes};

/// `None` if there is no right way.
pub fn lower(b: Builder, op: Hlo) -> Option<Vec<Value>> {
    let x = op.0.operands();
    match op.name() {
        "optimization_barrier" => Some(x),
        "composite" => {
            Some(b.call(&op.0.text_attribute("decomposition")?, &x, &types_of(&op.0.results())))
        }
        "custom_call" => calls::custom(b, op),
        "while" => control::repeat(b, op),
        "if" | "case" => control::branch(b, op),
        "reduce" | "reduce_window" => sums::reduce(b, op),
        "scatter" => indexing::scatter(b, op),
        "select_and_scatter" => indexing::select_and_scatter(b, op),
        "sort" => sorting::sort(b, op),
        _ => Some(vec![with_one_result(b, op, &x)?]),
    }
}

fn with_one_result(b: Builder, op: Hlo, x: &[Value]) -> Option<Value> {
    let of = op.0.results().first().copied().map(tensors::element)?;
    match op.name() {
        "constant" => {
            let value =
                op.0.attribute("value").filter(|&it| attribute_type(it) == op.0.result().r#type());
            Some(b.constant(value?))
        }
        "reshape" | "dynamic_reshape" => shapes::reshape(b, op),
        "broadcast" | "broadcast_in_dim" | "dynamic_broadcast_in_dim" => shapes::broadcast(b, op),
        "iota" | "dynamic_iota" => shapes::iota(b, op),
        "get_dimension_size" => shapes::size(b, op),
        "slice" | "real_dynamic_slice" => shapes::slice(b, op),
        "pad" | "dynamic_pad" => shapes::pad(b, op),
        "dynamic_slice" => shapes::dynamic_slice(b, op),
        "dynamic_update_slice" => shapes::update_slice(b, op),
        "transpose" => Some(tensors::transpose(b, x[0], &op.axes("permutation"))),
        "reverse" => Some(tensors::reverse(b, x[0], &op.axes("dimensions"))),
        "concatenate" => Some(tensors::concatenate(b, x, op.axis("dimension")?)),
        "bitcast_convert" => Some(bits::bitcast(b, x[0], of)),
        "gather" | "dynamic_gather" => indexing::gather(b, op),
        "dot" | "dot_general" => sums::dot(b, op),
        "convolution" => sums::convolve(b, op),
        "cholesky" => Some(triangles::cholesky(b, op)),
        "triangular_solve" => Some(triangles::solve(b, op)),
        "fft" => fourier::transform(b, op),
        "map" => Some(each(b, x, of, |b, x| bodies::apply(b, op, 0, x)[0])),
        "convert" if let Some(sizes) = widened_sizes(b, op, x[0]) => Some(sizes),
        _ => scalars::is_elementwise(op).then(|| each(b, x, of, |b, x| scalars::compute(b, op, x))),
    }
}

/// A list of sizes stays one when it becomes an `i64`.
fn widened_sizes(b: Builder, op: Hlo, x: Value) -> Option<Value> {
    let items = listed(x).filter(|it| !it.is_empty() && !op.takes_unsigned(0))?;
    (op.result_element() == lowerdeck_mlir::ty("i64"))
        .then(|| tensors::list(b, &items, &sizes(b, x), op.result_element()))
}
