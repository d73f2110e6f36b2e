//! Replaces math functions with their definitions in op_definitions/math. Left to LLVM, each would
//! be a call to libm for each lane.

use crate::{
    gpu,
    math_library::{self, Library, callee, is_library_math, is_pasted},
    schedule::named,
};
use lowerdeck_mlir::{
    Builder, Failure, Mapping, Op, Options, Pass, Symbols, Type, attr, function_type, symbol,
    types_of,
};
use lowerdeck_runtime::gpu::LIBDEVICE_PREFIX;
use std::collections::HashSet;

pub const PASS: Pass = Pass {
    name: "kernel-inline-math",
    summary: "Replace exp, tanh and their kin with polynomials that can be vectorized",
    options: &[(
        "only",
        "",
        "`calls` leaves the ops of `math` and `arith` as they are, and `scheduled` all that no scheduled op holds",
    )],
    run,
};

/// Marks a module whose float ops must not be regrouped: the polynomials rely on how each rounds.
pub const INLINED_MATH: &str = "kernel.inlined_math";

const MAX_DEPTH: usize = 16;

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let (only_calls, only_scheduled) = match options.text("only") {
        "" => (false, false),
        "calls" => (true, false),
        "scheduled" => (false, true),
        _ => return Err(Failure::at(module, "`only` is `calls` or `scheduled`, or left out.")),
    };
    // Beside ops of the program's own, a function's name does not make it the library's.
    let is_pasted = |op: Op| !only_scheduled && is_pasted(op);
    let mut library = Library::default();
    Symbols::in_each_module(module, |mut symbols| {
        let functions = symbols.functions("func.func").into_iter();
        let (math, kernels): (Vec<Op>, Vec<Op>) = functions.partition(|&op| is_pasted(op));
        // The module's own definitions stay functions where they need not be vectorized.
        let kept = math.iter().copied().filter(|_| only_calls);
        let ops = kernels.into_iter().chain(kept).flat_map(Op::walk);
        let ops = ops.filter(|op| !only_scheduled || op.ancestors().any(named::is_named));
        let ops =
            ops.filter(|&op| (!only_calls || op.name() == "func.call") && is_library_math(op));
        let mut pending: Vec<_> = ops.map(|op| Use { op, depth: 0, in_library: false }).collect();
        let mut libm_calls = Vec::new();

        while let Some(Use { op, depth, in_library }) = pending.pop() {
            let Some(name) = callee(op) else { continue };
            let on_device = gpu::is_on_device(op);
            // The module's own definition wins, so a person can paste one and change it. But where
            // the library calls `@sin`, it means libm's.
            let is_meant = |function: &Op| match math_library::defines(&name) {
                true => is_pasted(*function),
                false => !in_library,
            };
            let own = symbols.get(&name).filter(|it| !it.blocks().is_empty()).filter(is_meant);
            let Some(definition) = own.or_else(|| library.get(&name, on_device)) else {
                match on_device {
                    true => call_libdevice(op, &name, &mut symbols),
                    false => libm_calls.push((op, name)),
                }
                continue;
            };
            let wanted = type_of_call(op);
            if definition.function_type() != Some(wanted) {
                return Err(Failure::at(op, format!("`@{name}` must have the type `{wanted}`.")));
            }
            if own.is_some_and(|own| own.blocks().len() > 1 || (only_calls && !on_device)) {
                if op.name() != "func.call" {
                    let results = types_of(&op.results());
                    op.replace(&Builder::before(op).call(&name, &op.operands(), &results));
                }
                continue;
            }
            if depth == MAX_DEPTH {
                return Err(Failure::at(
                    op,
                    format!("`@{name}` calls itself, so it cannot be inlined."),
                ));
            }
            // A definition may use a `math` op, such as the one that it stands for, as it is.
            let calls = inline(op, definition).into_iter().filter(|op| op.name() == "func.call");
            pending.extend(calls.map(|op| Use { op, depth: depth + 1, in_library: own.is_none() }));
            module.set_attribute(INLINED_MATH, attr("unit"));
        }
        for (call, name) in libm_calls {
            symbols.declare_foreign(&name, type_of_call(call));
            call.set_attribute("callee", symbol(&name));
        }
        erase_unused(module, math);
        Ok(())
    })
}

/// An op that stands for a function, inside this many definitions that were inlined.
struct Use {
    op: Op,
    depth: usize,
    /// The last of those was the library's.
    in_library: bool,
}

fn type_of_call(op: Op) -> Type {
    function_type(&types_of(&op.operands()), &types_of(&op.results()))
}

/// In place of a call of libm. `convert-gpu-to-nvvm` would look for a `func.func` under the name
/// of its C wrapper.
pub(crate) fn call_libdevice(call: Op, name: &str, symbols: &mut Symbols) {
    let (name, results) = (format!("{LIBDEVICE_PREFIX}{name}"), types_of(&call.results()));
    call.replace(&symbols.call_in_llvm(Builder::before(call), &name, &call.operands(), &results));
}

/// Gives the new ops, which take the location of the one that they replace.
pub(crate) fn inline(op: Op, definition: Op) -> Vec<Op> {
    let (b, mut mapping) = (Builder::before(op), Mapping::default());
    mapping.extend(&definition.body().arguments(), &op.operands());
    let (body, returned) = definition.body().contents();
    let copies: Vec<_> = body.into_iter().flat_map(|op| b.copy(op, &mut mapping).walk()).collect();
    copies.iter().for_each(|copy| copy.set_location(b.location));
    op.replace(&mapping.all(&returned));
    copies
}

/// Drops the module's own math functions, unless something else still refers to one.
fn erase_unused(module: Op, math: Vec<Op>) {
    let others = module.walk().into_iter().filter(|op| !op.ancestors().any(|f| math.contains(&f)));
    let references = others.filter(|op| matches!(op.name(), "func.call" | "func.constant"));
    let used: HashSet<_> = references
        .filter_map(|op| op.text_attribute("callee").or(op.text_attribute("value")))
        .collect();
    let is_needed = |function: &Op| {
        function.symbol().is_some_and(|name| used.contains(&name))
            || function.text_attribute("sym_visibility").is_none_or(|it| it == "public")
    };
    if !math.iter().any(is_needed) {
        math.into_iter().for_each(Op::erase);
    }
}
