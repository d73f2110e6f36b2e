//! A request's module once more, for a question about its trace.

use crate::{
    Settings, census::Census, foreign, planner::Planner, report::Reporter, source, task::Task,
    toolchain::Stage, trial::Trial, weights,
};
use itertools::Itertools;
use lowerdeck_api::{Request, StepIndex, StepKind, Toolchain, Trace};
use lowerdeck_mlir::{Module, Op};
use lowerdeck_text::pipeline::{self, Entry};
use std::rc::Rc;

pub struct Replay {
    pub module: Module,
    pub task: Task,
    /// It sends nothing, and serves to place ops in the source.
    pub reporter: Reporter<'static>,
}

impl Replay {
    /// `None` if the source does not parse.
    pub fn open(request: &Request, settings: &Settings) -> Option<Self> {
        let (task, source) = Task::read(&weights::or_restored(request, settings), settings).ok()?;
        // The closure is empty, so this leaks nothing.
        let mut reporter =
            Reporter::new(source, task.rewriter.clone(), Box::leak(Box::new(|_| ())));
        let (module, _) = source::read(&task, &mut reporter).ok()?;
        Some(Self { module, task, reporter })
    }

    /// Takes the module to where `auto` begins: past the given passes. `None` if one fails.
    pub fn run_given(&mut self) -> Option<()> {
        for stage in self.stages_of(self.task.reading.entries.clone())? {
            stage.apply(self.root())?;
            self.root().verify().then_some(())?;
        }
        self.reporter.take_mlir();
        Some(())
    }

    pub fn root(&self) -> Op {
        self.module.root()
    }

    /// A copy of the module as it is now.
    pub fn trial(&self) -> Rc<Trial> {
        Trial::of(self.root(), &self.task.toolchain)
    }

    /// `source` is the census of the module before any pass.
    pub fn planner(&self, source: &Census) -> Planner {
        let Task { reading, cpu, .. } = &self.task;
        Planner::new(&reading.request, cpu, reading.rest.unwrap_or_default(), source)
    }

    fn stages_of(&self, entries: Vec<Entry>) -> Option<Vec<Stage>> {
        let toolchain = &self.task.toolchain;
        toolchain.all_stages(&toolchain.resolve(entries).ok()?).ok()
    }

    /// The step of a trace that shows the module as it was read.
    pub fn parsed_step(&self, trace: &Trace) -> Option<StepIndex> {
        match self.task.visit {
            Some(_) => trace.steps.iter().position(|step| step.name == Toolchain::HAND_OVER),
            None => trace
                .steps
                .iter()
                .rposition(|it| it.kind == StepKind::Mlir && it.pass_index.is_none()),
        }
    }

    /// Each step of a trace that a pass made, with that pass.
    pub fn stages(&self, trace: &Trace) -> Option<Vec<(StepIndex, Stage)>> {
        let stages = self.stages_of(foreign::own_part(pipeline::parse(&trace.pipeline).ok()?))?;
        let first = self.parsed_step(trace)?;
        Some(
            trace
                .steps
                .iter()
                .positions(|step| step.pass_index.is_some() && !step.is_inside_a_script())
                .filter(|&at| at > first)
                .zip(stages)
                .collect(),
        )
    }

    /// Takes the module to a step, and gives the pipeline's entries that lead there.
    pub fn advance(&self, trace: &Trace, to: StepIndex) -> Option<Vec<String>> {
        let parsed = self.parsed_step(trace).filter(|&at| self.task.visit.is_none() || at <= to)?;
        let of_the_tool = trace.steps[parsed].pass_index.map_or(0, |last| last + 1);
        let (mut entries, mut unfinished) = (trace.passes.get(..of_the_tool)?.to_vec(), Vec::new());
        for (index, stage) in self.stages(trace)?.into_iter().take_while(|(at, _)| *at <= to) {
            stage.apply(self.root())?;
            let step = &trace.steps[index];
            unfinished.push(stage.text);
            if step.pending.is_empty() {
                unfinished.clear();
                entries.push(trace.passes.get(step.pass_index?)?.clone());
            }
        }
        Some([entries, unfinished].concat())
    }
}
