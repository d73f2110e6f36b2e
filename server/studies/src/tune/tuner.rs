//! Runs the tries, and holds each against the first.

use super::{pipelines::Pipelines, search};
use crate::{
    agreement,
    obstacle::{Obstacle, StudyError},
    runner::Runner,
    side::Side,
    speed::{made_up, texts_of},
    subject::{Subject, trace_of},
};
use lowerdeck_api::{
    Device, Request, Trace,
    agreement::Tolerance,
    study::{self, ObstacleKind},
    tune::{Try, Tune},
};

/// The side of the inputs that are made up for dynamic sizes.
const SIDE: u64 = 512;
/// The median of fewer calls would choose by chance. Slow calls get no more than a fifth of a second.
const CALLS: [u64; 2] = [3, 30];
const NANOS_EACH: u64 = 200_000_000;
/// A try must take less than this share of the best's time, or noise would lead the search astray.
const GAINS: f64 = 0.97;

pub struct Tuner {
    request: Request,
    /// With its whole outputs.
    first: Trace,
    pipelines: Pipelines,
    tune: Tune,
}

impl Tuner {
    /// Runs the script as it is.
    pub async fn start<R: Runner>(
        subject: &Subject,
        runner: &R,
    ) -> Result<Self, StudyError<R::Error>> {
        let (mut request, mut call, mut inputs) =
            (subject.request.clone(), subject.call(), Default::default());
        if call.inputs.is_empty() {
            call.inputs = made_up(subject, SIDE);
            inputs = texts_of(call.inputs.iter().enumerate());
        }
        (call.checks, call.whole_outputs, call.profile) = (Some(false), true, false);
        let given = call.repeat.replace(CALLS[0] as u32);
        request.run = Some(call.clone());
        let first = trace_of(request.clone(), runner).await?.without_text();
        let pipelines = Pipelines::of(&request, &first)?;
        let run = first
            .run
            .as_ref()
            .filter(|it| it.device != Device::SimulatedGpu)
            .ok_or(Obstacle::Simulated)?;
        let fitting = (NANOS_EACH / run.nanos.median.max(1)).clamp(CALLS[0], CALLS[1]) as u32;
        call.repeat = given.or(Some(fitting));
        request.run = Some(call);

        let tune = Tune { sizes: pipelines.sizes.clone(), inputs, gain: 1.0, ..Tune::default() };
        let mut tuner = Self { request, first, pipelines, tune };
        tuner
            .attempt(tuner.tune.sizes.iter().map(|it| it.value).collect(), runner)
            .await
            .map_err(StudyError::Runner)?;
        match tuner.tune.tries[0].fault.take() {
            Some(why) => Err(Obstacle::Unsteady { why }.into()),
            None => Ok(tuner),
        }
    }

    pub fn so_far(&self) -> &Tune {
        &self.tune
    }

    /// Roughly the bytes that it takes in memory.
    pub fn size(&self) -> usize {
        self.request.size() + self.first.size()
    }

    pub async fn advance(&mut self, runner: &impl Runner) {
        let Some(values) = search::untried(&self.tune).into_iter().next() else { return };
        if let Err(refusal) = self.attempt(values, runner).await {
            let (kind, message) = (ObstacleKind::Unavailable, refusal.to_string());
            (self.tune.obstacle, self.tune.finished) =
                (Some(study::Obstacle { kind, message }), true);
        }
    }

    async fn attempt<R: Runner>(&mut self, values: Vec<i64>, runner: &R) -> Result<(), R::Error> {
        let pipeline = self.pipelines.with(&values);
        let request = Request { pipeline: Some(pipeline.clone()), ..self.request.clone() };
        let timed = match trace_of(request.clone(), runner).await {
            Ok(trace) => self.time_if_right(&request, &trace),
            Err(StudyError::Obstacle(obstacle)) => Err(obstacle.to_string()),
            Err(StudyError::Runner(refusal)) => return Err(refusal),
        };
        let tune = &mut self.tune;
        tune.tries.push(Try { values, pipeline, nanos: timed.clone().ok(), fault: timed.err() });
        let nanos = |at: usize| tune.tries[at].nanos.map(|it| it.max(1) as f64);
        let last = tune.tries.len() - 1;
        if let (Some(first), Some(best), Some(new)) = (nanos(0), nanos(tune.best), nanos(last))
            && new < GAINS * best
        {
            (tune.best, tune.gain) = (last, first / new);
        }
        tune.planned = tune.tries.len() + search::untried(tune).len();
        tune.finished = tune.planned == tune.tries.len();
        Ok(())
    }

