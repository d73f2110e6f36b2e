//! Has upstream lower some ops with nothing round them, so that its result can be mended.

use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Failure, Mapping, Module, NativePass, Op, Symbols, function_type, types_of,
};

/// Replaces each op with what `passes` make of it, nested under `anchor` if there is one, and what
/// `mend` then makes of each op of that.
pub fn lower(
    ops: &[Op],
    anchor: Option<&str>,
    passes: &[&str],
    mend: fn(Op),
) -> Result<(), Failure> {
    let Some(&first) = ops.first() else { return Ok(()) };
    let scratch = Module::new(first.location());
    let scratch = scratch.root();
    let names = (0..ops.len()).map(|number| format!("op{number}")).collect_vec();
    ops.iter().zip(&names).for_each(|(&op, name)| wrap(op, name, scratch));
    let path = anchor.map(String::from).into_iter().collect_vec();
    for name in passes {
        let built = NativePass::build(&path, name, "");
        if !built.is_some_and(|built| built.iter().all(|pass| pass.run(scratch))) {
            return Err(Failure::at(first, format!("`{name}` failed on `{}`.", first.name())));
        }
    }
    scratch.walk().into_iter().for_each(mend);

    let declarations = scratch.body().ops().into_iter().filter(|op| op.blocks().is_empty());
    let declarations = declarations.filter_map(|op| Some((op.symbol()?, op))).collect_vec();
    for module in ops.iter().map(|&op| module_of(op)).unique() {
        let mut symbols = Symbols::of(module);
        for (name, op) in &declarations {
            symbols.ensure(name, |b| b.copy(*op, &mut Mapping::default()));
        }
    }
    let functions = Symbols::of(scratch);
    for (op, name) in ops.iter().zip(&names) {
        let function = functions.get(name).expect("the passes keep the functions");
        let b = Builder::before(*op);
        op.replace(&b.inline(function.body(), &op.operands(), &mut Mapping::default()));
    }
    Ok(())
}

/// Where the symbols that an op names are looked up.
pub fn module_of(op: Op) -> Op {
    let is_module = |op: &Op| matches!(op.name(), "builtin.module" | "gpu.module");
    op.ancestors().find(is_module).expect("every op is in a module")
}

/// A function that does what the op does.
fn wrap(op: Op, name: &str, module: Op) {
    let (b, inputs) = (Builder::at_end(module.body(), op.location()), types_of(&op.operands()));
    let (body, results) = b.yielding("func.return", &inputs, |b, arguments| {
        let mut mapping = Mapping::default();
        mapping.extend(&op.operands(), arguments);
        b.copy(op, &mut mapping).results()
    });
    b.function(name, function_type(&inputs, &results), body);
}
