//! Runs passes on the module, one step each.

use crate::{
    Event, Rehearsal, Stop,
    backend::{self, Lowered},
    census::Census,
    leftovers::{self, History},
    planner::{self, Planner},
    report::{Reporter, timed_step},
    rewrites::Part,
    signatures::Signatures,
    task::Task,
    toolchain::Stage,
    work,
};
use cpu_time::ThreadTime;
use itertools::Itertools;
use lowerdeck_api::{
    Diagnostic, Kind, Position, Rewrites, Step, StepKind, Toolchain, Trace, script::Schedule,
};
use lowerdeck_mlir::{Module, Raised};
use lowerdeck_passes::schedule::script;
use lowerdeck_runtime::Flops;
use lowerdeck_tensorflow::derived_attributes;
use lowerdeck_text::{
    pipeline::{self, Entry, Mode},
    prose,
};
use std::collections::BTreeMap;

/// A transform script has a step for each op, up to so many steps and so many bytes of their text.
const MAX_PARTS: usize = 400;
const PARTS_ROOM: usize = 32 << 20;

pub struct Lowering<'a, 'sink> {
    module: Module,
    task: &'a Task,
    reporter: &'a mut Reporter<'sink>,
    signatures: Signatures,
    assertions: BTreeMap<String, Option<Position>>,
    before_binaries: Option<Module>,
    census: Census,
    history: History,
    fingerprint: usize,
    /// The entries of the pipeline that have run.
    passes: Vec<String>,
    /// `None` until the module's ops are such as can be counted.
    flops: Option<Option<Flops>>,
    /// The planner has taken it to the LLVM dialect.
    is_planned: bool,
}

impl<'a, 'sink> Lowering<'a, 'sink> {
    /// Sends the step for the module as it was parsed.
    pub fn start(
        module: Module,
        parsed: Step,
        task: &'a Task,
        reporter: &'a mut Reporter<'sink>,
    ) -> Self {
        let mut signatures = Signatures::of(module.root());
        signatures.entry = task.reading.entry.clone().or(signatures.entry);
        reporter.send(Event::Functions(signatures.functions.clone(), signatures.entry.clone()));
        let mut passes = task.visit.as_ref().map(|it| it.entries.clone()).unwrap_or_default();
        if task.visit.is_some() {
            passes.push(Toolchain::HAND_OVER.into());
            reporter.send(Event::Passes(vec![Toolchain::HAND_OVER.into()]));
        }
        let mut lowering = Self {
            fingerprint: module.root().fingerprint(),
            module,
            task,
            reporter,
            signatures,
            assertions: BTreeMap::new(),
            before_binaries: None,
            census: Census::of(&[]),
            history: History::default(),
            passes,
            flops: None,
            is_planned: false,
        };
        lowering.finish_step(parsed);
        lowering
    }

    /// Ask before any pass has run: some rules go by what the source holds.
    pub fn planner(&self, mode: Mode) -> Planner {
        Planner::new(self.task.request(), &self.task.cpu, mode, &self.marked_census())
    }

    fn marked_census(&self) -> Census {
        Census::with_marks(&self.module.root().walk())
    }

    /// Nothing runs unless every entry is sound.
    pub fn run(&mut self, entries: Vec<Entry>) -> Result<(), Stop> {
        self.reporter.begin("reading the pipeline");
        let toolchain = &self.task.toolchain;
        let mut refuse = |error| self.reporter.fail(error);
        let entries = toolchain.resolve(entries).map_err(&mut refuse)?;
        let stages: Vec<_> =
            entries.iter().map(|entry| toolchain.stages(entry)).try_collect().map_err(refuse)?;
        self.reporter.send(Event::Passes(entries.iter().map(Entry::to_string).collect()));
        for (entry, stages) in entries.iter().zip(stages) {
            for (index, stage) in stages.iter().enumerate() {
                let pending = stages[index + 1..].iter().map(|stage| stage.text.clone()).collect();
                self.run_stage(stage, pending, stages.len() > 1)?;
            }
            self.passes.push(entry.to_string());
        }
        Ok(())
    }

