//! `convert-complex-to-standard` writes each function as its textbook formula. That cancels near a
//! pole or a zero, and overflows where the result would not. The math library's forms do neither.

use super::{
    apart::module_of,
    fault::{Fault, spoiled},
};
use crate::{
    gpu,
    kernel::inline_math::{INLINED_MATH, call_libdevice, inline},
    math_library::Library,
    rename_libm_functions::hides_library,
};
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Failure, Op, Options, Pass, RENAMED, Symbols, Type, TypeExt, Value, attr,
    function_type, symbol, ty, types_of,
};

pub const FAULT: Fault = Fault {
    mark: "<complex-functions>",
    spoils,
    culprits: "convert-complex-to-standard sparsifier",
    way: "avoid-complex-functions",
    pass: Some(Pass {
        name: "avoid-complex-functions",
        summary: "Take complex functions from the math library, which is right near poles and limits",
        options: &[],
        run,
    }),
};

const FUNCTIONS: &str = "cos div exp expm1 log log1p pow powi rsqrt sign sin sqrt tan tanh";

fn function_of(op: Op) -> Option<&'static str> {
    op.name().strip_prefix("complex.").filter(|name| FUNCTIONS.split(' ').contains(name))
}

fn spoils(op: Op) -> bool {
    function_of(op).is_some()
        && op.result().r#type().complex_part().and_then(TypeExt::elem_type).is_some()
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let mut library = Library::default();
    for (holder, ops) in
        spoiled(module, spoils).into_iter().chunk_by(|&op| module_of(op)).into_iter()
    {
        // The library's forms call libm, whose names the module may have taken.
        for own in holder.body().ops().into_iter().filter(|&op| hides_library(op)) {
            own.rename(&(own.symbol().unwrap_or_default() + RENAMED));
        }
        let mut symbols = Symbols::of(holder);
        ops.for_each(|op| spell_out(as_call(op), &mut library, &mut symbols));
        module.set_attribute(INLINED_MATH, attr("unit"));
    }
    Ok(())
}

/// Replaces an op with a call of the library, which has no functions for parts of 16 bits.
fn as_call(op: Op) -> Op {
    let (b, of) = (Builder::before(op), op.result().r#type());
    let (working, suffix) = match of == ty("complex<f64>") {
        true => (of, "c128"),
        false => (ty("complex<f32>"), "c64"),
    };
    let operands = op.operands().into_iter().map(|value| convert(b, value, working)).collect_vec();
    let function = function_of(op).map_or("", |name| if name == "powi" { "pow" } else { name });
    let call = b.op("func.call", &operands, &[working]);
    let call = call.attr("callee", symbol(&format!("{function}_{suffix}"))).build();
    op.replace(&[convert(b, call.result(), of)]);
    call
}

/// From a complex number or an integer.
fn convert(b: Builder, value: Value, to: Type) -> Value {
    let Some(part) = to.complex_part().filter(|_| value.r#type() != to) else { return value };
    let parts = match value.r#type().complex_part() {
        Some(own) => ["complex.re", "complex.im"].map(|name| {
            let resize = if own.bits() < part.bits() { "arith.extf" } else { "arith.truncf" };
            b.convert(resize, b.convert(name, value, own), part)
        }),
        None => [b.convert("arith.sitofp", value, part), b.number(0, part)],
    };
    b.op("complex.create", &parts, &[to]).value()
}

fn spell_out(call: Op, library: &mut Library, symbols: &mut Symbols) {
    let name = call.text_attribute("callee").unwrap_or_default();
    let wanted = function_type(&types_of(&call.operands()), &types_of(&call.results()));
    // Where the module has a `@ctanh` of its own, the one for a GPU stands in for libm's.
    let is_taken = symbols.get(&name).is_some_and(|function| {
        !function.blocks().is_empty() || function.function_type() != Some(wanted)
    });
    let on_device = gpu::is_on_device(call);
    match library.get(&name, on_device || is_taken) {
        Some(definition) => {
            let calls = inline(call, definition).into_iter().filter(|op| op.name() == "func.call");
            calls.collect_vec().into_iter().for_each(|call| spell_out(call, library, symbols));
        }
        None if on_device => call_libdevice(call, &name, symbols),
        None => symbols.declare(&name, wanted),
    }
}
