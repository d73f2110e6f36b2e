//! Runs a transform script of our own, for patterns that upstream offers in no pass.

use lowerdeck_mlir::{Module, Op, Symbols, drivers};

/// `entry` names a sequence of the script. `None` if that fails.
pub fn run(module: Op, script: &str, entry: &str) -> Option<()> {
    let script = Module::parse(script, entry, None)?;
    let entry = Symbols::of(script.root()).get(entry)?;
    drivers::interpret(script.root(), entry, module).then_some(())
}
