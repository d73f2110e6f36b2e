//! Frees the buffers that a function makes and does not return, at the end of their block.
//! Upstream's deallocation decides ownership at run time, and copies a result that is an argument.

use lowerdeck_mlir::{Block, Builder, Failure, Op, Options, Pass, TypeExt, TypeLike, Value};
use lowerdeck_runtime::packing::PREFIX;

pub const PASS: Pass = Pass {
    name: "kernel-free-temporaries",
    summary: "Free each buffer that only carries values from one op to the next",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for op in module.walk() {
        for buffer in temporaries(op) {
            let end = op.block().terminator().expect("a temporary's block has an end");
            let b = Builder::before(end).located(op.location());
            b.op("memref.dealloc", &[buffer], &[]).build();
        }
    }
    Ok(())
}

/// Those of an op's results that nothing frees, and that its block does not hand on.
pub fn temporaries(op: Op) -> Vec<Value> {
    if !matches!(op.name(), "memref.alloc" | "scf.if") || op.block().terminator().is_none() {
        return Vec::new();
    }
    let is_temporary = |&buffer: &Value| is_new(buffer) && escapes(buffer, op.block()) == 0;
    op.results().into_iter().filter(is_temporary).collect()
}

/// Whether a value is a buffer that was just put on the heap, and the only way to reach it.
fn is_new(buffer: Value) -> bool {
    let Some(op) = buffer.producer().filter(|_| buffer.r#type().is_mem_ref()) else { return false };
    let Some(at) = op.results().into_iter().position(|result| result == buffer) else {
        return false;
    };
    let yields_new = |block: Block| {
        let source = block.contents().1[at].viewed();
        let is_local = source.producer().is_some_and(|op| op.block() == block);
        is_local && is_new(source) && escapes(source, block) == 1
    };
    op.name() == "memref.alloc"
        || (op.name() == "scf.if" && op.blocks().into_iter().all(yields_new))
}

/// How many uses might keep the buffer past the end of `block`, or free it.
fn escapes(buffer: Value, block: Block) -> usize {
    let is_inside = |value: &Value| {
        let maker = value.producer().or(value.argument_of());
        maker.is_some_and(|op| op.holder_in(block).is_some())
    };
    let through =
        |view: Value| view.users().into_iter().filter(|&user| outlives(user, view, block)).count();
    buffer.derived().into_iter().filter(is_inside).map(through).sum()
}

fn outlives(user: Op, view: Value, block: Block) -> bool {
    let Some(holder) = user.holder_in(block).filter(|holder| !holder.is_terminator()) else {
        return true;
    };
    // One that gives a token, or tells nothing of itself, may still be at work when it returns.
    let may_go_on = |op: Op| {
        op.own_effects().is_none()
            || op.results().iter().any(|result| result.r#type().dialect_name() != "builtin")
    };
    let mut around = user.ancestors().take_while(|&op| Some(op) != holder.parent());
    around.any(may_go_on) || (user.may_keep(view) && !is_shown_to_runtime(user))
}

/// The runtime copies from and to the addresses that it is given, and keeps none.
fn is_shown_to_runtime(op: Op) -> bool {
    let is_runtime =
        |call: Op| call.text_attribute("callee").is_some_and(|it| it.starts_with(PREFIX));
    op.name() == "memref.extract_aligned_pointer_as_index"
        && op.result().users().into_iter().all(is_runtime)
}
