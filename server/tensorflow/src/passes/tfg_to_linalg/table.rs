//! The ops that make a graph a model.

use super::{
    layer::{Layer, Lowered},
    products, reductions, shapes, slices,
};
use crate::tfg::Node;
use std::ops::RangeInclusive;

pub struct Row {
    ops: &'static str,
    pub inputs: RangeInclusive<usize>,
    /// Those that its code reads, or that change nothing.
    pub attributes: &'static str,
    pub lower: fn(&Layer<'_>) -> Lowered,
}

const fn row(
    ops: &'static str,
    inputs: RangeInclusive<usize>,
    attributes: &'static str,
    lower: fn(&Layer<'_>) -> Lowered,
) -> Row {
    Row { ops, inputs, attributes, lower }
}

const SLIDING: &str = "strides dilations padding explicit_paddings data_format use_cudnn_on_gpu";
const POOLING: &str = "ksize strides padding explicit_paddings data_format";
const MASKS: &str = "Index begin_mask end_mask ellipsis_mask new_axis_mask shrink_axis_mask";
const MATRICES: &str = "transpose_a transpose_b adj_x adj_y grad_a grad_b grad_x grad_y";
const STATISTICS: &str = "U epsilon exponential_avg_factor data_format is_training";

#[rustfmt::skip]
const ROWS: &[Row] = &[
    row("MatMul BatchMatMul BatchMatMulV2 BatchMatMulV3", 2..=2, MATRICES, products::matmul),
    row("Einsum", 1..=2, "equation", products::equation),
    row("Conv2D Conv3D DepthwiseConv2dNative", 2..=2, SLIDING, products::convolve),
    row("Conv2DBackpropInput", 3..=3, SLIDING, products::convolve_back),
    row("MaxPool MaxPool3D AvgPool AvgPool3D", 1..=1, POOLING, products::pool),

    row("Sum Mean Prod Max Min All Any", 2..=2, "keep_dims", reductions::reduce),
    row("ArgMax ArgMin", 2..=2, "output_type", reductions::find_extreme),
    row("Cumsum Cumprod", 2..=2, "exclusive reverse", reductions::cumulate),
    row("Softmax LogSoftmax", 1..=1, "", reductions::softmax),
    row("BiasAdd", 2..=2, "data_format", reductions::add_bias),
    row("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", 5..=5, STATISTICS,
        reductions::normalize_batch),

    row("Shape Size Rank", 1..=1, "out_type", shapes::shape),
    row("Reshape", 2..=2, "", shapes::reshape),
    row("Squeeze", 1..=1, "squeeze_dims", shapes::squeeze),
    row("ExpandDims", 2..=2, "", shapes::expand),
    row("Transpose", 2..=2, "", shapes::transpose),
    row("ReverseV2", 2..=2, "", shapes::reverse),
    row("Fill", 2..=2, "index_type", shapes::fill),
    row("BroadcastTo", 2..=2, "", shapes::broadcast),
    row("Tile", 2..=2, "", shapes::tile),
    row("Range", 3..=3, "", shapes::range),
    row("SpaceToBatchND BatchToSpaceND", 3..=3, "", shapes::move_blocks),
    row("MatrixBandPart", 3..=3, "", shapes::band),

    row("ConcatV2", 2..=usize::MAX, "", slices::concatenate),
    row("Pack", 1..=usize::MAX, "axis", slices::pack),
    row("Unpack", 1..=1, "axis num", slices::split),
    row("Split", 2..=2, "num_split", slices::split),
    row("SplitV", 3..=3, "num_split", slices::split),
    row("Slice", 3..=3, "Index", slices::slice),
    row("StridedSlice", 4..=4, MASKS, slices::strided_slice),
    row("Pad", 2..=2, "", slices::pad),
    row("PadV2", 3..=3, "", slices::pad),
    row("MirrorPad", 2..=2, "mode", slices::pad),
    row("Gather", 2..=2, "validate_indices", slices::gather),
    row("GatherV2", 3..=3, "batch_dims", slices::gather),
    row("GatherNd", 2..=2, "bad_indices_policy", slices::gather_nd),
    row("OneHot", 4..=4, "axis", slices::one_hot),
];

fn of_op(op: &str) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.ops.split(' ').any(|known| known == op))
}

pub fn has(op: &str) -> bool {
    of_op(op).is_some()
}

/// A bias along the last axis is a tf op.
pub fn find(node: Node) -> Option<&'static Row> {
    let is_tf_op = node.op() == "BiasAdd"
        && node.0.text_attribute("data_format").is_none_or(|it| it != "NCHW");
    of_op(node.op()).filter(|_| !is_tf_op)
}
