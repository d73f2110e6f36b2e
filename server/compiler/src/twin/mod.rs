//! Builds a program's checked twin: the same source by the same passes, with guards put in before
//! them and shadows after. `docs/internals/checks.md` has the design.

mod shadow;
mod way;

use crate::{
    Settings, backend, census::Census, foreign, planner::Planner, replay::Replay,
    signatures::Signatures, toolchain,
};
use lowerdeck_api::{Diagnostic, Kind, Position, Request, Target};
use lowerdeck_llvm::{Cpu, LlvmModule, Machine};
use lowerdeck_mlir::{Op, silently};
use lowerdeck_passes::checks::{Ledger, Risk, marks};
use lowerdeck_runtime::{Program, checks::Checks};
use lowerdeck_text::pipeline::{self, Entry, Mode};
use serde::{Deserialize, Serialize};
use way::{Lowered, Way};

/// Which twin to build.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Twin {
    /// The passes that made the program.
    pub pipeline: String,
    pub has_kernels: bool,
    /// It takes several times as long to build, and runs tens of times as fast.
    pub is_optimized: bool,
}

impl Twin {
    pub fn build(&self, request: &Request, settings: &Settings) -> Result<Program, Diagnostic> {
        self.try_to_build(request, settings).map_err(|cause| {
            let message = format!("The checks cannot be put in the program: {cause}.");
            Diagnostic::error(Kind::Unchecked, message)
        })
    }

    /// An error's message is a clause.
    fn try_to_build(&self, request: &Request, settings: &Settings) -> Result<Program, Diagnostic> {
        toolchain::initialize();
        let because = |clause| Diagnostic::error(Kind::Unchecked, clause);
        let replay = Replay::open(request, settings).ok_or(because("the source does not parse"))?;
        let (task, reporter) = (&replay.task, &replay.reporter);
        let locate = |at| reporter.offset_of(at);
        let (source, census) = (replay.root(), Census::with_marks(&replay.root().walk()));
        let mut ledger = Ledger::of(source, &reporter.source, &locate);
        let own = pipeline::parse(&self.pipeline)
            .ok()
            .map(foreign::own_part)
            .and_then(|it| task.toolchain.resolve(it).ok());
        // The simulator takes its kernels from their module.
        let own: Vec<_> =
            own.into_iter().flatten().filter(|it| it.name != "gpu-module-to-binary").collect();
        let on_cpu = Request { target: Target::Cpu, specialize: false, ..task.request().clone() };
        let planner = Planner::new(&on_cpu, &task.cpu, Mode::Plain, &census);
        let way = Way { planner, toolchain: &task.toolchain };

        // Kernels that the passes made are loops in the source, and loops are checked much faster.
        let makes_kernels = self.has_kernels && !census.has("gpu.*");
        // After that pass, a guard's `memref.dim` would count tiles.
        let loses_sizes = census.has("<unnormalizable-memref>")
            && own.iter().any(|entry| entry.name == "normalize-memrefs");
        let mut lower = |entries: &[Entry], is_guarded: bool| {
            silently(|| way.lower(source, entries, is_guarded.then_some(&mut ledger)))?
        };
        // A pass may refuse the guards, as one that vectorizes does.
        let lowered = if makes_kernels || loses_sizes { None } else { lower(&own, true) }
            .or_else(|| lower(&way.plan(source)?, true))
            .or_else(|| lower(&own, false));
        let Lowered { module, mut signatures } =
            lowered.ok_or(because("its checks do not lower"))?;
        signatures.entry = task.reading.entry.clone().or(signatures.entry);

        let root = module.root();
        marks::mark(root, &ledger).ok_or(because("its ops cannot be told apart in LLVM IR"))?;
        let risk =
            if task.visit.is_some() { Risk::Any } else { Risk::of(source, &task.reading.entries) };
        let places = ledger.sites.places.iter().map(|it| it.position).collect();
        let program = self.generate(root, &signatures, &task.cpu, places, |module, inlines| {
            shadow::add(module, &mut ledger, risk, inlines)
        })?;
        Ok(Program { checks: Checks::Inside(ledger.sites), ..program })
    }

    fn generate(
        &self,
        root: Op,
        signatures: &Signatures,
        cpu: &Cpu,
        places: Vec<Option<Position>>,
        mut check: impl FnMut(&mut LlvmModule<'_>, bool) -> Result<(), Diagnostic>,
    ) -> Result<Program, Diagnostic> {
        let device = backend::simulate_only(root, cpu, places, |module| check(module, false))?;
        let machine = Machine::new(cpu, self.is_optimized.into())?;
        // No `fast_math`, which would let LLVM assume what is to be checked.
        let mut module = backend::translate(root, &machine, &Request::default())?;
        check(&mut module, self.is_optimized)?;
        module.optimize_for_host()?;
        let program = backend::program(signatures, &module, cpu);
        Ok(Program { object: module.object()?, device, ..program })
    }
}
