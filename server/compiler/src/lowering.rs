//! Runs passes on the module, one step each.

use crate::{
    Event,
    assistant::leftovers::{self, History},
    auto::{self, Planner, Rehearsal},
    bridge,
    census::Census,
    ir::{Module, Op},
    llvm::Cpu,
    pipeline::{self, Entry, Mode, Stage},
    report::{Reporter, timed_step},
    signatures::Signatures,
};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Position, Request, Severity, Step, StepKind, Target};
use std::{collections::BTreeMap, time::Instant};

/// Its methods give `None` after they have reported an error.
pub struct Lowering<'a, 'sink> {
    pub module: Module,
    pub request: &'a Request,
    pub reporter: &'a mut Reporter<'sink>,
    pub signatures: Signatures,
    /// Where the `cf.assert` with each message came from, if from one place.
    pub assertions: BTreeMap<String, Option<Position>>,
    /// The module as it was before a pass turned its `gpu.module`s into binaries.
    pub before_binaries: Option<Module>,
    census: Census,
    history: History,
    fingerprint: usize,
    /// How many entries of the pipeline have run.
    passes_run: usize,
}

impl<'a, 'sink> Lowering<'a, 'sink> {
    /// Sends the step for the module as it was parsed.
    pub fn start(
        module: Module,
        first: Step,
        entry: Option<String>,
        request: &'a Request,
        reporter: &'a mut Reporter<'sink>,
    ) -> Self {
        let mut signatures = Signatures::of(Op::of_module(&module));
        signatures.entry = entry.or(signatures.entry);
        reporter.send(Event::Functions(signatures.functions.clone(), signatures.entry.clone()));
        let (assertions, census) = (BTreeMap::new(), Census::of(&[]));
        let fingerprint = bridge::fingerprint(&module);
        let mut lowering = Self {
            module,
            request,
            reporter,
            signatures,
            assertions,
            before_binaries: None,
            census,
            history: History::default(),
            fingerprint,
            passes_run: 0,
        };
        lowering.finish_step(first);
        lowering
    }

    pub fn root(&self) -> Op {
        Op::of_module(&self.module)
    }

    /// Gives what to tell a request that wants to run the result; nothing, if it can.
    pub fn run_given(&mut self, entries: Vec<Entry>) -> Option<Vec<Diagnostic>> {
        self.run_entries(entries)?;
        let mut leftovers = self.leftovers(false);
        if leftovers.is_empty() && !self.census.has("llvm.*") {
            leftovers.push(Diagnostic::error("The module has no function to run."));
        }
        Some(leftovers)
    }

    /// Runs `given`, and then the passes that `mode` chooses. To stop short of the LLVM dialect is
    /// then an error in itself.
    pub fn run_planned(
        &mut self,
        given: Vec<Entry>,
        mode: Mode,
        cpu: &Cpu,
        rehearsal: Rehearsal,
    ) -> Option<Vec<Diagnostic>> {
        let source = Census::with_marks(&self.root().walk());
        let mut planner = Planner::new(self.request, mode, &source, cpu.vector_bits);
        self.run_entries(given)?;
        if self.census.has_unregistered() {
            let note = format!("`{mode}` only cleans up IR that has ops of unregistered dialects.");
            self.reporter.report(Diagnostic::new(Severity::Note, note));
            return self.run_given(pipeline::parse(auto::CLEAN_UP).ok()?);
        }
        if self.request.specialize && !planner.specializes() {
            let why =
                "`specialize` is ignored: it takes a template, and a run whose inputs have shapes.";
            self.reporter.report(Diagnostic::warning(why));
        }
        rehearsal.warning.into_iter().for_each(|warning| self.reporter.report(warning));
        let planned = pipeline::parse(&rehearsal.pipeline).map_err(Diagnostic::error);
        let planned = planned.map_or_else(|error| self.fail(error), Some)?;
        self.run_entries(planned)?;
        while !rehearsal.is_complete
            && let Some(ways) = planner.next(&Census::with_marks(&self.root().walk()))
        {
            self.run_entries(ways.into_iter().next()?)?;
        }
        self.leftovers(true).into_iter().for_each(|error| self.reporter.report(error));
        let has_kernels = self.census.has("gpu.module gpu.binary");
        if self.request.target == Target::Gpu && !has_kernels && !self.reporter.has_errors() {
            let why = "Nothing here becomes a kernel, so the code is for the CPU. A GPU takes \
                       elementwise tf ops, linalg ops, and parallel loops that need no host.";
            self.reporter.report(Diagnostic::warning(why));
        }
        (!self.reporter.has_errors()).then(Vec::new)
    }

    fn leftovers(&self, planned: bool) -> Vec<Diagnostic> {
        leftovers::describe(self.root(), &self.census, &self.history, planned, self.reporter)
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.reporter.report(error);
        self.reporter.forward_mlir();
        None
    }

