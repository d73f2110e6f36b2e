//! What can be learned of a function by running it in several ways: its plot, its speed, and its
//! best tiling. `docs/reference/studies.md` is their manual.

use crate::{ElemType, Element, Request, Target, is_default};
use serde::{Deserialize, Serialize};

/// What to study: a `request`, or the id of its `trace`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StudyRequest {
    #[serde(skip_serializing_if = "is_default")]
    pub request: Option<Request>,
    /// A link's id will do too. If it ran, that run is the one whose speed is given.
    #[serde(skip_serializing_if = "is_default")]
    pub trace: Option<String>,
    /// For a plot, the ends of its range. Each defaults to the function's own.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<f64>,
}

/// Why a study, or a part of one, cannot be made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ObstacleKind {
    /// A program did not compile or run.
    Failed,
    /// The entry's inputs or outputs are not what the study takes.
    Signature,
    /// The request's target, pipeline or kind of source rules it out.
    Options,
    /// The inputs are too small to time.
    TooSmall,
    /// The plot's range holds too few values.
    Range,
    /// Nothing can say what the right results are.
    NoReference,
    /// The server had no room for a job, or no worker.
    Unavailable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Offer{T}"))]
#[serde(rename_all = "lowercase")]
pub enum Offer<T> {
    Ready(T),
    Obstacle(Obstacle),
}

/// `POST /api/v1/studies`: what each study would make of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Offers {
    /// The run's own rate.
    pub speed: Offer<Rate>,
    /// The range that a plot has by default.
    pub plot: Offer<Range>,
    pub sweep: Offer<SweepPlan>,
    /// Inputs like the run's that are large enough to time.
    pub timed_inputs: Offer<LargerInputs>,
    /// After a simulated run of a single block: inputs that fill several, and can still be drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mapped_inputs: Option<LargerInputs>,
}

/// Those of a run's inputs that grow. Scalars stay, and rows and columns still broadcast.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LargerInputs(pub Vec<LargerInput>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LargerInput {
    /// Its place among the inputs, from 0.
    pub index: usize,
    /// As one types it: `random:1024x1024`.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Range {
    pub from: f64,
    pub to: f64,
}

/// `POST /api/v1/plot`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Plot {
    pub input_type: ElemType,
    pub output_type: ElemType,
    /// The points are spread evenly over the logarithm of x.
    pub logarithmic: bool,
    /// Distinct values of the input's type, rising.
    pub xs: Vec<f64>,
    pub ys: Vec<Element>,
    /// The results that are worth drawing: a few near a pole would flatten all the others. Absent
    /// if none is finite.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale: Option<Range>,
    pub nans: usize,
    pub infinities: usize,
    /// How many results are finite, and outside `scale`.
    pub off_scale: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub accuracy: Option<Accuracy>,
    /// Why there is no `accuracy`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Accuracy {
    pub reference: Reference,
    /// The signed error at each x, in ulp of the output's type. It is infinite where the result or
    /// the reference is a NaN or an infinity, and the other is not the same.
    pub ulps: Vec<Element>,
    /// A result below 1 is measured in the ulp of 1.
    pub in_ulp_of_one: bool,
    /// Of the finite errors.
    #[serde(default, skip_serializing_if = "is_default")]
    pub worst: Option<WorstError>,
    /// The infinite ones.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mismatches: Option<Mismatches>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PlotReference"))]
#[serde(rename_all = "kebab-case")]
pub enum Reference {
    Input,
    TemplateAtF64,
    LongDouble,
}

impl Reference {
    /// To follow "against".
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "its input",
            Self::TemplateAtF64 => "the same template at f64",
            Self::LongDouble => "long double",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WorstError {
    pub x: f64,
    /// Without its sign.
    pub ulps: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Mismatches {
    pub count: usize,
    pub first_x: f64,
}

/// What one call did, and its median time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rate {
    /// Read plus written. An input counts once, however often a broadcast reads it.
    pub bytes: u64,
    /// Of the largest output.
    pub elements: u64,
    pub nanos: u64,
    pub gigabytes_per_second: f64,
    pub elements_per_second: f64,
}

/// `POST /api/v1/speed`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Speed {
    pub kernel: Rate,
    /// Of a `tf.Identity` kernel that moves as many bytes, in the same way.
    pub copy: Rate,
    /// The kernel's bytes per second over the copy's.
    pub share_of_copy: f64,
    pub target: Target,
    /// How many threads each could use.
    pub threads: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tuning {
    pub tile_size: u64,
    pub unroll: u64,
}

impl Tuning {
    pub fn set_in(self, request: &mut Request) {
        request.tile_size = Some(vec![self.tile_size]);
        request.unroll_factors = Some(vec![self.unroll]);
    }
}

/// A sweep times each pair of a tile size and an unroll factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SweepPlan {
    pub target: Target,
    pub tile_sizes: Vec<u64>,
    pub unroll_factors: Vec<u64>,
    /// What a CPU's kernel gets unasked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Tuning>,
    /// The inputs that stand in for small ones.
    pub enlarged: LargerInputs,
}

/// `POST /api/v1/sweep`. Each line of `POST /api/v1/sweep/stream` is the sweep so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sweep {
    pub plan: SweepPlan,
    /// In the order in which they were timed.
    pub points: Vec<SweepPoint>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub best: Option<SweepPoint>,
    /// How many times as fast as the plan's `default` the best is, once that has been timed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gain: Option<f64>,
    /// Why it ended early.
    #[serde(default, skip_serializing_if = "is_default")]
    pub obstacle: Option<Obstacle>,
    /// No more will come.
    pub finished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SweepPoint {
    pub tuning: Tuning,
    pub rate: Rate,
}

impl Sweep {
    pub fn at(&self, tuning: Tuning) -> Option<Rate> {
        self.points.iter().find(|point| point.tuning == tuning).map(|point| point.rate)
    }
}
