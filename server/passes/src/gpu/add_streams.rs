//! Puts the host's blocking GPU ops on streams, which is the only form that `gpu-to-llvm` takes.
//! Upstream's `gpu-async-region` also ties in the ops that have a stream or must have none, and
//! those then do not lower.

use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, ty, types_of};

pub const PASS: Pass = Pass {
    name: "gpu-add-streams",
    summary: "Put each run of allocations and copies on a stream, and wait for it at its end",
    options: &[],
    run,
};

const TOKEN: &str = "!gpu.async.token";

/// Whether this pass would change an op.
pub fn applies(op: Op) -> bool {
    matches!(op.name(), "gpu.alloc" | "gpu.dealloc" | "gpu.memcpy" | "gpu.memset")
        && op.attribute("hostShared").is_none()
        && op.operands().iter().chain(&op.results()).all(|value| value.r#type() != ty(TOKEN))
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let (token, mut last) = (ty(TOKEN), None);
    for op in module.walk().into_iter().filter(|&op| applies(op)).collect::<Vec<_>>() {
        let b = Builder::before(op);
        let before = last.take().unwrap_or_else(|| b.op("gpu.wait", &[], &[token]).value());
        let operands = [vec![before], op.operands()].concat();
        let results = [types_of(&op.results()), vec![token]].concat();
        let mut streamed = b.op(op.name(), &operands, &results);
        if let [_, sizes, symbols] = &op.operand_segments()[..] {
            streamed = streamed.segments(&[1, sizes.len(), symbols.len()]);
        }
        let mut results = streamed.build().results();
        last = results.pop();
        if !op.next().is_some_and(applies) {
            b.op("gpu.wait", last.take().as_slice(), &[]).build();
        }
        op.replace(&results);
    }
    Ok(())
}
