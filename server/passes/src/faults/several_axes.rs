//! Some elementwise ops reach the LLVM dialect only as scalars or as vectors of one axis.

use super::{
    fault::{Fault, rewrite},
    lanes::flatten,
    reductions::sizes,
};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt, TypeLike};
use lowerdeck_text::matches;

pub const FAULT: Fault = Fault {
    mark: "<several-axes>",
    spoils,
    culprits: "convert-math-to-* convert-arith-to-llvm convert-vector-to-llvm convert-gpu-to-nvvm \
               gpu-lower-vectors sparsifier",
    way: "avoid-several-axes",
    pass: Some(Pass {
        name: "avoid-several-axes",
        summary: "Flatten the vectors of the ops that are lowered only for one axis",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

const OPS: &str = "math.absi math.ctlz math.cttz math.isnan math.isfinite arith.addui_extended \
    arith.mulsi_extended arith.mului_extended";

fn spoils(op: Op) -> bool {
    let of = || op.operand(0).r#type();
    matches(OPS, op.name())
        && of().is_vector()
        && !of().is_scalable()
        && sizes(op.operand(0)).len() > 1
}

fn avoid(op: Op) {
    let b = Builder::before(op);
    let operands = op.operands().into_iter().map(|vector| flatten(b, vector)).collect_vec();
    let types = op.results().into_iter().map(|result| result.r#type()).collect_vec();
    let flat_types = types.iter().map(|of| operands[0].r#type().with_element(of.element()));
    let flat = b.op(op.name(), &operands, &flat_types.collect_vec()).attributes_of(op).build();
    let results = flat.results().into_iter().zip(types);
    op.replace(&results.map(|(flat, of)| b.convert("vector.shape_cast", flat, of)).collect_vec());
}
