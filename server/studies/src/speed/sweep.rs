//! Times a template at each of a grid of tile sizes and unroll factors.

use super::timed::{Timed, rate_of, timed_side};
use crate::{
    obstacle::{Obstacle, StudyError},
    runner::Runner,
    subject::{Subject, run_of},
    template,
};
use itertools::iproduct;
use lowerdeck_api::{
    Kernel, Target,
    study::{self, LargerInputs, ObstacleKind, Sweep, SweepPlan, SweepPoint, Tuning},
};

const UNROLL_FACTORS: [u64; 4] = [1, 2, 4, 8];
const CPU_TILE_SIZES: [u64; 6] = [512, 2048, 8192, 32_768, 131_072, 524_288];
const GPU_TILE_SIZES: [u64; 6] = [32, 64, 128, 256, 512, 1024];

/// The median of fewer calls would choose by chance.
const FEWEST_CALLS: u32 = 20;

/// A sweep that has been planned, and goes a point further when it is told to.
pub struct Sweeper {
    subject: Subject,
    sweep: Sweep,
}

impl Sweeper {
    /// `kernels` are the built-in ones, which say what each op's tuning is by default.
    pub fn plan(timed: &Timed, kernels: &[Kernel]) -> Result<Self, Obstacle> {
        let (target, mut subject) = (timed.target()?, timed.subject.clone());
        if !subject.is_template() {
            return Err(Obstacle::NoTemplateToTune);
        }
        let is_auto = |text: &str| text.trim().eq_ignore_ascii_case("auto");
        if !subject.request.pipeline.as_deref().is_none_or(is_auto) {
            return Err(Obstacle::GivenPipeline);
        }
        let (call, mut enlarged) =
            (subject.request.run.get_or_insert_default(), LargerInputs::default());
        (call.checks, call.whole_outputs) = (Some(false), false);
        call.repeat = call.repeat.max(Some(FEWEST_CALLS));
        // With fewer elements, the larger tiles would all be one and the same.
        if timed.rate().elements < timed_side(target).pow(2) / 2 {
            let larger = timed.worth_timing().map_err(|it| Obstacle::TooSmallToSweep(it.into()))?;
            larger.put_in(&mut call.inputs);
            enlarged = larger.texts();
        }
        let (tile_sizes, default) = match target {
            Target::Cpu => (CPU_TILE_SIZES.into(), default_tuning(&subject.source, kernels)),
            Target::Gpu => (GPU_TILE_SIZES.into(), None),
        };
        let unroll_factors = UNROLL_FACTORS.into();
        let plan = SweepPlan { target, tile_sizes, unroll_factors, default, enlarged };
        let (points, best, gain, obstacle, finished) = Default::default();
        Ok(Self { subject, sweep: Sweep { plan, points, best, gain, obstacle, finished } })
    }

    pub fn so_far(&self) -> &Sweep {
        &self.sweep
    }

    /// Times the next point. The first that fails ends the sweep, which keeps those before it.
    pub async fn advance(&mut self, runner: &impl Runner) {
        let Some(tuning) = self.next() else { return };
        let mut request = self.subject.request.clone();
        tuning.set_in(&mut request);
        match run_of(request, runner).await {
            Ok(run) => self.record(SweepPoint { tuning, rate: rate_of(&self.subject, &run) }),
            Err(StudyError::Obstacle(obstacle)) => self.sweep.obstacle = Some(obstacle.public()),
            Err(StudyError::Runner(refusal)) => {
                let (kind, message) = (ObstacleKind::Unavailable, refusal.to_string());
                self.sweep.obstacle = Some(study::Obstacle { kind, message });
            }
        }
        self.sweep.finished = self.next().is_none();
    }

    fn next(&self) -> Option<Tuning> {
        let Sweep { plan, points, obstacle: None, .. } = &self.sweep else { return None };
        let (&unroll, &tile_size) =
            iproduct!(&plan.unroll_factors, &plan.tile_sizes).nth(points.len())?;
        Some(Tuning { tile_size, unroll })
    }

    fn record(&mut self, point: SweepPoint) {
        let sweep = &mut self.sweep;
        sweep.points.push(point);
        let best = sweep.best.filter(|best| best.rate.nanos <= point.rate.nanos).unwrap_or(point);
        let default = sweep.plan.default.and_then(|tuning| sweep.at(tuning));
        sweep.gain = default.map(|default| default.nanos as f64 / best.rate.nanos as f64);
        sweep.best = Some(best);
    }
}