    /// To stop short of the LLVM dialect is then an error in itself.
    pub fn run_planned(&mut self, mut planner: Planner, rehearsal: Rehearsal) -> Result<(), Stop> {
        let (request, mode) = (self.task.request(), planner.mode);
        if self.census.has_unregistered() {
            let note = format!("`{mode}` only cleans up IR that has ops of unregistered dialects.");
            self.reporter.report(Diagnostic::note(note));
            return self.run(pipeline::parse(planner::CLEAN_UP)?);
        }
        if request.specialize && !planner.specializes() {
            let why =
                "`specialize` is ignored: it takes a template, and a run whose inputs have shapes.";
            let warning = Diagnostic::warning(Kind::Ignored, why);
            self.reporter.report(warning.with_facts(|it| it.setting = Some("specialize".into())));
        }
        rehearsal.warning.into_iter().for_each(|warning| self.reporter.report(warning));
        self.run(pipeline::parse(&rehearsal.pipeline)?)?;
        while !rehearsal.is_complete
            && let Some(way) = planner.next(&self.marked_census()).into_iter().flatten().next()
        {
            self.run(way)?;
        }
        self.is_planned = true;
        self.leftovers().into_iter().for_each(|error| self.reporter.report(error));
        self.reporter.go_on()?;
        let unused = backend::for_target(request.target).warn_if_unused(&self.census);
        unused.into_iter().for_each(|warning| self.reporter.report(warning));
        Ok(())
    }

    pub fn is_for_cpp(&self) -> bool {
        self.census.has("emitc.*") || self.task.reading.translation == Some(StepKind::Cpp)
    }

    /// What `auto` and `plain` do to a module that is partly in EmitC.
    pub fn run_to_emitc(&mut self) -> Result<(), Stop> {
        match self.census.has("arith.* memref.* scf.*") {
            true => self.run(pipeline::parse("convert-to-emitc,reconcile-unrealized-casts")?),
            false => Ok(()),
        }
    }

    pub fn finish_in_cpp(self) -> Stop {
        backend::show_cpp(self.module.root(), self.reporter)
    }

    /// If a flag asks for them.
    pub fn tell_passes(&mut self) {
        if self.task.reading.prints_passes {
            let llvm =
                self.task.request().llvm_passes.iter().map(|it| format!("\nThen LLVM's: {it}"));
            let (mlir, llvm) = (Trace::pipeline_of(&self.passes), llvm.collect::<String>());
            self.reporter.report(Diagnostic::note(format!("The passes: {mlir}{llvm}")));
        }
    }

    /// The module, if the passes have taken all of it to the LLVM dialect.
    pub fn finish(self) -> Result<Lowered, Stop> {
        let leftovers = self.leftovers();
        if !leftovers.is_empty() && self.task.reading.translation.is_some() {
            leftovers.into_iter().for_each(|error| self.reporter.report(error));
            return Err(Stop::Reported);
        }
        if !leftovers.is_empty() {
            return Err(Stop::Short(leftovers));
        }
        if !self.is_planned && !self.census.has("llvm.*") {
            let error = Diagnostic::error(Kind::BadEntry, "The module has no function to run.");
            return Err(Stop::Short(vec![error]));
        }
        let Self { module, signatures, assertions, before_binaries, flops, .. } = self;
        Ok(Lowered { module, signatures, assertions, before_binaries, flops: flops.flatten() })
    }

    fn leftovers(&self) -> Vec<Diagnostic> {
        let Self { module, census, history, is_planned, reporter, .. } = self;
        leftovers::describe(module.root(), census, history, *is_planned, reporter)
    }

    fn run_stage(
        &mut self,
        stage: &Stage,
        pending: Vec<String>,
        is_part: bool,
    ) -> Result<(), Stop> {
        let (name, root) = (&stage.name, self.module.root());
        self.reporter.begin(name);
        if name == "gpu-module-to-binary" && self.census.has("gpu.module") {
            self.before_binaries = Some(root.copy_module());
        }
        let start = ThreadTime::now();
        let mut ran = stage.run(root, MAX_PARTS.min(PARTS_ROOM / self.reporter.bytes().max(1)));
        let (last, shown) = self.show_parts(&mut ran.parts, ran.succeeded);
        let took = last.as_ref().map_or_else(|| start.elapsed(), |it| it.took);
        self.tell(ran.remarks, name);
        // Many passes find nothing to do, and then there is nothing to verify, count or print.
        let fingerprint = root.fingerprint();
        let untouched = std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint;
        if !ran.succeeded && !self.reporter.has_errors() {
            return Err(self.blame(Kind::PassFailed, "failed", name));
        }
        if ran.succeeded && !untouched && !root.verify() {
            return Err(self.blame(Kind::InvalidIr, "made invalid IR", name));
        }
        let raised = self.reporter.take_mlir();
        self.tell(raised, name);
        if !ran.succeeded {
            return Err(Stop::Reported);
        }

        let step = timed_step(name, stage.summary, StepKind::Mlir, took);
        let (pass_index, script_op) = (Some(self.passes.len()), last.map(|it| it.op.into()));
        let schedule =
            matches!(&**name, "cpu-schedule" | "gpu-schedule").then(|| self.schedule()).flatten();
        let (entry, sizes) = (is_part.then(|| stage.text.clone()), ran.sizes);
        let step = Step { pass_index, entry, pending, script_op, sizes, schedule, ..step };
        if untouched && !shown {
            self.history.record(name, &self.census, &self.census);
            self.reporter.repeat_step(self.counted(step));
        } else {
            self.signatures.follow(root, name);
            let before = self.finish_step(step);
            // A graph has no function to call until it has left its dialect.
            if before.has("tfg.*") && !self.census.has("tfg.*") {
                self.signatures = Signatures::of(root);
                let Signatures { functions, entry, .. } = &self.signatures;
                self.reporter.send(Event::Functions(functions.clone(), entry.clone()));
            }
            self.history.record(name, &before, &self.census);
        }
        self.reporter.go_on()
    }

