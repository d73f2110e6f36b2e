//! `one-shot-bufferize` knows that only some ops repeat their bodies. In any other loop it changes
//! a tensor from outside in place, and the next turn starts from the changed one.

use super::fault::{BUFFERIZERS, Fault, rewrite};
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Mapping, MemRef, Op, Pass, Structured, TypeExt, TypeLike, Value, attr, strided,
};
use lowerdeck_runtime::Layout;
use lowerdeck_text::matches;

pub const FAULT: Fault = Fault {
    mark: "<unseen-loops>",
    spoils,
    culprits: BUFFERIZERS,
    way: "avoid-unseen-loops",
    pass: Some(Pass {
        name: "avoid-unseen-loops",
        summary: "Read a tensor after the loop that uses it, so that no turn changes it in place",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

const LOOPS: &str = "scf.parallel affine.for affine.parallel linalg.* tensor.generate tensor.pad \
    omp.* gpu.launch";

fn spoils(op: Op) -> bool {
    matches(LOOPS, op.name()) && !at_risk(op).is_empty()
}

/// The tensors from outside that the body may change, each with the op that might.
fn at_risk(of_loop: Op) -> Vec<(Value, Op)> {
    let is_outside = |tensor: &Value| {
        let holder = tensor.producer().and_then(Op::parent).or(tensor.argument_of());
        holder.is_some_and(|op| op != of_loop && op.ancestors().all(|it| it != of_loop))
    };
    let is_dense = |value: &Value| {
        let of = value.r#type();
        of.is_tensor() && of.shape().is_some() && !of.has_encoding()
    };
    let changed_by = |op: Op| {
        // A callee may write to its argument whatever it returns.
        let may_write =
            op.callee().is_some() || op.results().iter().any(is_dense) || op.is_terminator();
        let operands = Structured::of(op).map_or_else(|| op.operands(), |it| it.outputs);
        operands.into_iter().filter(move |_| may_write).map(move |tensor| (tensor, op))
    };
    let uses = of_loop.walk().into_iter().skip(1).flat_map(changed_by);
    uses.filter(|(tensor, _)| is_dense(tensor) && is_outside(tensor)).collect()
}

fn avoid(of_loop: Op) {
    let Some(next) = of_loop.next() else { return };
    let (empty, filled): (Vec<_>, Vec<_>) = at_risk(of_loop)
        .into_iter()
        .partition(|(tensor, _)| tensor.producer().is_some_and(|op| op.name() == "tensor.empty"));
    // No read keeps an empty tensor from being written, so each turn makes its own.
    for (tensor, user) in empty {
        for place in user.operands().into_iter().positions(|operand| operand == tensor) {
            let own =
                tensor.producer().map(|op| Builder::before(user).copy(op, &mut Mapping::default()));
            user.set_operand(place, own.map_or(tensor, Op::result));
        }
    }
    for (tensor, _) in filled.into_iter().unique_by(|&(tensor, _)| tensor) {
        let shape = tensor.r#type().shape().unwrap_or_default();
        let layout = Some(strided(&Layout { offset: None, strides: vec![None; shape.len()] }));
        let buffer = MemRef { element: tensor.r#type().element(), shape, layout, space: None };
        let read =
            Builder::before(next).op("bufferization.to_buffer", &[tensor], &[buffer.to_type()]);
        read.attr("read_only", attr("unit")).build();
    }
}
