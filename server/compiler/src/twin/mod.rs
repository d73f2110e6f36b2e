//! Builds a program's checked twin: the same source by the same passes, with guards put in before
//! them and shadows after. `docs/checks.md` has the design.

mod shadow;

use crate::{
    Settings, backend,
    census::Census,
    planner::{Planner, search},
    replay::Replay,
    signatures::Signatures,
    toolchain::{self, Toolchain},
    trial::Trial,
};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Kind, Request, Target};
use lowerdeck_llvm::{Cpu, LlvmModule, Machine};
use lowerdeck_mlir::{Module, Op, silently};
use lowerdeck_passes::checks::{Ledger, Risk, guards, marks};
use lowerdeck_runtime::{Program, checks::Checks};
use lowerdeck_text::pipeline::{self, Entry, Mode};
use serde::{Deserialize, Serialize};
use std::{
    mem::ManuallyDrop,
    rc::Rc,
    time::{Duration, Instant},
};

/// A job's own limit comes first.
const PLANNING: Duration = Duration::from_secs(3600);
/// The runtime aligns each block of a twin to this.
const ALIGNMENT: i64 = 64;

/// Which twin to build.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Twin {
    /// The passes that made the program.
    pub pipeline: String,
    pub has_kernels: bool,
    /// It takes several times as long to build, and runs tens of times as fast.
    pub is_optimized: bool,
}

/// A module in the LLVM dialect.
struct Lowered {
    module: Module,
    signatures: Signatures,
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
        let locate =
            |at| reporter.offset_of(at).map(|offset| (offset, reporter.source.position(offset)));
        let (source, census) = (replay.root(), Census::with_marks(&replay.root().walk()));
        let mut ledger = Ledger::of(source, &locate);
        let own =
            pipeline::parse(&self.pipeline).ok().and_then(|it| task.toolchain.resolve(it).ok());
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
        let risk = Risk::of(source, &task.reading.entries);
        let program = self.generate(root, &signatures, &task.cpu, |module, inlines| {
            shadow::add(module, &mut ledger, risk, inlines)
        })?;
        Ok(Program { checks: Checks::Inside(ledger.sites), ..program })
    }

    fn generate(
        &self,
        root: Op,
        signatures: &Signatures,
        cpu: &Cpu,
        mut check: impl FnMut(&mut LlvmModule<'_>, bool) -> Result<(), Diagnostic>,
    ) -> Result<Program, Diagnostic> {
        let device = backend::simulate_only(root, cpu, |module| check(module, false))?;
        let machine = Machine::new(cpu, self.is_optimized.into())?;
        // No `fast_math`, which would let LLVM assume what is to be checked.
        let mut module = backend::translate(root, &machine, &Request::default())?;
        check(&mut module, self.is_optimized)?;
        module.optimize_for_host()?;
        let program = backend::program(signatures, &module, cpu);
        Ok(Program { object: module.object()?, device, ..program })
    }
}

/// What takes a twin to the LLVM dialect.
struct Way<'a> {
    planner: Planner,
    toolchain: &'a Rc<dyn Toolchain>,
}

impl Way<'_> {
    /// Runs `entries` on a copy, and then whatever passes take the ops that are left.
    fn lower(
        &self,
        source: Op,
        entries: &[Entry],
        ledger: Option<&mut Ledger<'_>>,
    ) -> Option<Lowered> {
        // After a crash the copy may be in no state to be freed.
        let module = ManuallyDrop::new(source.copy_module());
        let root = module.root();
        let mut signatures = Signatures::of(root);
        let mut run = |entries: &[Entry]| {
            let stages: Vec<_> = entries
                .iter()
                .map(|entry| self.toolchain.stages(entry))
                .flatten_ok()
                .try_collect()
                .ok()?;
            for stage in stages {
                if matches!(
                    &*stage.name,
                    "finalize-memref-to-llvm" | "convert-to-llvm" | "gpu-to-llvm"
                ) {
                    drop_padding(root);
                }
                stage.apply(root)?;
                signatures.follow(root, &stage.name);
                // A graph has no function to call until it has left its dialect.
                if signatures.functions.is_empty() {
                    signatures = Signatures::of(root);
                }
            }
            Some(())
        };
        // The sizes of TOSA's ops are told by what they become.
        let is_tosa = |op: Op| op.dialect() == "tosa";
        let mut entries = entries;
        while let (Some(_), [first, rest @ ..]) = (&ledger, entries)
            && root.walk().into_iter().any(is_tosa)
        {
            run(std::slice::from_ref(first))?;
            entries = rest;
        }
        if let Some(ledger) = ledger {
            guards::add(root, ledger);
        }
        run(entries)?;
        if Census::of(&root.walk()).leftovers().next().is_some() {
            run(&self.plan(root)?)?;
        }
        root.verify().then(|| Lowered { module: ManuallyDrop::into_inner(module), signatures })
    }

    fn plan(&self, root: Op) -> Option<Vec<Entry>> {
        let plan =
            search(&Trial::of(root, self.toolchain), &self.planner, Instant::now() + PLANNING);
        plan.lowers.then_some(plan.entries)
    }
}

/// An aligned allocation asks for more than it needs, and an access past its end would land there.
fn drop_padding(root: Op) {
    for op in root.find_all("memref.alloc") {
        if op.integer("alignment").is_some_and(|alignment| alignment <= ALIGNMENT) {
            op.remove_attribute("alignment");
        }
    }
}
