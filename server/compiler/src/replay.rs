//! A request's module once more, for a question about its trace.

use crate::{
    auto::Planner,
    census::Census,
    ir::{Module, Op, context},
    llvm::Cpu,
    pipeline::{self, Reading, Stage},
    report::Reporter,
    session, source,
};
use itertools::Itertools;
use lowerdeck_api::{Request, StepIndex, Trace};

pub struct Replay {
    pub module: Module,
    pub reading: Reading,
    pub cpu: Cpu,
    /// It sends nothing, and serves to place ops in the source.
    pub reporter: Reporter<'static>,
}

impl Replay {
    /// `None` if the source does not parse.
    pub fn open(request: &Request) -> Option<Self> {
        let (reading, source, cpu) = session::prepare(request).ok()?;
        context().set_allow_unregistered_dialects(reading.request.allow_unregistered);
        // The closure is empty, so this leaks nothing.
        let mut reporter = Reporter::new(source, Box::leak(Box::new(|_| ())));
        let (module, _) = source::read(&reading.request, &mut reporter)?;
        Some(Self { module, reading, cpu, reporter })
    }

    /// Takes the module to where `auto` begins: past the given passes. `None` if one fails.
    pub fn run_given(&mut self) -> Option<()> {
        for entry in pipeline::resolve(self.reading.entries.clone()).ok()? {
            for stage in Stage::build(&entry).ok()? {
                stage.run(self.root()).ok()?;
                self.root().verify().then_some(())?;
            }
        }
        self.reporter.take_mlir();
        Some(())
    }

    pub fn root(&self) -> Op {
        Op::of_module(&self.module)
    }

    /// `source` is the census of the module before any pass.
    pub fn planner(&self, source: &Census) -> Planner {
        let Reading { request, rest, .. } = &self.reading;
        Planner::new(request, rest.unwrap_or_default(), source, self.cpu.vector_bits)
    }

    /// Each step of a trace that a pass made, with that pass.
    pub fn stages(trace: &Trace) -> Option<Vec<(StepIndex, Stage)>> {
        let entries = pipeline::resolve(pipeline::parse(&trace.pipeline).ok()?).ok()?;
        let stages: Vec<_> = entries.iter().map(Stage::build).flatten_ok().try_collect().ok()?;
        Some(trace.steps.iter().positions(|step| step.pass_index.is_some()).zip(stages).collect())
    }

    /// Takes the module to a step, and gives the pipeline's entries that lead there.
    pub fn advance(&self, trace: &Trace, to: StepIndex) -> Option<Vec<String>> {
        let (mut entries, mut unfinished) = (Vec::new(), Vec::new());
        for (index, stage) in Self::stages(trace)?.into_iter().take_while(|(at, _)| *at <= to) {
            stage.run(self.root()).ok()?;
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
