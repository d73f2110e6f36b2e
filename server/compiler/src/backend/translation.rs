//! From the LLVM dialect to LLVM IR, and from the host's LLVM IR to a program.

use crate::signatures::Signatures;
use lowerdeck_api::Request;
use lowerdeck_llvm::{Cpu, LlvmError, LlvmModule, Machine};
use lowerdeck_mlir::{AttributeExt, Op, string_attr};
use lowerdeck_passes::kernel::inline_math::INLINED_MATH;
use lowerdeck_runtime::{Program, checks::Checks};

/// A `builtin.module` or a `gpu.module` in LLVM IR.
pub fn translate<'m>(
    op: Op,
    machine: &'m Machine,
    request: &Request,
) -> Result<LlvmModule<'m>, LlvmError> {
    if op.name() == "gpu.module" {
        // Without a layout, an i64 would be aligned to four bytes and loaded in halves.
        op.set_attribute("llvm.data_layout", string_attr(&machine.data_layout()));
    }
    let mut module = LlvmModule::translate(op, machine)
        .ok_or_else(|| LlvmError("The module does not translate to LLVM IR.".into()))?;
    module.passes.clone_from(&request.llvm_passes);
    if request.fast_math {
        let root = op.ancestors().last().unwrap_or(op);
        let keep_order = root.attribute(INLINED_MATH).is_some();
        module.relax_floats(keep_order, op.walk().into_iter().any(is_non_finite));
    }
    Ok(module)
}

/// Whether an op is an infinity or a NaN. Passes start maxima from those, so the person's promise
/// that their numbers are finite does not cover the code.
fn is_non_finite(op: Op) -> bool {
    let number = op.attribute("value").and_then(|it| it.as_splat().unwrap_or(it).as_float());
    number.is_some_and(|number| !number.is_finite())
}

/// The program that the host's module will be, less its code and what only its source tells.
pub fn program(signatures: &Signatures, module: &LlvmModule<'_>, cpu: &Cpu) -> Program {
    Program {
        object: Vec::new(),
        callables: signatures.callables(|name| module.exported(name)),
        entry: signatures.entry.clone(),
        assertions: Default::default(),
        checks: Checks::Due,
        cpu: cpu.name.clone(),
        features: cpu.features.clone(),
        obstacle: cpu.obstacle.clone(),
        links: false,
        device: None,
        flops: None,
    }
}
