//! What a trace says of a run on a GPU.

use lowerdeck_api::{Diagnostic, Fix, GpuRun, Kind, Launch, Traffic, Writes, element_count};

const MAX_NAME: usize = 4096;
/// A kernel's parameters take at most 32 KiB.
const MAX_BUFFERS: usize = 4096;

/// The error for a run that finds no card. `cause` is a clause: `none is connected`.
pub fn no_card(cause: &str) -> Diagnostic {
    let message = format!(
        "There is no GPU worker to run this on: {cause}. Set `run.simulate` (`--simulate`) to run \
         its kernels on the CPU, thread by thread."
    );
    let fix = Fix { label: "Simulate the GPU".into(), simulate: Some(true), ..Fix::default() };
    Diagnostic::error(Kind::NoGpu, message).with_fix(fix)
}

/// The job has run the user's code, so it is not believed about what it ran on.
pub fn label(run: GpuRun, card: Option<String>) -> GpuRun {
    GpuRun { copy_nanos: run.copy_nanos.filter(|_| card.is_some()), card, ..run }
}

pub fn is_sound(run: &GpuRun) -> bool {
    let listed = run.launches.len();
    listed <= GpuRun::MAX_LAUNCHES
        && listed as u64 <= run.launched
        && run.traffic.len() <= Traffic::MAX_LINES
        && run.traffic.iter().all(|it| it.kernel.len() <= MAX_NAME)
        && run.launches.iter().all(is_sound_launch)
}

fn is_sound_launch(launch: &Launch) -> bool {
    let counts = [launch.grid, launch.block].map(|sizes| element_count(&sizes));
    let [Some(blocks @ 1..), Some(threads @ 1..)] = counts else { return false };
    let is_sound = |Writes { shape, writers }: &Writes| {
        writers.len() <= Writes::MAX_ELEMENTS
            && element_count(shape).is_some_and(|count| writers.len() as u64 <= count)
            && writers.iter().flatten().all(|&[block, thread]| block < blocks && thread < threads)
    };
    launch.kernel.len() <= MAX_NAME
        && launch.writes.len() <= MAX_BUFFERS
        && launch.writes.iter().all(is_sound)
}
