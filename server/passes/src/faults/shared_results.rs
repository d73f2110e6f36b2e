//! `one-shot-bufferize` lets a caller overwrite any tensor that a call gives it. That may be a
//! constant, whose memory is read-only, or the same buffer as another of the call's results.

use super::fault::{BUFFERIZERS, Fault, rewrite};
use lowerdeck_mlir::{Builder, Op, Pass, Structured, TypeExt, TypeLike, Value};
use std::collections::HashSet;

pub const FAULT: Fault = Fault {
    mark: "<shared-results>",
    spoils,
    culprits: BUFFERIZERS,
    way: "avoid-shared-results",
    pass: Some(Pass {
        name: "avoid-shared-results",
        summary: "Copy a returned tensor that may be a constant, or a part of another result",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "func.call" && returns(op).into_iter().any(|end| !shared(end).is_empty())
}

fn avoid(call: Op) {
    for end in returns(call) {
        for place in shared(end) {
            let tensor = end.operand(place);
            let b = Builder::before(end);
            let copy = b.op("bufferization.alloc_tensor", &[tensor], &[tensor.r#type()]);
            end.set_operand(place, copy.segments(&[0, 1, 0]).value());
        }
    }
}

fn returns(call: Op) -> Vec<Op> {
    let gives_tensors = call.results().iter().any(|result| result.r#type().is_tensor());
    let blocks = gives_tensors.then(|| call.callee()).flatten().into_iter().flat_map(Op::blocks);
    blocks
        .filter_map(|block| block.terminator())
        .filter(|end| end.name() == "func.return")
        .collect()
}

/// The places of the operands that a caller must not overwrite.
fn shared(end: Op) -> Vec<usize> {
    let mut taken = HashSet::new();
    let is_shared = |&place: &usize| {
        let of = end.operand(place).r#type();
        let makers = if of.is_tensor() { makers(end.operand(place)) } else { Vec::new() };
        let is_shared = makers
            .iter()
            .any(|it| taken.contains(it) || it.producer().is_some_and(|op| op.is_constant()));
        if !is_shared {
            taken.extend(makers.iter().copied());
        }
        is_shared && of.shape().is_some() && !of.has_encoding()
    };
    (0..end.operands().len()).filter(is_shared).collect()
}

/// The results of ops whose buffers this tensor may have. Upstream follows a function's arguments.
fn makers(tensor: Value) -> Vec<Value> {
    let (mut seen, mut pending, mut makers) = (HashSet::new(), vec![tensor], Vec::new());
    while let Some(tensor) = pending.pop() {
        let Some(op) = tensor.producer().or(tensor.argument_of()) else { continue };
        if !seen.insert(tensor) || op.name() == "func.func" {
            continue;
        }
        makers.push(tensor);
        // What is written is first copied, if anything else still needs it.
        if Structured::of(op).is_none() && op.name() != "bufferization.alloc_tensor" {
            let ends = op.blocks().into_iter().filter_map(|block| block.terminator());
            let operands = ends.chain([op]).flat_map(Op::operands);
            pending.extend(operands.filter(|operand| operand.r#type().is_tensor()));
        }
    }
    makers
}