    /// Sends a step for each op of a script but the last that changed anything, which it gives. Also
    /// says whether one of those steps had a text of its own.
    fn show_parts(&mut self, parts: &mut Vec<Part>, succeeded: bool) -> (Option<Part>, bool) {
        let end = parts.iter().rposition(|it| it.module.is_some()).filter(|_| succeeded);
        parts.truncate(end.map_or(parts.len(), |at| at + 1));
        let (last, mut census) = (parts.pop_if(|_| succeeded), None);
        for Part { op, took, module } in parts.drain(..) {
            let step = timed_step(op, "An op of the transform script", StepKind::Mlir, took);
            census = module.as_ref().map(|it| Census::of(&it.root().walk())).or(census);
            let counted = census.as_ref().unwrap_or(&self.census);
            let (ops, dialects, pass_index) =
                (counted.total, counted.dialects(), Some(self.passes.len()));
            let step = Step { ops, dialects, pass_index, script_op: Some(op.into()), ..step };
            match module {
                Some(module) => self.reporter.step(step, module.print(self.task.request().print)),
                None => self.reporter.repeat_step(step),
            }
        }
        (last, census.is_some())
    }

    /// A request has room for one script, so there is none to take over beside its own rewrites.
    fn schedule(&self) -> Option<Schedule> {
        let script =
            script::text_in(self.module.root()).filter(|_| self.task.rewriter.is_none())?;
        let mut passes = self.passes.iter().map(String::as_str).chain([Rewrites::PASS, "auto"]);
        Some(Schedule { script, pipeline: passes.join(",") })
    }

    fn tell(&mut self, raised: Vec<Raised>, pass: &str) {
        for raised in raised {
            self.reporter.report(self.reporter.locate(raised, Kind::PassFailed).of_pass(pass));
        }
    }

    /// Reports what MLIR raised in a pass, with the pass's name and a way out.
    fn blame(&mut self, kind: Kind, what: &str, pass: &str) -> Stop {
        let ops = self.module.root().walk();
        for mut raised in self.reporter.take_mlir() {
            // Many ops come from one line, and the message usually names its own.
            let here = ops.iter().rev().filter(|op| op.location() == raised.location);
            let op = here.copied().filter(|_| raised.is_error()).max_by_key(|&op| {
                let is_named = prose::names_op(&raised.message, op.name());
                (is_named, std::cmp::Reverse(planner::rank_of(op)))
            });
            if raised.is_error() {
                let advice = op.and_then(|op| self.history.advice_at(op, pass)).unwrap_or_default();
                raised.message = format!("`{pass}` {what}: {}{advice}", raised.message);
            }
            let diagnostic = self.reporter.locate(raised, kind).of_pass(pass);
            self.reporter.report(diagnostic.with_facts(|it| it.op = op.map(|op| op.name().into())));
        }
        if !self.reporter.has_errors() {
            let message = format!("`{pass}` {what}, and gave no reason.");
            self.reporter.report(Diagnostic::error(kind, message).of_pass(pass));
        }
        Stop::Reported
    }

    fn counted(&self, step: Step) -> Step {
        Step { ops: self.census.total, dialects: self.census.dialects(), ..step }
    }

    /// Gives the census of the step before.
    fn finish_step(&mut self, step: Step) -> Census {
        let ops = self.module.root().walk();
        let before = std::mem::replace(&mut self.census, Census::of(&ops));
        if self.flops.is_none() && !self.census.has("tosa.* tfg.* stablehlo.* mhlo.* chlo.*") {
            self.flops = Some(work::flops(self.module.root(), self.signatures.entry.as_deref()));
        }
        let assertions = ops.iter().filter(|op| op.name() == "cf.assert").map(|op| {
            (op.text_attribute("msg").unwrap_or_default(), self.reporter.position_of(op.location()))
        });
        for (message, places) in assertions.into_group_map() {
            self.assertions.insert(message, places.into_iter().all_equal_value().ok().flatten());
        }
        let text = self.module.print(self.task.request().print);
        let derived = derived_attributes(&ops, &text, |at| self.reporter.position_of(at));
        self.reporter.step(self.counted(Step { derived, ..step }), text);
        before
    }
}
