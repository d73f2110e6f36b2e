//! The devices that code is made for. Each is one type with the methods of [`Backend`].

mod cpp;
mod cpu;
mod cuda;
mod interface;
mod steps;
mod translation;

pub use cpp::show_cpp;
pub use cuda::simulate_only;
pub use interface::{Backend, Lowered, Subject};
pub use steps::instruction;
pub use translation::{program, translate};

use crate::{Outcome, Stop, report::Reporter, task::Task};
use lowerdeck_api::{Diagnostic, Kind, StepKind, Target};
use lowerdeck_mlir::{Op, missing_resource};
use lowerdeck_runtime::{Program, missing_symbols};
use steps::Timed;

/// The CPU takes any module, so it comes last.
pub const ALL: [&dyn Backend; 2] = [&cuda::Cuda, &cpu::Cpu];

/// The one whose rules the planner follows.
pub fn for_target(target: Target) -> &'static dyn Backend {
    ALL.into_iter().find(|it| it.target() == target).expect("each target has a back end")
}

/// The one that a lowered module is for. A source may name a GPU whatever the target, and a
/// program for a GPU may have nothing to give it.
pub fn for_module(root: Op) -> &'static dyn Backend {
    ALL.into_iter().find(|it| it.takes(root)).expect("the CPU takes any module")
}

/// The steps after MLIR, and the program that they give.
pub fn generate(mut lowered: Lowered, task: &Task, reporter: &mut Reporter<'_>) -> Outcome {
    let assertions = std::mem::take(&mut lowered.assertions);
    let program = run_steps(&lowered, task, reporter).map_err(|stop| {
        // MLIR's own error has a place.
        reporter.forward_mlir(Kind::Codegen);
        reporter.go_on().err().unwrap_or(stop)
    })?;
    Ok(Program {
        links: missing_symbols(&program).is_empty(),
        assertions,
        flops: lowered.flops,
        ..program
    })
}

fn run_steps(lowered: &Lowered, task: &Task, reporter: &mut Reporter<'_>) -> Outcome {
    let (root, request) = (lowered.module.root(), task.request());
    refuse_missing_data(root, reporter)?;
    let backend = for_module(root);
    let (subject, [translating, optimizing]) = (backend.subject(root, task)?, backend.summaries());

    let step = Timed::start("translate-to-llvm-ir", translating, reporter);
    let mut module = translate(subject.op, &subject.machine, request)?;
    if subject.op == root {
        module.set_weights_aside();
    }
    let text = module.text();
    let obstacle = backend.obstacle(&text, task);
    step.finish_with_ir(&module, text, reporter);
    if let Some((warning, stop)) = obstacle {
        reporter.report(warning);
        return Err(stop);
    }

    let summary = match &request.llvm_passes {
        Some(passes) => format!("{optimizing} with -passes={passes}"),
        None => format!("{optimizing} at -O{}", task.opt_level()),
    };
    let step = Timed::start("optimize-llvm-ir", &summary, reporter);
    backend.optimize(&mut module, task)?;
    step.finish_with_ir(&module, module.text(), reporter);
    if request.until == Some(StepKind::LlvmIr) {
        return Err(Stop::as_asked());
    }

    let program = backend.emit(module, &subject, lowered, task, reporter)?;
    // A pipeline may have made a device's code itself, and left the rest to another back end.
    let mut embedded = ALL.iter().filter(|_| program.device.is_none());
    let device = embedded.find_map(|it| it.unpack(lowered, task, reporter));
    Ok(Program { device: program.device.or(device), ..program })
}

fn refuse_missing_data(root: Op, reporter: &Reporter<'_>) -> Result<(), Diagnostic> {
    let missing = |op: Op| Some((op, missing_resource(op.attribute("value")?)?));
    let Some((op, name)) = root.walk().into_iter().find_map(missing) else { return Ok(()) };
    // A context numbers the names that it has met before.
    let message = match name.starts_with("__elided__") {
        true => "This constant was elided when the IR was printed, so its values are lost. Print \
                 the IR again without `--mlir-elide-elementsattrs-if-larger`, or with a larger \
                 `print.elide`."
            .into(),
        false => format!(
            "`dense_resource<{name}>` has no data. It belongs in the `dialect_resources` at the \
             file's end, which `--mlir-elide-resource-strings-if-larger` leaves out."
        ),
    };
    Err(Diagnostic::error(Kind::Codegen, message).at(reporter.position_of(op.location())))
}
