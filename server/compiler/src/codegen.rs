//! The steps after the LLVM dialect: LLVM IR, optimized LLVM IR and assembly.

use crate::{
    Outcome,
    assistant::leftovers,
    gpu,
    ir::{AttributeExt, Op, string_attr},
    llvm::{Cpu, LlvmModule, Machine},
    lowering::Lowering,
    passes,
    report::{Reporter, timed_step},
    session::stopped_by_until,
    signatures::Signatures,
};
use lowerdeck_api::{Diagnostic, Request, Step, StepKind};
use lowerdeck_runtime::{Program, checks::Checks};
use std::time::Instant;

pub fn generate(mut lowering: Lowering<'_, '_>, cpu: &Cpu) -> Outcome {
    try_generate(&mut lowering, cpu).unwrap_or_else(|error| {
        // MLIR's own error has a place.
        lowering.reporter.forward_mlir();
        if !lowering.reporter.has_errors() {
            lowering.reporter.report(error);
        }
        Err(Vec::new())
    })
}

fn try_generate(lowering: &mut Lowering<'_, '_>, cpu: &Cpu) -> Result<Outcome, Diagnostic> {
    let root = lowering.root();
    if let Some((op, message)) = leftovers::constant_without_data(&root.walk()) {
        return Err(Diagnostic::error(message).at(lowering.reporter.position_of(op.location())));
    }
    let has_kernels = !gpu::children(root, "gpu.module").is_empty();
    let back_end = if has_kernels { gpu::generate } else { for_host };
    back_end(lowering, cpu).map_err(Diagnostic::error)
}

/// A `builtin.module` or a `gpu.module` in LLVM IR.
pub fn translate<'m>(
    op: Op,
    machine: &'m Machine,
    request: &Request,
) -> Result<LlvmModule<'m>, String> {
    if op.name() == "gpu.module" {
        // Without a layout, an i64 would be aligned to four bytes and loaded in halves.
        op.set_attribute("llvm.data_layout", string_attr(&machine.data_layout()));
    }
    let mut module =
        LlvmModule::translate(op, machine).ok_or("The module does not translate to LLVM IR.")?;
    if request.fast_math {
        let root = op.ancestors().last().unwrap_or(op);
        let keep_order = root.attribute(passes::INLINED_MATH).is_some();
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

fn for_host(lowering: &mut Lowering<'_, '_>, cpu: &Cpu) -> Result<Outcome, String> {
    let root = lowering.root();
    let Lowering { request, reporter, .. } = lowering;
    let level = request.opt_level.unwrap_or(2);
    let machine = Machine::new(cpu, level)?;

    let step =
        Timed::start("translate-to-llvm-ir", "Translate the LLVM dialect to LLVM IR", reporter);
    let mut module = translate(root, &machine, request)?;
    let text = module.text();
    let is_scalable = text.contains("<vscale x ");
    step.finish_with_ir(&module, text, reporter);
    // LLVM would abort.
    if is_scalable && !cpu.has_scalable_vectors {
        let message = format!(
            "The trace ends here: `{}` has no scalable vectors. Set `cpu` to one that has, such as \
             `neoverse-v2`.",
            cpu.name
        );
        reporter.report(Diagnostic::warning(message));
        return Ok(Err(vec![Diagnostic::error("This machine cannot run scalable vectors.")]));
    }

    let summary = format!("Run LLVM's optimizer at -O{level}");
    let step = Timed::start("optimize-llvm-ir", &summary, reporter);
    module.optimize_for_host()?;
    step.finish_with_ir(&module, module.text(), reporter);
    if request.until == Some(StepKind::LlvmIr) {
        return Ok(Err(stopped_by_until()));
    }

    let summary = format!("Choose instructions and registers for {}", cpu.name);
    let step = Timed::start("emit-assembly", &summary, reporter);
    let program = program(&lowering.signatures, &module, cpu);
    let assembly = module.assembly()?;
    let object = LlvmModule::assemble(&assembly, &machine)?;
    step.finish_with_code(StepKind::Asm, assembly, lowering.reporter);
    Ok(Ok(Program { object, device: gpu::unpack(lowering, cpu), ..program }))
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
    }
}

/// Instructions are indented; directives begin with a dot. In PTX, one may begin with its
/// predicate.
pub fn instruction(line: &str) -> Option<&str> {
    let begins = |c: char| c.is_ascii_alphabetic() || c == '@';
    line.strip_prefix('\t').filter(|line| line.starts_with(begins))
}

/// A step whose clock is running.
pub struct Timed<'a> {
    name: &'a str,
    summary: &'a str,
    start: Instant,
}

impl<'a> Timed<'a> {
    pub fn start(name: &'a str, summary: &'a str, reporter: &mut Reporter<'_>) -> Self {
        reporter.begin(name);
        Self { name, summary, start: Instant::now() }
    }

    fn stop(self, kind: StepKind) -> Step {
        timed_step(self.name, self.summary, kind, self.start.elapsed())
    }

    pub fn finish_with_code(self, kind: StepKind, text: String, reporter: &mut Reporter<'_>) {
        let ops = text.lines().filter_map(instruction).count();
        reporter.step(Step { ops, ..self.stop(kind) }, text);
    }

    pub fn finish_with_ir(
        self,
        module: &LlvmModule<'_>,
        text: String,
        reporter: &mut Reporter<'_>,
    ) {
        let step = self.stop(StepKind::LlvmIr);
        reporter.forward_mlir();
        reporter.step(Step { ops: module.instructions().count(), ..step }, text);
    }
}
