//! What each study would make of a run, which takes no further job.

use crate::{
    obstacle::offer,
    plot::default_range,
    speed::{Sweeper, Timed},
};
use lowerdeck_api::{
    Device, Kernel,
    study::{LargerInputs, Offers},
};

/// The side of a square of elements that fills a few blocks, and can still be drawn.
const MAPPED: u64 = 64;

pub fn offers(timed: &Timed, kernels: &[Kernel]) -> Offers {
    Offers {
        speed: offer(timed.telling_rate()),
        plot: offer(default_range(&timed.subject)),
        sweep: offer(Sweeper::plan(timed, kernels).map(|it| it.so_far().plan.clone())),
        timed_inputs: offer(timed.worth_timing().map(|larger| larger.texts())),
        mapped_inputs: mapped_inputs(timed),
    }
}

/// One block's map shows little.
fn mapped_inputs(timed: &Timed) -> Option<LargerInputs> {
    let is_dull = timed.run.device == Device::SimulatedGpu
        && timed.run.gpu.as_ref()?.launches.iter().all(|launch| launch.grid == [1; 3])
        && timed.rate().elements < MAPPED.pow(2);
    is_dull.then(|| timed.larger(MAPPED).ok())?.map(|larger| larger.texts())
}
