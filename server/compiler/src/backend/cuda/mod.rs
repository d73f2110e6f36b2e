//! The back end for NVIDIA's GPUs. The trace follows the kernels, and the host's code is compiled
//! with no steps of its own.

mod modules;
mod rules;
mod simulation;

pub use simulation::simulate_only;

use super::{Backend, Lowered, Subject, program, steps::Timed, translate};
use crate::{
    Outcome, Stop,
    census::Census,
    report::Reporter,
    rule::{Room, Rule},
    task::Task,
};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Kind, Request, StepKind, Target};
use lowerdeck_llvm::{Arch, Cpu, LlvmError, LlvmModule, Machine};
use lowerdeck_mlir::Op;
use lowerdeck_runtime::{
    Program,
    gpu::{DeviceProgram, LIBDEVICE_PREFIX},
};
use lowerdeck_text::words;
use modules::children;
use simulation::simulate;

/// In a block.
const DEFAULT_THREADS: u64 = 256;
/// The driver defines these.
const SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

pub struct Cuda;

impl Backend for Cuda {
    fn target(&self) -> Target {
        Target::Gpu
    }

    fn rules(&self, room: Room) -> &'static [Rule] {
        rules::of(room)
    }

    fn values(&self, request: &Request, _: &Cpu, _: &Census) -> Vec<(&'static str, String)> {
        let listed = |list: &Option<Vec<u64>>| list.clone().filter(|list| !list.is_empty());
        let threads = listed(&request.tile_size).unwrap_or(vec![DEFAULT_THREADS]);
        let elements = listed(&request.unroll_factors).map(|list| list.iter().product::<u64>());
        vec![
            ("$threads", threads.iter().join("x")),
            ("$elements", elements.map_or("auto".into(), |count| count.to_string())),
            ("$arch", Arch::requested(request).ok().flatten().unwrap_or_default().name),
        ]
    }

    fn warn_if_unused(&self, lowered: &Census) -> Option<Diagnostic> {
        let why = "Nothing here becomes a kernel, so the code is for the CPU. A GPU takes \
                   elementwise tf ops, linalg ops, and parallel loops that need no host.";
        let warning = Diagnostic::warning(Kind::Ignored, why);
        let warning = warning.with_facts(|it| it.setting = Some("target".into()));
        (!lowered.has("gpu.module gpu.binary")).then_some(warning)
    }

    fn takes(&self, root: Op) -> bool {
        !children(root, "gpu.module").is_empty()
    }

    fn subject(&self, root: Op, task: &Task) -> Result<Subject, Stop> {
        if children(root, "gpu.module").into_iter().any(modules::is_foreign) {
            return Err(Stop::cannot_run("Only kernels for NVIDIA's GPUs can be run."));
        }
        let apart =
            || Diagnostic::error(Kind::Codegen, "The program's kernels are not in one module.");
        let op = modules::merge(root).ok_or_else(apart)?;
        Ok(Subject {
            op,
            machine: Machine::for_gpu(&Arch::of(op, task.request())?, task.opt_level())?,
        })
    }

    fn summaries(&self) -> [&'static str; 2] {
        [
            "Translate the kernels to LLVM IR",
            "Link what the kernels need of libdevice, and optimize",
        ]
    }

    fn optimize(&self, module: &mut LlvmModule<'_>, task: &Task) -> Result<(), LlvmError> {
        module.keep_own_names();
        module.link_libdevice(task.libdevice)?;
        module.hide_all_but_kernels();
        module.optimize()
    }

    fn emit(
        &self,
        module: LlvmModule<'_>,
        &Subject { op: kernels, .. }: &Subject,
        lowered: &Lowered,
        task: &Task,
        reporter: &mut Reporter<'_>,
    ) -> Outcome {
        let (request, cpu) = (task.request(), &task.cpu);
        let arch = Arch::of(kernels, request)?;
        let summary = format!("Choose PTX instructions for {}", arch.name);
        let step = Timed::start("emit-ptx", &summary, reporter);
        let ptx = module.assembly()?;
        if let Some(warning) = undefined_functions(&ptx, task) {
            reporter.report(warning);
        }
        step.finish_with_code(StepKind::Ptx, ptx.clone(), reporter);

        reporter.begin("compiling the host's code");
        let mut places = Vec::new();
        let simulation = simulate(kernels, cpu, request, reporter, &mut places)
            .map(|object| vec![object.into()]);
        modules::embed(kernels, &ptx, &arch);
        // Its time is not what a run reports, so it gets little of the compiler's.
        let host = Machine::new(cpu, task.opt_level().min(1))?;
        let mut module = translate(lowered.module.root(), &host, request)?;
        module.optimize_for_host()?;
        let program = program(&lowered.signatures, &module, cpu);
        let device = Some(DeviceProgram { arch: arch.name, ptx: vec![ptx], simulation, places });
        Ok(Program { object: module.object()?, device, ..program })
    }

    fn unpack(
        &self,
        lowered: &Lowered,
        task: &Task,
        reporter: &mut Reporter<'_>,
    ) -> Option<DeviceProgram> {
        let (names, ptx): (Vec<_>, Vec<_>) =
            modules::embedded(lowered.module.root()).into_iter().unzip();
        let arch = ptx.first()?.split_once("\n.target ")?.1.split([',', '\n']).next()?.to_owned();
        let request = task.request();
        for (name, text) in names.iter().zip(&ptx).filter(|_| request.until != Some(StepKind::Asm))
        {
            let summary = format!("The PTX that `@{name}` holds");
            let step = Timed::start("unpack-ptx", &summary, reporter);
            step.finish_with_code(StepKind::Ptx, text.clone(), reporter);
        }
        let modules = lowered.before_binaries.as_ref().map(|it| children(it.root(), "gpu.module"));
        let mut places = Vec::new();
        let simulation = names.iter().map(|name| {
            let module = modules.iter().flatten().find(|it| it.symbol().as_ref() == Some(name));
            let why =
                "A `gpu.binary` cannot be simulated. Start from a text that has its `gpu.module`.";
            let module = module.ok_or_else(|| Diagnostic::error(Kind::CannotRun, why))?;
            simulate(*module, &task.cpu, request, reporter, &mut places).map(Into::into)
        });
        Some(DeviceProgram { arch, simulation: simulation.try_collect(), ptx, places })
    }
}

fn undefined_functions(ptx: &str, task: &Task) -> Option<Diagnostic> {
    let declared = ptx.lines().filter(|line| line.starts_with(".extern .func"));
    let names = declared.filter_map(|line| line.trim_end_matches("()").split_whitespace().last());
    let names = names.filter(|name| !SYSTEM_CALLS.contains(name)).collect_vec();
    let advice = match names.first()?.starts_with(LIBDEVICE_PREFIX) && task.libdevice.is_none() {
        true => {
            "which NVIDIA's libdevice defines. Install it with scripts/setup, or with \
             conda-forge's `cuda-nvvm-tools` and CUDA_HOME"
        }
        false => "which nothing on the device defines",
    };
    let first = names[0];
    let names = words::list(names.iter().take(8).map(|name| format!("`{name}`")), "and");
    let message = format!("A card cannot load this PTX: it calls {names}, {advice}.");
    Some(Diagnostic::warning(Kind::MissingSymbol, message).of_symbol(first))
}
