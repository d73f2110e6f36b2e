//! Replaces math functions with their definitions in op_definitions/math. Left to LLVM, each would
//! be a call to libm for each lane.

use super::{
    Failure, Options, Pass, gpu,
    math_library::{self, Library},
    symbols::Symbols,
};
use crate::{
    emit::{function_type, types_of},
    gpu::LIBDEVICE_PREFIX,
    ir::{Builder, Mapping, Op, Value, ValueExt, ValueLike, attr, ty},
};
use std::collections::HashSet;

pub const PASS: Pass = Pass {
    name: "kernel-inline-math",
    summary: "Replace exp, tanh and their kin with polynomials that can be vectorized",
    options: &[("only", "", "`calls` leaves the ops of `math` and `arith` as they are")],
    run,
};

/// Marks a module whose float ops must not be regrouped: the polynomials rely on how each rounds.
pub const INLINED_MATH: &str = "kernel.inlined_math";

const MAX_DEPTH: usize = 16;

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let only_calls = match options.text("only") {
        "" => false,
        "calls" => true,
        _ => return Err(Failure::at(module, "`only` is `calls`, or left out.")),
    };
    let mut library = Library::default();
    Symbols::in_each_module(module, |mut symbols| {
        let functions = symbols.functions("func.func");
        let is_math = |op: &Op| op.symbol().is_some_and(|name| math_library::defines(&name));
        let (math, kernels): (Vec<Op>, Vec<Op>) = functions.into_iter().partition(is_math);
        let ops = kernels.into_iter().flat_map(Op::walk);
        let ops = ops.filter(|op| !only_calls || op.name() == "func.call");
        let mut pending: Vec<_> =
            ops.filter(|&op| callee(op).is_some()).map(|op| (op, 0)).collect();

        while let Some((op, depth)) = pending.pop() {
            let Some(name) = callee(op) else { continue };
            // The module's own definition wins, so a person can paste one and change it.
            let own = symbols.get(&name).filter(|function| function.blocks().len() == 1);
            let own = own.filter(|_| depth > 0 || math_library::defines(&name));
            let wanted = function_type(&types_of(&op.operands()), &types_of(&op.results()));
            let on_device = gpu::is_on_device(op);
            let Some(definition) = own.or_else(|| library.get(&name, on_device)) else {
                match op.name() {
                    "func.call" if depth > 0 && on_device => {
                        call_libdevice(op, &name, &mut symbols)
                    }
                    "func.call" => symbols.declare(&name, wanted),
                    _ => {}
                }
                continue;
            };
            if definition.function_type() != Some(wanted) {
                return Err(Failure::at(op, format!("`@{name}` must have the type `{wanted}`.")));
            }
            if depth == MAX_DEPTH {
                return Err(Failure::at(
                    op,
                    format!("`@{name}` calls itself, so it cannot be inlined."),
                ));
            }
            // A definition may use a `math` op, such as the one that it stands for, as it is.
            let calls = inline(op, definition).into_iter().filter(|op| op.name() == "func.call");
            pending.extend(calls.map(|call| (call, depth + 1)));
            module.set_attribute(INLINED_MATH, attr("unit"));
        }
        erase_unused(module, math);
        Ok(())
    })
}

/// In place of a call of libm. `convert-gpu-to-nvvm` would look for a `func.func` under the name
/// of its C wrapper.
fn call_libdevice(call: Op, name: &str, symbols: &mut Symbols) {
    let (name, results) = (format!("{LIBDEVICE_PREFIX}{name}"), types_of(&call.results()));
    call.replace(&symbols.call_in_llvm(Builder::before(call), &name, &call.operands(), &results));
}

/// Whether this pass would replace an op.
pub fn is_library_math(op: Op) -> bool {
    callee(op).is_some_and(|name| math_library::defines(&name))
}

/// The function that an op calls or stands for: `exp_f32` for a `math.exp` of an f32.
fn callee(op: Op) -> Option<String> {
    let result = || op.result().r#type();
    match op.name() {
        "func.call" => op.text_attribute("callee"),
        "arith.extf" => Some(format!("extf_{}_{}", op.operand(0).r#type(), result())),
        "arith.truncf" if result() == ty("bf16") && is_bf16_arithmetic(op.operand(0)) => {
            Some("round_to_bf16".into())
        }
        "arith.truncf" => Some(format!("truncf_{}_{}", op.operand(0).r#type(), result())),
        name => Some(format!("{}_{}", math_library::function_name(name)?, result())),
    }
}

/// Whether an f32 is the sum, difference, product or quotient of two widened bf16s. If that is a
/// NaN, it is an operand's or the CPU's own, and its low half is zero either way.
fn is_bf16_arithmetic(value: Value) -> bool {
    let is_widened = |operand: &Value| {
        let widening = operand.producer().filter(|op| op.name() == "arith.extf");
        widening.is_some_and(|op| op.operand(0).r#type() == ty("bf16"))
    };
    let is_basic =
        |op: &Op| matches!(op.name(), "arith.addf" | "arith.subf" | "arith.mulf" | "arith.divf");
    value.r#type() == ty("f32")
        && value.producer().filter(is_basic).is_some_and(|op| op.operands().iter().all(is_widened))
}

/// Gives the new ops, which take the location of the one that they replace.
fn inline(op: Op, definition: Op) -> Vec<Op> {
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
            || function.text_attribute("sym_visibility").is_none()
    };
    if !math.iter().any(is_needed) {
        math.into_iter().for_each(Op::erase);
    }
}
