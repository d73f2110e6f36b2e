//! Which code is a GPU's, and which loops can become so.

pub use crate::device::is_on_device;
use crate::math_library::{is_library_math, is_pure_call};
use itertools::Itertools;
use lowerdeck_mlir::{
    Attribute, AttributeExt, AttributeLike, Builder, Effect, Mapping, MemRef, Op, Symbols, Type,
    TypeExt, Value, attr, nested_symbol,
};
use lowerdeck_text::matches;
use std::collections::HashSet;

/// Ops that need the host's libraries or its runtime.
const HOST_ONLY: &str = "vector.print func.call_indirect llvm.call async.* omp.* gpu.launch* \
                         gpu.alloc gpu.dealloc gpu.mem* gpu.host_* gpu.wait memref.copy";

pub const GLOBAL: &str = "memref.get_global";

/// Gives an axis of a loop to a processor, such as `block_x`.
pub fn dim_map(processor: &str) -> Attribute {
    let same = "(d0) -> (d0)";
    attr(&format!("#gpu.loop_dim_map<processor = {processor}, map = {same}, bound = {same}>"))
}

/// Whether a loop says which of a GPU's processors each of its axes takes.
pub fn is_mapped(op: Op) -> bool {
    let mut maps = op.attribute("mapping").and_then(AttributeExt::as_array).into_iter().flatten();
    maps.any(|map| map.type_id() == dim_map("block_x").type_id())
}

/// What an op does to memory, if that is known. A check only ends the run.
pub fn memory_effects(op: Op) -> Option<Vec<Effect>> {
    op.effects_but(|op| is_pure_call(op) || op.name() == "cf.assert")
}

pub fn is_defined_in(value: Value, op: Op) -> bool {
    let holder = value.argument_of().or_else(|| value.producer()?.parent());
    holder.is_some_and(|holder| holder == op || holder.ancestors().contains(&op))
}

/// Whether each turn of a loop has a buffer to itself.
pub fn is_allocated_in(buffer: Value, op: Op) -> bool {
    buffer.origins().into_iter().all(|it| it.is_allocation() && is_defined_in(it, op))
}

/// Whether a value is a global that nothing may write.
pub fn is_constant(value: Value) -> bool {
    let global = value.producer().filter(|op| op.name() == GLOBAL).and_then(|op| {
        let module = op.ancestors().find(|it| it.name() == "builtin.module")?;
        Symbols::of(module).get(&op.text_attribute("name")?)
    });
    global.is_some_and(|global| global.attribute("constant").is_some())
}

/// Outside a kernel, a global is a buffer like any other, and is copied in and out.
pub fn hoist_globals(kernel: Op, is_chosen: impl Fn(Value) -> bool) {
    for global in kernel.find_all(GLOBAL).into_iter().filter(|op| is_chosen(op.result())) {
        global.replace(&Builder::before(kernel).copy(global, &mut Mapping::default()).results());
    }
}

/// Whether a value of the host means the same on the device, once its memory has been copied.
fn can_pass(value: Value) -> bool {
    let is_pointer = |of: Type| of.is_buffer() || matches!(of.dialect_name(), "llvm" | "ptr");
    !is_pointer(MemRef::of(value.r#type()).map_or(value.r#type(), |memref| memref.element))
}

/// Whether a loop needs nothing that only the host has.
pub fn can_run(op: Op) -> bool {
    let functions = callees(op);
    let mut ops = functions.iter().copied().chain([op]).flat_map(Op::walk);
    // Outlining would give the device a variable of its own.
    let is_whole = |it: &Op| it.region_block(0).is_some() && it.find_all(GLOBAL).is_empty();
    let mut used = op.walk().into_iter().flat_map(Op::operands);
    functions.iter().all(is_whole)
        && used.all(|value| can_pass(value) || is_defined_in(value, op))
        && !ops.any(|op| matches(HOST_ONLY, op.name()))
}

/// The outermost `scf.parallel` loops of the host that a GPU can run, and that are not mapped yet.
pub fn loops(module: Op) -> Vec<Op> {
    let mut loops = module.find_all("scf.parallel");
    loops.retain(|&op| !is_on_device(op) && can_run(op));
    let kernels = [loops.clone(), module.find_all("gpu.launch")].concat();
    let called = kernels.iter().flat_map(|&kernel| callees(kernel));
    let taken: HashSet<_> = called.chain(loops.iter().copied()).collect();
    loops.retain(|&op| !is_mapped(op) && !op.ancestors().any(|outer| taken.contains(&outer)));
    loops
}

/// The functions that `op` calls, and those that they call.
pub fn callees(op: Op) -> HashSet<Op> {
    let (mut found, mut pending) = (HashSet::new(), vec![op]);
    while let Some(caller) = pending.pop() {
        // `kernel-inline-math` has the definitions of the math library's functions.
        let calls = caller.find_all("func.call").into_iter().filter(|&call| !is_library_math(call));
        let called = calls.filter_map(Op::callee);
        pending.extend(called.filter(|&function| found.insert(function)).collect_vec());
    }
    found
}

/// The names of a launch's module and kernel.
pub fn kernel_named_by(launch: Op) -> Option<(String, String)> {
    nested_symbol(launch.attribute("kernel")?)
}
