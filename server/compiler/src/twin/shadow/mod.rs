//! Gives each value and each byte of an LLVM module a shadow, which tells whether it is poison or
//! was never written, and each pointer the block that it may reach.
//!
//! The module has not been optimized, so each access and each op of the source is still there.

mod arithmetic;
mod calls;
mod emit;
mod function;
mod library;
mod memory;
mod taint;
mod values;

use emit::{Emit, QUICK};
use function::Function;
use lowerdeck_api::{Diagnostic, Kind};
use lowerdeck_llvm::{
    LlvmModule,
    handles::{Opcode::*, Val},
};
use lowerdeck_passes::checks::{Ledger, Risk, guards::is_guard};
use taint::Taint;

/// An instruction's line is its place, counted from 1.
fn place_of(instruction: Val) -> u32 {
    instruction.line().wrapping_sub(1)
}

/// With `inlines` the checks are fit to be optimized. An error's message is a clause.
pub fn add(
    module: &mut LlvmModule<'_>,
    ledger: &mut Ledger<'_>,
    risk: Risk,
    inlines: bool,
) -> Result<(), Diagnostic> {
    let functions = module.definitions();
    functions.iter().copied().for_each(values::forward_parts);
    module.remove_dead_code()?;
    {
        let [here, start] = &[(); 2].map(|()| Emit::new(module, inlines));
        if risk == Risk::Any {
            let taint = &Taint::of(&functions, |it| ledger.may_poison(place_of(it)));
            for &function in &functions {
                let mut f = Function::new(here, start, taint, ledger);
                follow(&mut f, function)?;
                f.replaced.into_iter().for_each(|(old, new)| old.erase(new));
            }
        } else {
            functions.into_iter().for_each(|function| link_guards(here, function));
        }
    }
    module.strip_debug_lines();
    if inlines {
        module.link_text(&stand_ins(module))?;
    }
    Ok(module.verify()?)
}

fn link_guards(b: &Emit<'_>, function: Val) {
    for instruction in function.instructions() {
        if let Some((_, arguments)) = instruction.call().filter(|it| is_guard(&it.0.name())) {
            b.go_before(instruction);
            instruction.erase(b.guard(&arguments));
        }
    }
}

fn stand_ins(module: &LlvmModule<'_>) -> String {
    let text = include_str!("quick.ll");
    let (fixed, read) = text.split_once("; For each size of read.").expect("the file has both");
    let names = module.declared_names();
    let sizes = names.iter().filter_map(|it| it.strip_prefix(QUICK)?.strip_prefix("read."));
    let reads = sizes.flat_map(str::parse).map(|bytes: u64| {
        read.replace("$BYTES", &bytes.to_string()).replace("$BITS", &(8 * bytes).to_string())
    });
    reads.fold(fixed.into(), |all, read| all + &read)
}

fn follow(f: &mut Function<'_, '_>, function: Val) -> Result<(), Diagnostic> {
    let (b, instructions) = (f.here, function.instructions());
    f.start.go_before(instructions[0]);
    let is_outermost = calls::enter(f, function);
    // A coroutine's variables outlive its returns.
    let begins = |it: &Val| it.call().is_some_and(|(callee, _)| callee.name() == "llvm.coro.begin");
    if instructions.iter().any(|it| it.opcode() == Some(LLVMAlloca))
        && !instructions.iter().any(begins)
    {
        let frame = f.start.alloca(b.pointer_type());
        f.start.store(b.null(), frame);
        f.frame = Some(frame);
    }
    let mut phis = Vec::new();
    for instruction in instructions {
        let (opcode, operands) = (instruction.opcode(), instruction.operands());
        if operands.iter().chain([&instruction]).any(|it| it.ty().is_scalable()) {
            return Err(Diagnostic::error(Kind::Unchecked, "it has scalable vectors"));
        }
        b.go_before(instruction);
        f.place = place_of(instruction);
        if matches!(opcode, Some(LLVMSDiv | LLVMUDiv | LLVMSRem | LLVMURem)) {
            arithmetic::check_division(f, instruction);
        }
        let shadow = match (opcode, instruction.call()) {
            (_, Some((callee, arguments))) => call(f, instruction, callee, &arguments),
            (Some(LLVMInvoke | LLVMCallBr), _) => {
                return Err(Diagnostic::error(Kind::Unchecked, "it uses exceptions"));
            }
            (Some(LLVMBr | LLVMSwitch), _) => {
                f.demand_all(&operands, "the branch in");
                None
            }
            (Some(LLVMRet), _) => {
                calls::leave(f, instruction, is_outermost);
                None
            }
            (Some(LLVMStore), _) => {
                let shadow = f.shadow(operands[0]);
                memory::store(f, operands[1], operands[0].ty(), shadow);
                None
            }
            (Some(LLVMLoad), _) => Some(memory::load(f, instruction)),
            (Some(LLVMAtomicRMW | LLVMAtomicCmpXchg), _) => Some(memory::update(f, instruction)),
            (Some(LLVMAlloca), _) => Some(memory::allocate_on_stack(f, instruction)),
            _ if !f.taint.has_shadow(instruction) => None,
            (Some(LLVMPHI), _) => {
                phis.push(instruction);
                Some(b.phi(b.shadow_type(instruction.ty())))
            }
            _ => Some(values::shadow_of(f, instruction)),
        };
        if let Some(mut shadow) = shadow.filter(|_| instruction.ty().is_sized()) {
            if f.ledger.may_poison(f.place) && opcode != Some(LLVMPHI) {
                shadow = arithmetic::with_poison(f, instruction, shadow);
            }
            f.shadows.insert(instruction, shadow);
        }
    }
    for phi in phis {
        for (value, from) in phi.incoming() {
            f.shadow(phi).add_incoming(f.shadow(value), from);
        }
    }
    Ok(())
}

fn call(f: &mut Function<'_, '_>, call: Val, callee: Val, arguments: &[Val]) -> Option<Val> {
    let name = callee.name();
    if is_guard(&name) {
        f.demand_all(&arguments[..1], "an index or a size in");
        f.replaced.push((call, f.here.guard(arguments)));
        return None;
    }
    library::check_printing(f, &name, arguments);
    if callee.is_assembly() || (callee.is_function() && !callee.is_definition()) {
        return library::call(f, call, &name, arguments);
    }
    calls::call(f, call, callee, arguments);
    None
}
