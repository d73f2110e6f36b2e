//! A subject with a run, and what that run's time says.

use super::large_inputs::{self, Larger};
use crate::{
    obstacle::{Obstacle, StudyError},
    runner::Runner,
    subject::{Subject, run_of, without_values},
};
use lowerdeck_api::{Device, Run, Target, element_count, study::Rate};
use lowerdeck_runtime::input_shape;

/// With fewer elements than this, the call's overhead is much of the time.
const FEWEST_ELEMENTS: u64 = 1 << 14;
/// Enough for a steady median. A job stops early if they are slow.
const USUAL_CALLS: u32 = 100;

pub struct Timed {
    /// Its request is the one that made the run.
    pub(crate) subject: Subject,
    pub(crate) run: Run,
}

impl Timed {
    /// Runs the subject unless it has run: on large inputs, if its request has none.
    pub async fn of<R: Runner>(
        mut subject: Subject,
        runner: &R,
    ) -> Result<Self, StudyError<R::Error>> {
        if let Some(run) = subject.run.take() {
            let run = Some(run).filter(|run| !run.outputs.is_empty());
            return Ok(Self { subject, run: run.ok_or(Obstacle::NoOutput)? });
        }
        let mut call = subject.call();
        if call.inputs.is_empty() {
            let side = if call.simulate { 2 } else { timed_side(subject.request.target) };
            call.inputs = large_inputs::made_up(&subject, side);
        }
        call.repeat = call.repeat.or(Some(USUAL_CALLS)).filter(|_| !call.simulate);
        call.whole_outputs = false;
        subject.request.run = Some(call);
        let run = without_values(&run_of(subject.request.clone(), runner).await?);
        Ok(Self { subject, run })
    }

    /// What the run was on. Says why its time is not one to compare with a copy's, or to tune by.
    pub(crate) fn target(&self) -> Result<Target, Obstacle> {
        match self.run.device {
            Device::Cpu => Ok(Target::Cpu),
            Device::Gpu => Ok(Target::Gpu),
            Device::SimulatedGpu => Err(Obstacle::Simulated),
        }
    }

    pub(crate) fn rate(&self) -> Rate {
        rate_of(&self.subject, &self.run)
    }

    /// The rate, if it says anything of the kernel.
    pub(crate) fn telling_rate(&self) -> Result<Rate, Obstacle> {
        self.target()?;
        match self.rate() {
            Rate { elements: elements @ ..FEWEST_ELEMENTS, .. } => {
                Err(Obstacle::TooFewElements { elements })
            }
            rate => Ok(rate),
        }
    }

    /// Inputs like the run's, for an output of `side` squared elements.
    pub(crate) fn larger(&self, side: u64) -> Result<Larger, Obstacle> {
        Larger::than(&self.subject, &input_shapes(&self.subject), side)
    }

    pub(crate) fn worth_timing(&self) -> Result<Larger, Obstacle> {
        self.larger(timed_side(self.target()?))
    }
}

/// The side of a square of elements that is worth timing. A card needs more to be busy.
pub fn timed_side(target: Target) -> u64 {
    if target == Target::Gpu { 4096 } else { 1024 }
}

fn input_shapes(subject: &Subject) -> Vec<Vec<u64>> {
    let inputs = subject.request.run.iter().flat_map(|run| &run.inputs);
    let shapes = (inputs.zip(&subject.entry.inputs))
        .map(|(input, parameter)| input_shape(input, parameter.value.as_ref()?));
    shapes.map(Option::unwrap_or_default).collect()
}

/// `run` is one on the subject's inputs.
pub fn rate_of(subject: &Subject, run: &Run) -> Rate {
    let count = |shape: &[u64]| element_count(shape).unwrap_or_default();
    let read = subject.entry.inputs.iter().zip(input_shapes(subject));
    let read = read.filter_map(|(parameter, shape)| {
        Some(count(&shape).saturating_mul(parameter.value.as_ref()?.dtype.bytes() as u64))
    });
    let written =
        run.outputs.iter().map(|it| count(&it.shape).saturating_mul(it.dtype.bytes() as u64));
    let elements = run.outputs.iter().map(|it| count(&it.shape)).max().unwrap_or_default();
    rate(read.chain(written).fold(0, u64::saturating_add), elements, run)
}

pub fn rate(bytes: u64, elements: u64, run: &Run) -> Rate {
    let nanos = run.nanos.median.max(1);
    Rate {
        bytes,
        elements,
        nanos,
        gigabytes_per_second: bytes as f64 / nanos as f64,
        elements_per_second: elements as f64 * 1e9 / nanos as f64,
    }
}
