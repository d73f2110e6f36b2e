//! Runs passes on the module, one step each.

use crate::{
    Event,
    auto::{self, Planner},
    bridge,
    census::Census,
    ir::{Module, Op},
    leftovers,
    llvm::Cpu,
    passes,
    pipeline::{self, Entry, Stage},
    report::{Reporter, timed_step},
    signatures::Signatures,
};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Position, Request, Severity, Step, StepKind, Target};
use std::{collections::BTreeMap, time::Instant};

const MAX_PASSES: usize = 1000;

/// Its methods give `None` after they have reported an error.
pub struct Lowering<'a, 'sink> {
    pub module: Module,
    pub request: &'a Request,
    pub reporter: &'a mut Reporter<'sink>,
    pub signatures: Signatures,
    /// Where the `cf.assert` with each message came from, if from one place.
    pub assertions: BTreeMap<String, Option<Position>>,
    census: Census,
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
            census,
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
        let mut leftovers = leftovers::describe(&self.census, false, self.reporter);
        if leftovers.is_empty() && !self.census.has("llvm.*") {
            leftovers.push(Diagnostic::error("The module has no function to run."));
        }
        Some(leftovers)
    }

    /// As [`Self::run_given`], but to stop short of the LLVM dialect is an error in itself.
    pub fn run_auto(&mut self, cpu: &Cpu) -> Option<Vec<Diagnostic>> {
        if self.request.target == Target::Gpu {
            return self.fail(Diagnostic::error(
                "`auto` cannot lower for a GPU in this release. Choose `cpu`, or give a pipeline.",
            ));
        }
        if self.census.has("<unregistered>") {
            let note = "`auto` only cleans up IR that has ops of unregistered dialects.";
            self.reporter.report(Diagnostic::new(Severity::Note, note));
            return self.run_given(pipeline::parse(auto::CLEAN_UP).ok()?);
        }
        let shapes = self.specialized_shapes();
        let mut planner =
            Planner::new(self.request, &self.census, cpu.vector_bits, shapes.as_deref());
        while let Some(entries) = planner.next(&self.census) {
            self.run_entries(entries)?;
        }
        let leftovers = leftovers::describe(&self.census, true, self.reporter);
        leftovers.into_iter().for_each(|error| self.reporter.report(error));
        (!self.reporter.has_errors()).then(Vec::new)
    }

    fn specialized_shapes(&mut self) -> Option<String> {
        let inputs = self.request.run.as_ref().map_or(&[][..], |run| &run.inputs);
        let shapes = inputs.iter().map(|input| input.given_shape()).collect::<Option<Vec<_>>>();
        let shapes = shapes.filter(|shapes| !shapes.is_empty() && self.census.has("tf.*"));
        if self.request.specialize && shapes.is_none() {
            let why =
                "`specialize` is ignored: it takes a template, and a run whose inputs have shapes.";
            self.reporter.report(Diagnostic::warning(why));
        }
        shapes.filter(|_| self.request.specialize).map(|shapes| passes::shapes_option(&shapes))
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.reporter.report(error);
        self.reporter.forward_mlir();
        None
    }

    /// Nothing runs unless every entry is sound.
    fn run_entries(&mut self, entries: Vec<Entry>) -> Option<()> {
        if entries.len() > MAX_PASSES {
            let message = format!("The pipeline is over the limit of {MAX_PASSES} passes.");
            return self.fail(Diagnostic::error(message));
        }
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
        let start = Instant::now();
        let ran = stage.run(self.root());
        let took = start.elapsed();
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
            self.reporter.repeat_step(Step { ops: self.census.total, ..step });
        } else {
            self.signatures.follow(self.root());
            self.finish_step(step);
        }
        (!self.reporter.has_errors()).then_some(())
    }

    /// Reports what MLIR raised in a pass, with the pass's name and a way out.
    fn blame(&mut self, what: &str, pass: &str) -> Option<()> {
        let ops = self.root().walk();
        for mut raised in self.reporter.take_mlir() {
            if raised.severity == Severity::Error {
                let op = ops.iter().find(|op| op.location() == raised.location);
                let advice = op.and_then(|&op| leftovers::advice_at(op, pass)).unwrap_or_default();
                raised.message = format!("{what}: {}{advice}", raised.message);
            }
            self.reporter.report(self.reporter.locate(raised));
        }
        if !self.reporter.has_errors() {
            self.reporter.report(Diagnostic::error(format!("{what}, and gave no reason.")));
        }
        None
    }

    fn finish_step(&mut self, step: Step) {
        let ops = self.root().walk();
        self.census = Census::of(&ops);
        let assertions = ops.iter().filter(|op| op.name() == "cf.assert").map(|op| {
            (op.text_attribute("msg").unwrap_or_default(), self.reporter.position_of(op.location()))
        });
        for (message, places) in assertions.into_group_map() {
            self.assertions.insert(message, places.into_iter().all_equal_value().ok().flatten());
        }
        let text = bridge::print(&self.module, self.request.print);
        self.reporter.step(Step { ops: self.census.total, ..step }, text);
    }
}