    fn time_if_right(&self, request: &Request, trace: &Trace) -> Result<u64, String> {
        let sides = Side::new("the script as written", &self.request, &self.first)
            .zip(Side::new("this try", request, trace));
        let (first, this) = sides.ok_or_else(|| Obstacle::NoOutput.to_string())?;
        let found =
            tokio::task::block_in_place(|| agreement::of([first, this], Tolerance::default()));
        match found.findings.into_iter().find(|it| !it.verdict.agrees()) {
            Some(finding) => Err(finding.text),
            None => Ok(this.run.nanos.median),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::{finish, subject};
    use itertools::Itertools;
    use lowerdeck_api::{ElemType, Nanos, Run, Step, script::ScriptSize};

    /// A script of two sizes from 32, which is quickest at `best`, and wrong where `a` is `wrong`.
    struct Bowl {
        best: [i64; 2],
        wrong: i64,
    }

    impl Runner for Bowl {
        type Error = &'static str;

        async fn execute(&self, request: Request) -> Result<Trace, Self::Error> {
            let pipeline = request.pipeline.unwrap_or_default();
            let given =
                |name: &str| pipeline.split_once(name)?.1.split([',', '}']).next()?.parse().ok();
            let values: [i64; 2] = ["a:", "b:"].map(|name| given(name).unwrap_or(32));
            let far =
                values.iter().zip(self.best).map(|(&x, y)| (x as f64 / y as f64).log2().abs());
            let median = (1000.0 * (1.0 + far.sum::<f64>())) as u64;
            let stdout = if values[0] == self.wrong { "wrong" } else { "right" }.into();
            let run = Run { stdout, calls: 1, nanos: Nanos { min: 1, median }, ..Run::default() };
            let sizes =
                ["a", "b"].map(|it| ScriptSize { name: it.into(), value: 32, options: vec![] });
            let step = Step { pass_index: Some(1), sizes: sizes.into(), ..Step::default() };
            let passes = ["cpu-schedule", "transform-interpreter", "cse"].map(String::from).into();
            Ok(Trace { steps: vec![step], passes, run: Some(run), ..Trace::default() })
        }
    }

    fn tune(bowl: &Bowl) -> Tune {
        let mut tuner =
            finish(Tuner::start(&subject("tf.Neg", ElemType::F32, &[None]), bowl)).unwrap();
        while !tuner.so_far().finished {
            finish(tuner.advance(bowl));
        }
        tuner.tune
    }

    #[test]
    fn it_reaches_the_bottom_of_any_bowl_and_tries_nothing_twice() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..100 {
            let best = [(); 2].map(|()| 1 << random.u32(0..11));
            let found = tune(&Bowl { best, wrong: 0 });
            assert_eq!(found.tries[found.best].values, best);
            assert!(found.tries.iter().map(|it| &it.values).all_unique());
        }
    }

    #[test]
    fn a_try_with_another_answer_has_no_time() {
        let found = tune(&Bowl { best: [128, 64], wrong: 128 });
        let best = &found.tries[found.best];
        assert_eq!(best.pipeline, "cpu-schedule,set-script-sizes{sizes=a:64,b:64},auto");
        let wrong = found.tries.iter().filter(|it| it.values[0] == 128).collect_vec();
        assert!(
            !wrong.is_empty() && wrong.iter().all(|it| it.nanos.is_none() && it.fault.is_some())
        );
    }
}
