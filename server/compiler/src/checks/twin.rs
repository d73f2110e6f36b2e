//! From a request to its twin's object.

use super::{guards, ledger::Ledger, marks, shadow};
use crate::{
    auto::{self, Planner},
    census::Census,
    codegen, gpu,
    ir::{Module, Op},
    llvm::{Cpu, LlvmModule, Machine},
    pipeline::{self, Entry, Mode, Stage},
    replay::Replay,
    risk::Risk,
    session,
    signatures::Signatures,
    trial::{Trial, silently},
};
use itertools::Itertools;
use lowerdeck_api::{Request, Target};
use lowerdeck_runtime::{Program, checks::Checks};
use serde::{Deserialize, Serialize};
use std::{
    mem::ManuallyDrop,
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
    /// An error is a clause.
    pub fn build(&self, request: &Request) -> Result<Program, String> {
        session::initialize();
        let replay = Replay::open(request).ok_or("the source does not parse")?;
        let (source, census) = (replay.root(), Census::with_marks(&replay.root().walk()));
        let mut ledger = Ledger::of(source, &replay.reporter);
        let own = pipeline::parse(&self.pipeline).ok().and_then(|it| pipeline::resolve(it).ok());
        // The simulator takes its kernels from their module.
        let own: Vec<_> =
            own.into_iter().flatten().filter(|it| it.name != "gpu-module-to-binary").collect();
        let on_cpu =
            Request { target: Target::Cpu, specialize: false, ..replay.reading.request.clone() };
        let planner = Planner::new(&on_cpu, Mode::Plain, &census, replay.cpu.vector_bits);

        // Kernels that the passes made are loops in the source, and loops are checked much faster.
        let makes_kernels = self.has_kernels && !census.has("gpu.*");
        // After that pass, a guard's `memref.dim` would count tiles.
        let loses_sizes = census.has("<unnormalizable-memref>")
            && own.iter().any(|entry| entry.name == "normalize-memrefs");
        let mut lower = |entries: &[Entry], is_guarded: bool| {
            silently(|| lower(source, entries, is_guarded.then_some(&mut ledger), &planner))?
        };
        // A pass may refuse the guards, as one that vectorizes does.
        let lowered = if makes_kernels || loses_sizes { None } else { lower(&own, true) }
            .or_else(|| lower(&plan(source, &planner)?, true))
            .or_else(|| lower(&own, false));
        let Lowered { module, mut signatures } = lowered.ok_or("its checks do not lower")?;
        signatures.entry = replay.reading.entry.clone().or(signatures.entry);

        let root = Op::of_module(&module);
        marks::mark(root, &ledger).ok_or("its ops cannot be told apart in LLVM IR")?;
        let risk = Risk::of(source, &replay.reading.entries);
        let program = self.generate(root, &signatures, &replay.cpu, |module, inlines| {
            shadow::add(module, &mut ledger, risk, inlines)
        })?;
        Ok(Program { checks: Checks::Inside(ledger.sites), ..program })
    }

    fn generate(
        &self,
        root: Op,
        signatures: &Signatures,
        cpu: &Cpu,
        mut check: impl FnMut(&mut LlvmModule<'_>, bool) -> Result<(), String>,
    ) -> Result<Program, String> {
        let device = gpu::simulate_only(root, cpu, |module| check(module, false))?;
        let machine = Machine::new(cpu, self.is_optimized.into())?;
        // No `fast_math`, which would let LLVM assume what is to be checked.
        let mut module = codegen::translate(root, &machine, &Request::default())?;
        check(&mut module, self.is_optimized)?;
        module.optimize_for_host()?;
        let program = codegen::program(signatures, &module, cpu);
        Ok(Program { object: module.object()?, device, ..program })
    }
}

/// Runs `entries` on a copy, and then whatever passes take the ops that are left.
fn lower(
    source: Op,
    entries: &[Entry],
    ledger: Option<&mut Ledger<'_>>,
    planner: &Planner,
) -> Option<Lowered> {
    // After a crash the copy may be in no state to be freed.
    let module = ManuallyDrop::new(source.copy_module());
    let root = Op::of_module(&module);
    let mut signatures = Signatures::of(root);
    let mut run = |entries: &[Entry]| {
        let stages: Vec<_> = entries.iter().map(Stage::build).flatten_ok().try_collect().ok()?;
        for stage in stages {
            if matches!(&*stage.name, "finalize-memref-to-llvm" | "convert-to-llvm" | "gpu-to-llvm")
            {
                drop_padding(root);
            }
            stage.run(root).ok()?;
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
        run(&plan(root, planner)?)?;
    }
    root.verify().then(|| Lowered { module: ManuallyDrop::into_inner(module), signatures })
}

fn plan(root: Op, planner: &Planner) -> Option<Vec<Entry>> {
    let plan = auto::search(&Trial::of(root), planner, Instant::now() + PLANNING);
    plan.lowers.then_some(plan.entries)
}

/// An aligned allocation asks for more than it needs, and an access past its end would land there.
fn drop_padding(root: Op) {
    for op in root.find_all("memref.alloc") {
        if op.integer("alignment").is_some_and(|alignment| alignment <= ALIGNMENT) {
            op.remove_attribute("alignment");
        }
    }
}
