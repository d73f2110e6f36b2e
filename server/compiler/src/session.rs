//! One request, from its text to its program.

use crate::{
    Event, Outcome,
    auto::Rehearsal,
    codegen, gpu,
    ir::{Op, context},
    kernels,
    llvm::{self, Cpu},
    lowering::Lowering,
    pipeline::{self, Reading},
    report::Reporter,
    risk::Risk,
    source::{self, Placeholders, Source},
};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Language, Request, Step, StepKind};
use lowerdeck_runtime::{Program, checks::Checks, missing_symbols};
use std::sync::atomic::{AtomicUsize, Ordering};

static MAX_PASSES: AtomicUsize = AtomicUsize::new(1000);

/// Sets how many entries a given pipeline may have, for this process.
pub fn limit_passes(most: usize) {
    MAX_PASSES.store(most, Ordering::Relaxed);
}

/// The text as submitted, or the named kernel's template.
fn submitted(request: &Request) -> Result<&str, String> {
    match &request.kernel {
        Some(name) => Ok(&kernels::find(name)?.source),
        None => Ok(request.source.as_deref().unwrap_or_default()),
    }
}

/// Step 0, which takes no compiler. Fails if the request names a kernel that there is not.
pub fn source_step(request: &Request) -> Result<Step, String> {
    let text = submitted(request)?;
    let (lines, text) = (text.lines().count(), Some(text.into()));
    Ok(Step { name: "source".into(), changed: true, lines, text, ..Step::default() })
}

fn placeholders(request: &Request, text: &str) -> Option<Placeholders> {
    let kernel = request.kernel.as_deref().and_then(|name| kernels::find(name).ok());
    let elem_type = request.elem_type.or(kernel.map(kernels::default_elem_type))?;
    let output_type =
        request.output_type.unwrap_or_else(|| kernels::default_output_type(text, elem_type));
    Some(Placeholders { target: request.target, elem_type, output_type })
}

/// Sets MLIR and LLVM up, once. The runtime's JIT needs LLVM's targets too.
pub fn initialize() {
    llvm::initialize();
    pipeline::load_registry();
    context();
}

/// Compiles as far as the request asks, and tells `sink` of each step after step 0.
pub fn compile(request: &Request, sink: &mut dyn FnMut(Event)) -> Outcome {
    compile_rehearsed(request, Rehearsal::default(), sink)
}

/// As [`compile`], where `auto` begins with the passes that a rehearsal has found.
pub fn compile_rehearsed(
    request: &Request,
    rehearsal: Rehearsal,
    sink: &mut dyn FnMut(Event),
) -> Outcome {
    initialize();
    if request.until == Some(StepKind::Source) {
        return Err(stopped_by_until());
    }
    if request.language == Language::Log {
        crate::log::read(request, sink);
        return Err(vec![Diagnostic::error("A log is only shown: there is nothing to run.")]);
    }
    match prepare(request) {
        Ok((reading, source, cpu)) => {
            compile_source(reading, rehearsal, &cpu, &mut Reporter::new(source, sink))
        }
        Err(message) => {
            sink(Event::Diagnostic(Diagnostic::error(message)));
            Err(Vec::new())
        }
    }
}

pub fn prepare(request: &Request) -> Result<(Reading, Source, Cpu), String> {
    if request.language == Language::Log {
        return Err("A log is only shown: it is not compiled.".into());
    }
    let text = submitted(request)?;
    crate::rewrites::choose(request);
    let reading = pipeline::read_request(request)?;
    let most = MAX_PASSES.load(Ordering::Relaxed);
    if reading.entries.len() > most {
        return Err(format!("The pipeline is over the limit of {most} passes (`--max-passes`)."));
    }
    gpu::Arch::requested(request)?;
    let source = match request.language {
        Language::Graphdef => Source::new(text, None, None)?,
        _ => Source::new(text, reading.request.part, placeholders(request, text))?,
    };
    Ok((reading, source, Cpu::named(request.cpu.as_deref())?))
}

pub fn stopped_by_until() -> Vec<Diagnostic> {
    vec![Diagnostic::warning("Nothing is run: `until` stops before there is machine code.")]
}

fn compile_source(
    reading: Reading,
    rehearsal: Rehearsal,
    cpu: &Cpu,
    reporter: &mut Reporter<'_>,
) -> Outcome {
    let Reading { request, entries, rest, entry, warnings } = reading;
    for warning in warnings.into_iter().unique_by(|warning| warning.message.clone()) {
        reporter.report(warning);
    }
    context().set_allow_unregistered_dialects(request.allow_unregistered);

    let (module, first) = source::read(&request, reporter).ok_or_else(Vec::new)?;
    let checks = match Risk::of(Op::of_module(&module), &entries) {
        Risk::None => Checks::Needless,
        _ => Checks::Due,
    };
    let mut lowering = Lowering::start(module, first, entry, &request, reporter);
    let leftovers = match rest {
        None => lowering.run_given(entries),
        Some(mode) => lowering.run_planned(entries, mode, cpu, rehearsal),
    };
    let leftovers = leftovers.ok_or_else(Vec::new)?;
    if request.until == Some(StepKind::Mlir) {
        return Err(stopped_by_until());
    }
    if !leftovers.is_empty() {
        return Err(leftovers);
    }
    let assertions = std::mem::take(&mut lowering.assertions);
    let program = codegen::generate(lowering, cpu)?;
    Ok(Program { links: missing_symbols(&program).is_empty(), assertions, checks, ..program })
}