/// That of the op with the smallest tile, which is the dearest.
fn default_tuning(source: &str, kernels: &[Kernel]) -> Option<Tuning> {
    let ops = template::tf_ops(source).into_iter();
    let kernels = ops.filter_map(|op| kernels.iter().find(|kernel| kernel.op == op));
    let dearest = kernels.min_by_key(|kernel| &kernel.tile_size)?;
    Some(Tuning {
        tile_size: dearest.tile_size.iter().product(),
        unroll: dearest.unroll_factors.iter().product(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::{Fake, finish, subject};
    use itertools::Itertools;
    use lowerdeck_api::{Device, ElemType, Nanos, Request, Run, RunRequest, Tensor};
    use std::collections::HashMap;

    fn run(elements: u64, median: u64) -> Run {
        let outputs = vec![Tensor::blank(ElemType::F32, vec![elements])];
        Run { outputs, nanos: Nanos { min: 1, median }, ..Run::default() }
    }

    fn timed(elements: u64) -> Timed {
        let mut subject = subject("tf.Neg", ElemType::F32, &[None]);
        let inputs = vec![format!("iota:{elements}").parse().unwrap()];
        subject.request.run = Some(RunRequest { inputs, ..RunRequest::default() });
        Timed { subject, run: run(elements, 1) }
    }

    fn sweep(timed: &Timed, runner: &impl Runner) -> Vec<Sweep> {
        let (name, op, source, types) = ("neg".into(), "tf.Neg".into(), String::new(), vec![]);
        let (tile_size, unroll_factors) = (vec![64, 128], vec![4]);
        let neg = Kernel { name, op, source, types, tile_size, unroll_factors };
        let (mut sweeper, mut stages) = (Sweeper::plan(timed, &[neg]).unwrap(), Vec::new());
        while !sweeper.so_far().finished {
            finish(sweeper.advance(runner));
            stages.push(sweeper.so_far().clone());
        }
        stages
    }

    fn tuning_of(request: &Request) -> Option<[u64; 2]> {
        Some([request.tile_size.as_ref()?[0], request.unroll_factors.as_ref()?[0]])
    }

    #[test]
    fn at_each_stage_the_best_is_the_first_of_the_fastest_so_far() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..50 {
            let grid = iproduct!(CPU_TILE_SIZES, UNROLL_FACTORS);
            let times: HashMap<[u64; 2], _> =
                grid.map(|it| (it.into(), random.u64(1..30))).collect();
            let runner = Fake::new(|it: &Request| Some(run(1 << 20, times[&tuning_of(it)?])));
            let stages = sweep(&timed(1 << 20), &runner);
            let asked = runner.requests().iter().filter_map(tuning_of).collect_vec();
            assert!(asked.len() == 24 && asked.iter().all_unique());
            for (stage, done) in stages.iter().zip(1..) {
                let fastest = asked[..done].iter().sorted_by_key(|it| times[*it]).next().unwrap();
                let Tuning { tile_size, unroll } = stage.best.unwrap().tuning;
                assert_eq!([tile_size, unroll], *fastest);
                let gain = times[&[8192, 4]] as f64 / times[fastest] as f64;
                assert_eq!(stage.gain, asked[..done].contains(&[8192, 4]).then_some(gain));
            }
        }
    }

    #[test]
    fn small_inputs_are_replaced_and_no_call_is_checked() {
        for (elements, input) in [(6, "random:1048576"), (1 << 19, "iota:524288")] {
            let runner = Fake::new(|_: &Request| Some(run(1, 1)));
            let plan = sweep(&timed(elements), &runner).remove(0).plan;
            assert_eq!(plan.enlarged.0.len(), usize::from(elements == 6));
            let (inputs, repeat, checks) = (vec![input.parse().unwrap()], Some(20), Some(false));
            let call = Some(RunRequest { inputs, repeat, checks, ..RunRequest::default() });
            assert!(runner.requests().iter().all(|request| request.run == call));
        }
    }

    #[test]
    fn a_failure_or_a_refusal_ends_it_and_keeps_the_points() {
        for (patience, points, kind) in
            [(99, 6, ObstacleKind::Failed), (2, 2, ObstacleKind::Unavailable)]
        {
            let mut runner = Fake::new(|it: &Request| (tuning_of(it)?[1] == 1).then(|| run(1, 1)));
            runner.patience = patience;
            let last = sweep(&timed(6), &runner).pop().unwrap();
            assert_eq!((last.points.len(), last.obstacle.unwrap().kind), (points, kind));
        }
    }

    #[test]
    fn only_a_template_under_auto_on_real_hardware_is_swept() {
        let changes: [fn(&mut Timed); 3] = [
            |it| it.subject.request.pipeline = Some("plain".into()),
            |it| it.subject.request.elem_type = None,
            |it| it.run.device = Device::SimulatedGpu,
        ];
        for change in changes {
            let mut timed = timed(6);
            change(&mut timed);
            let kind = Sweeper::plan(&timed, &[]).err().map(|it| it.kind());
            assert_eq!(kind, Some(ObstacleKind::Options));
        }
    }
}
