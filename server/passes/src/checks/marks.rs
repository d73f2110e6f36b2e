//! Readies a module in the LLVM dialect, so that its LLVM IR still tells where each instruction is
//! from, and still has those whose constant operands make them go wrong.

use super::ledger::Ledger;
use lowerdeck_mlir::{Builder, Location, NativePass, Op, context};
use lowerdeck_text::matches;

const DIVISIONS: &str = "llvm.sdiv llvm.udiv llvm.srem llvm.urem";
const MAY_POISON: &str = "llvm.shl llvm.lshr llvm.ashr llvm.fptosi llvm.fptoui llvm.add llvm.sub \
    llvm.mul llvm.trunc";

/// Each op gets its place, counted from 1, as its line. Gives each op with its place.
pub fn number_lines(
    root: Op,
    mut place_of: impl FnMut(Location) -> Option<u32>,
) -> Vec<(Op, Option<u32>)> {
    let (mut last, mut place, mut line) = (None, None, Location::new(context(), "places", 0, 0));
    let number = |op: Op| {
        // An op that a pass left with no location goes with the one before.
        if last.replace(op.location()) != Some(op.location()) {
            place = place_of(op.location()).or(place);
            line = Location::new(context(), "places", place.map_or(0, |it| it as usize + 1), 1);
        }
        op.set_location(line);
        (op, place)
    };
    root.walk().into_iter().map(number).collect()
}

/// Has the translation to LLVM IR keep each op's line.
pub fn keep_lines(root: Op) -> Option<()> {
    let passes = NativePass::build(&[], "ensure-debug-info-scope-on-llvm-func", "")?;
    passes.first()?.run(root).then_some(())
}

pub fn mark(root: Op, ledger: &Ledger<'_>) -> Option<()> {
    for (op, place) in number_lines(root, |at| ledger.place(at)) {
        let (name, may_poison) = (op.name(), place.is_some_and(|it| ledger.may_poison(it)));
        // The translation folds constants, but not through a `freeze`.
        let hide =
            |at| op.set_operand(at, Builder::before(op).apply("llvm.freeze", &[op.operand(at)]));
        match name {
            _ if name.starts_with("llvm.intr.dbg.") => op.erase(),
            _ if matches(DIVISIONS, name) || (may_poison && matches(MAY_POISON, name)) => hide(0),
            "llvm.extractelement" | "llvm.insertelement" if may_poison => {
                hide(op.operands().len() - 1)
            }
            _ => {}
        }
    }
    keep_lines(root)
}
