//! What one turn of a loop puts on the stack should be gone by the next, but `convert-scf-to-cf`
//! leaves it there. That is a `memref.alloca`, such as those of `convert-vector-to-scf`, or the
//! descriptor of an unranked memref.

use super::fault::{Fault, rewrite};
use crate::gpu;
use lowerdeck_mlir::{Block, Builder, Mapping, Op, Pass, TypeLike, Value, ty};
use lowerdeck_text::matches;

pub const FAULT: Fault = Fault {
    mark: "<growing-stack>",
    spoils,
    culprits: "convert-scf-to-cf finalize-memref-to-llvm sparsifier",
    way: "avoid-growing-stack",
    pass: Some(Pass {
        name: "avoid-growing-stack",
        summary: "Keep what a loop puts on the stack from piling up turn by turn",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

const LOOPS: &str = "scf.for scf.while scf.parallel scf.forall";
const SAVE: &str = "llvm.intr.stacksave";

fn spoils(op: Op) -> bool {
    let can_be_restored = |turn: Block| {
        let ops = turn.ops();
        ops[0].name() != SAVE
            && !gpu::is_on_device(op)
            && !ops.into_iter().flat_map(Op::walk).any(|op| takes_stack(op) && is_carried(op))
    };
    takes_stack(op)
        && turn_of(op)
            .is_some_and(|turn| !is_carried(op) && (is_fixed(op) || can_be_restored(turn)))
}

fn avoid(op: Op) {
    let (Some(turn), Some(outermost)) = (turn_of(op), nest(op).last()) else { return };
    if is_fixed(op) {
        // LLVM makes room once only for those in a function's first block.
        let function = outermost.parent().filter(|holder| holder.function_type().is_some());
        let b = Builder::before(function.map_or(outermost, |function| function.body().ops()[0]));
        return op.replace(&b.copy(op, &mut Mapping::default()).results());
    }
    let ops = turn.ops();
    if ops[0].name() != SAVE {
        let [start, end] =
            [0, ops.len() - 1].map(|at| Builder::before(ops[at]).located(op.location()));
        let top = start.op(SAVE, &[], &[ty("!llvm.ptr")]).value();
        end.op("llvm.intr.stackrestore", &[top], &[]).build();
    }
}

fn takes_stack(op: Op) -> bool {
    op.name() == "memref.alloca"
        || op.results().iter().any(|result| result.r#type().is_unranked_mem_ref())
}

fn is_fixed(op: Op) -> bool {
    op.name() == "memref.alloca" && op.operands().is_empty()
}

/// The structured control flow round an op, innermost first.
fn nest(op: Op) -> impl Iterator<Item = Op> {
    op.ancestors().take_while(|holder| holder.dialect() == "scf")
}

/// The block of the innermost loop round an op.
fn turn_of(op: Op) -> Option<Block> {
    let mut inside = [op].into_iter().chain(nest(op)).zip(nest(op));
    inside.find(|(_, holder)| matches(LOOPS, holder.name())).map(|(op, _)| op.block())
}

/// Whether the next turn, or what follows the loop, may still need an op's memory.
fn is_carried(op: Op) -> bool {
    let is_round = |giver: Op| matches(LOOPS, giver.name()) && nest(op).any(|it| it == giver);
    // A ranked view of an unranked memref needs no descriptor on the stack.
    let needs_it =
        |alias: &Value| op.name() == "memref.alloca" || alias.r#type().is_unranked_mem_ref();
    let mut aliases = op.results().into_iter().flat_map(Value::derived).filter(needs_it);
    aliases.any(|alias| alias.producer().or(alias.argument_of()).is_some_and(is_round))
}