    /// Nothing runs unless every entry is sound.
    fn run_entries(&mut self, entries: Vec<Entry>) -> Option<()> {
        self.reporter.begin("reading the pipeline");
        let entries = pipeline::resolve(entries).map_or_else(|error| self.fail(error), Some)?;
        let stages: Result<Vec<_>, _> = entries.iter().map(Stage::build).collect();
        let stages = stages.map_or_else(|message| self.fail(Diagnostic::error(message)), Some)?;
        self.reporter.send(Event::Passes(entries.iter().map(Entry::to_string).collect()));
        for stages in stages {
            for (index, stage) in stages.iter().enumerate() {
                let pending = stages[index + 1..].iter().map(|stage| stage.text.clone()).collect();
                self.run_stage(stage, pending)?;
            }
            self.passes_run += 1;
        }
        Some(())
    }

    fn run_stage(&mut self, stage: &Stage, pending: Vec<String>) -> Option<()> {
        let name = &stage.name;
        self.reporter.begin(name);
        if name == "gpu-module-to-binary" && self.census.has("gpu.module") {
            self.before_binaries = Some(self.root().copy_module());
        }
        let start = Instant::now();
        let ran = stage.run(self.root());
        let took = start.elapsed();
        self.reporter.forward(stage.take_remarks());
        // Many passes find nothing to do, and then there is nothing to verify, count or print.
        let fingerprint = bridge::fingerprint(&self.module);
        let untouched = std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint;
        match ran {
            Ok(()) if untouched || self.root().verify() => self.reporter.forward_mlir(),
            Ok(()) => return self.blame(&format!("`{name}` made invalid IR"), name),
            Err(None) => return self.blame(&format!("`{name}` failed"), name),
            Err(Some(failure)) => {
                let position = self.reporter.position_of(failure.location);
                return self.fail(Diagnostic::error(failure.message).at(position));
            }
        }
        let summary = pipeline::summary(name).unwrap_or_default();
        let step = timed_step(name, summary, StepKind::Mlir, took);
        let step = Step { pass_index: Some(self.passes_run), pending, ..step };
        if untouched {
            self.history.record(name, &self.census, &self.census);
            self.reporter.repeat_step(self.counted(step));
        } else {
            self.signatures.follow(self.root(), name);
            let before = self.finish_step(step);
            // A graph has no function to call until it has left its dialect.
            if before.has("tfg.*") && !self.census.has("tfg.*") {
                self.signatures = Signatures::of(self.root());
                let Signatures { functions, entry, .. } = &self.signatures;
                self.reporter.send(Event::Functions(functions.clone(), entry.clone()));
            }
            self.history.record(name, &before, &self.census);
        }
        (!self.reporter.has_errors()).then_some(())
    }

    /// Reports what MLIR raised in a pass, with the pass's name and a way out.
    fn blame(&mut self, what: &str, pass: &str) -> Option<()> {
        let ops = self.root().walk();
        for mut raised in self.reporter.take_mlir() {
            if raised.severity == Severity::Error {
                // Many ops come from one line, and the message usually names its own.
                let here = ops.iter().rev().filter(|op| op.location() == raised.location);
                let op = here.max_by_key(|op| {
                    let is_named = raised.message.contains(&format!("'{}'", op.name()));
                    (is_named, std::cmp::Reverse(auto::rank_of(**op)))
                });
                let advice =
                    op.and_then(|&op| self.history.advice_at(op, pass)).unwrap_or_default();
                raised.message = format!("{what}: {}{advice}", raised.message);
            }
            self.reporter.report(self.reporter.locate(raised));
        }
        if !self.reporter.has_errors() {
            self.reporter.report(Diagnostic::error(format!("{what}, and gave no reason.")));
        }
        None
    }

    fn counted(&self, step: Step) -> Step {
        Step { ops: self.census.total, dialects: self.census.dialects(), ..step }
    }

    /// Gives the census of the step before.
    fn finish_step(&mut self, step: Step) -> Census {
        let ops = self.root().walk();
        let before = std::mem::replace(&mut self.census, Census::of(&ops));
        let assertions = ops.iter().filter(|op| op.name() == "cf.assert").map(|op| {
            (op.text_attribute("msg").unwrap_or_default(), self.reporter.position_of(op.location()))
        });
        for (message, places) in assertions.into_group_map() {
            self.assertions.insert(message, places.into_iter().all_equal_value().ok().flatten());
        }
        let text = bridge::print(&self.module, self.request.print);
        let step = Step { derived: crate::derived::in_step(&ops, &text, self.reporter), ..step };
        self.reporter.step(self.counted(step), text);
        before
    }
}
