//! Times a template at each of a grid of tile sizes and unroll factors.

use super::{
    large_inputs,
    rates::Rate,
    subject::{self, Subject},
};
use crate::{
    latest::Latest,
    playground::model::{Catalog, inputs, source},
};
use leptos::prelude::*;
use lowerdeck_api::{Function, Request, Target};

pub const UNROLL_FACTORS: [u64; 4] = [1, 2, 4, 8];
pub const POINTS: usize = 6 * UNROLL_FACTORS.len();

pub fn tile_sizes(target: Target) -> [u64; 6] {
    match target {
        Target::Cpu => [512, 2048, 8192, 32_768, 131_072, 524_288],
        Target::Gpu => [32, 64, 128, 256, 512, 1024],
    }
}

/// The median of fewer calls would choose by chance.
const FEWEST_CALLS: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub struct Tuning {
    pub tile_size: u64,
    pub unroll: u64,
}

impl Tuning {
    /// What the server picks unasked for a CPU: the tuning of the op with the smallest tile.
    pub fn default_for(text: &str, catalog: &Catalog) -> Option<Self> {
        let ops = source::tf_ops(text);
        let kernels = catalog.kernels.iter().filter(|kernel| ops.contains(&&*kernel.op));
        let dearest = kernels.min_by_key(|kernel| &kernel.tile_size)?;
        Some(Self {
            tile_size: dearest.tile_size.iter().product(),
            unroll: dearest.unroll_factors.iter().product(),
        })
    }

    pub fn in_effect(options: &Request, default: Option<Self>) -> Option<Self> {
        let product = |factors: &Option<Vec<u64>>| factors.as_ref().map(|it| it.iter().product());
        Some(Self {
            tile_size: product(&options.tile_size).or(default.map(|it| it.tile_size))?,
            unroll: product(&options.unroll_factors).or(default.map(|it| it.unroll))?,
        })
    }

    pub fn set_in(self, request: &mut Request) {
        request.tile_size = Some(vec![self.tile_size]);
        request.unroll_factors = Some(vec![self.unroll]);
    }
}

/// What a sweep times. It has no tuning, so applying a point leaves it as it is.
#[derive(Clone, PartialEq)]
pub struct Plan {
    request: Request,
    entry: Function,
    /// The inputs that stand in for small ones, as one would type them.
    pub enlarged: Vec<String>,
}

impl Plan {
    pub fn of(subject: &Subject) -> Result<Self, String> {
        subject.check_device()?;
        if subject.request.pipeline.as_deref().is_some_and(|text| text.trim() != "auto") {
            return Err("A given pipeline sets its own tiling. A sweep needs `auto`.".into());
        }
        let (mut call, mut enlarged) = (subject.call(), Vec::new());
        call.checks = Some(false);
        call.repeat = call.repeat.max(Some(FEWEST_CALLS));
        // With fewer elements, the larger tiles would all be one and the same.
        if subject.rate().elements < subject.timed_side().pow(2) / 2 {
            let too_small = |cause| format!("The inputs are too small for a sweep. {cause}");
            let texts = large_inputs::like(subject, subject.timed_side());
            for (index, text) in texts.map_err(too_small)? {
                call.inputs[index] = inputs::parse(&text, &subject.entry.inputs[index])?;
                enlarged.push(text);
            }
        }
        let (run, request) = (Some(call), subject.request.clone());
        let request = Request { run, tile_size: None, unroll_factors: None, ..request };
        Ok(Self { request, entry: subject.entry.clone(), enlarged })
    }

    pub fn target(&self) -> Target {
        self.request.target
    }

    async fn time(&self, tuning: Tuning) -> Result<Rate, String> {
        let mut request = self.request.clone();
        tuning.set_in(&mut request);
        let run = subject::run(&request).await?;
        Ok(Rate::of(&self.entry, &request.run.unwrap_or_default().inputs, &run))
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Findings {
    pub points: Vec<(Tuning, Rate)>,
    /// Why the sweep ended early.
    pub fault: Option<String>,
}

impl Findings {
    pub fn at(&self, tuning: Tuning) -> Option<Rate> {
        self.points.iter().find(|point| point.0 == tuning).map(|point| point.1)
    }

    pub fn best(&self) -> Option<(Tuning, Rate)> {
        self.points.iter().copied().min_by_key(|(_, rate)| rate.nanos)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sweep {
    pub is_running: RwSignal<bool>,
    plan: RwSignal<Option<Plan>>,
    findings: RwSignal<Findings>,
    task: Latest,
}

impl Sweep {
    /// Nothing, if the last sweep was of something else.
    pub fn findings_for(self, plan: &Plan) -> Findings {
        let is_same = self.plan.read().as_ref() == Some(plan);
        if is_same { self.findings.get() } else { Findings::default() }
    }

    pub fn start(self, plan: Plan) {
        self.plan.set(Some(plan.clone()));
        self.findings.set(Findings::default());
        self.is_running.set(true);
        self.task.start(async move {
            let grid = UNROLL_FACTORS.map(|unroll| {
                tile_sizes(plan.target()).map(|tile_size| Tuning { tile_size, unroll })
            });
            // One at a time, since a timed run has the cores to itself.
            for &tuning in grid.as_flattened() {
                match plan.time(tuning).await {
                    Ok(rate) => self.findings.write().points.push((tuning, rate)),
                    Err(fault) => {
                        self.findings.write().fault = Some(fault);
                        break;
                    }
                }
            }
            self.is_running.set(false);
        });
    }

    pub fn stop(self) {
        self.task.cancel();
        self.is_running.set(false);
    }
}
