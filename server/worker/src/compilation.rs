//! What a compile job produced, built up from its events, and the cache of such results.

use crate::{ending::Ending, host::Processor, stages::stage_of};
use bytes::Bytes;
use foldhash::fast::RandomState;
use lowerdeck_api::{Step, Trace};
use lowerdeck_compiler::{Advice, Event, Stop};
use lowerdeck_runtime::Program;
use lowerdeck_text::pipeline::run_line;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tokio::sync::OnceCell;

const MAX_STEPS: usize = 20_000;
const MAX_DIAGNOSTICS: usize = 1000;

pub struct Compilation {
    /// Every step has its text.
    pub trace: Trace,
    pub program: Result<Arc<Program>, Stop>,
    /// What the compiler said last that it was at.
    pub activity: Option<String>,
    /// The fix for a request that asks for no run, and for one that does, once it has been sought.
    pub advice: [OnceCell<Option<Advice>>; 2],
    /// It ended because its time was up.
    pub timed_out: bool,
    bytes: u64,
}

/// All of a compilation but its steps, which have gone ahead as events.
#[derive(Serialize, Deserialize)]
pub struct Conclusion {
    trace: Trace,
    program: Result<Arc<Program>, Stop>,
    timed_out: bool,
    /// If the compiler did not finish, another try might end differently.
    pub finished: bool,
}

impl Compilation {
    pub fn new(source: Step) -> Self {
        let bytes = source.text.as_ref().map_or(0, |text| text.len() as u64);
        let toolchain = lowerdeck_llvm::version();
        let trace = Trace {
            toolchain,
            pipeline: Trace::pipeline_of(&[]),
            run_line: source.text.as_deref().and_then(run_line),
            steps: vec![source],
            ..Trace::default()
        };
        Self {
            trace,
            program: Err(Stop::Reported),
            activity: None,
            advice: Default::default(),
            timed_out: false,
            bytes,
        }
    }

    /// Gives the new step, if the event is one.
    pub fn take_in(&mut self, event: Event, max_bytes: u64) -> Result<Option<&Step>, Ending> {
        let trace = &mut self.trace;
        if trace.steps.len() > MAX_STEPS || trace.diagnostics.len() > MAX_DIAGNOSTICS {
            return Err(Ending::TraceTooLarge);
        }
        match event {
            Event::Begin(activity) => self.activity = Some(activity),
            Event::Functions(functions, entry) => {
                (trace.functions, trace.entry) = (functions, entry)
            }
            Event::Tool(tool) => trace.tool = Some(tool),
            Event::Passes(passes) => {
                trace.passes.extend(passes);
                trace.pipeline = Trace::pipeline_of(&trace.passes);
            }
            Event::Diagnostic(diagnostic) => trace.diagnostics.push(diagnostic),
            Event::Step(mut step) => {
                self.bytes += step.text.as_ref().map_or(0, |text| text.len() as u64);
                if self.bytes > max_bytes {
                    return Err(Ending::TraceTooLarge);
                }
                step.stage = stage_of(&step, trace.steps.last().and_then(|it| it.stage));
                step.text = step.text.or_else(|| trace.steps.last()?.text.clone());
                trace.steps.push(*step);
                return Ok(trace.steps.last());
            }
        }
        Ok(None)
    }

    pub fn conclusion(self, finished: bool) -> Conclusion {
        let Self { trace, program, timed_out, .. } = self;
        Conclusion { trace: Trace { steps: Vec::new(), ..trace }, program, timed_out, finished }
    }

    pub fn conclude(self, Conclusion { trace, program, timed_out, .. }: Conclusion) -> Self {
        Self { trace: Trace { steps: self.trace.steps, ..trace }, program, timed_out, ..self }
    }

    /// Roughly, in memory.
    fn size(&self) -> u64 {
        let object = self.program.as_ref().map_or(0, |program| size_of_code(program));
        let records =
            self.trace.steps.len() + self.trace.diagnostics.len() + self.trace.functions.len();
        self.bytes + (object + 512 * records) as u64
    }
}

fn size_of_code(program: &Program) -> usize {
    let device = program.device.as_ref().map_or(0, |device| {
        let simulation = device.simulation.iter().flatten().map(|object| object.len());
        simulation.chain(device.ptx.iter().map(String::len)).sum()
    });
    program.object.len() + device
}

/// It holds the whole request, so that no job's result can answer for another's.
pub type Key = (Processor, Vec<u8>, Vec<Bytes>);

pub type Cache = moka::sync::Cache<Key, Arc<Compilation>, RandomState>;

pub fn cache(bytes: u64) -> Cache {
    let weigh = |(_, request, weights): &Key, value: &Arc<Compilation>| {
        let key = request.len() + weights.iter().map(Bytes::len).sum::<usize>();
        u32::try_from(key as u64 + value.size()).unwrap_or(u32::MAX)
    };
    let policy = moka::policy::EvictionPolicy::lru();
    moka::sync::Cache::builder()
        .max_capacity(bytes)
        .weigher(weigh)
        .eviction_policy(policy)
        .build_with_hasher(RandomState::default())
}
