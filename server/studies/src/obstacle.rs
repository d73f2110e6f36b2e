//! Why a study cannot be made.

use crate::units::counted;
use lowerdeck_api::{
    ElemType, Trace,
    study::{self, ObstacleKind, Offer},
};

#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    /// The trace has an error.
    #[error("{}", first_error(.0))]
    Failed(Box<Trace>),
    #[error("The run gave no output.")]
    NoOutput,
    #[error("There is no function `{name}`.")]
    NoSuchEntry { name: String },
    #[error("It is not clear which function to study: name the entry.")]
    NoEntry,

    #[error("A plot is for a kernel of one input and one output.")]
    NotUnary,
    #[error("A plot needs an input that takes a vector of any length.")]
    FixedLength,
    #[error("A plot is for real types.")]
    NotReal,
    #[error("A plot is for a kernel that gives one value for each that it takes.")]
    NotElementwise,
    #[error("From must be below To.")]
    Backwards,
    #[error("The range holds fewer than two values of {dtype}.")]
    TooFewValues { dtype: ElemType },

    #[error("The result is {dtype}, which has no ulp to measure an error in.")]
    NoUlp { dtype: ElemType },
    #[error("There is no wider reference. Only a template has one.")]
    NoTemplateToWiden,
    #[error("There is no wider reference. At f64, only a template of one math op has one.")]
    FusedAtF64,
    #[error("There is no wider reference. The template does not run at f64: {0}")]
    FailsAtF64(Box<Self>),
    #[error("There is no wider reference. At f64, the template still gives {dtype}.")]
    StillNarrow { dtype: ElemType },
    #[error("There is no wider reference. Long double does not run on this server: {0}")]
    NoLongDouble(Box<Self>),

    #[error("A simulated GPU has no speed to measure.")]
    Simulated,
    #[error(
        "With {}, the time is mostly the call's overhead, and gives no rate.",
        counted(*.elements, "element")
    )]
    TooFewElements { elements: u64 },
    #[error("A {parameter} cannot be larger.")]
    CannotGrow { parameter: String },
    #[error("The entry has no input to make larger.")]
    NothingToGrow,
    #[error("The copy did not run: {0}")]
    CopyFailed(Box<Self>),

    #[error("A sweep is for a template, whose tiling it sets.")]
    NoTemplateToTune,
    #[error("A given pipeline sets its own tiling. A sweep needs `auto`.")]
    GivenPipeline,
    #[error("The inputs are too small for a sweep. {0}")]
    TooSmallToSweep(Box<Self>),

    #[error("No transform script with sizes ran. `auto` writes one for large linalg ops on a CPU.")]
    NoScript,
    #[error(
        "The program does not give the same answer twice, so no other can be held against it. {why}"
    )]
    Unsteady { why: String },

    #[error("The entry takes what a run cannot pass, so there are no inputs to try.")]
    NoInputs,
    #[error("There is nothing to reduce: every pass runs, and none changes the answer.")]
    NothingToReduce,
    #[error("The failure does not come every time, and the reduced program did not show it again.")]
    Elusive,
    #[error("A test is of a pass on MLIR. Choose such a step.")]
    NoStepToTest,
    #[error("A test is written for a step of up to {most} lines.")]
    TooLongToTest { most: usize },
    #[error("This step's pass does not give the same IR when it runs alone. {why}")]
    Untestable { why: String },
}

fn first_error(trace: &Trace) -> &str {
    trace.first_error().map_or("", |it| &it.message)
}

impl Obstacle {
    pub fn kind(&self) -> ObstacleKind {
        use Obstacle::*;
        match self {
            Failed(_) | NoOutput | CopyFailed(_) | Unsteady { .. } => ObstacleKind::Failed,
            NoSuchEntry { .. } | NoEntry | NotUnary | FixedLength | NotReal | NotElementwise => {
                ObstacleKind::Signature
            }
            CannotGrow { .. } | NothingToGrow | NoInputs => ObstacleKind::Signature,
            Elusive | Untestable { .. } => ObstacleKind::Failed,
            NothingToReduce | NoStepToTest | TooLongToTest { .. } => ObstacleKind::Options,
            Backwards | TooFewValues { .. } => ObstacleKind::Range,
            NoUlp { .. } | NoTemplateToWiden | FusedAtF64 => ObstacleKind::NoReference,
            FailsAtF64(_) | StillNarrow { .. } | NoLongDouble(_) => ObstacleKind::NoReference,
            Simulated | NoTemplateToTune | GivenPipeline | NoScript => ObstacleKind::Options,
            TooFewElements { .. } | TooSmallToSweep(_) => ObstacleKind::TooSmall,
        }
    }

    /// As the API gives it.
    pub fn public(&self) -> study::Obstacle {
        study::Obstacle { kind: self.kind(), message: self.to_string() }
    }
}

pub fn offer<T>(found: Result<T, Obstacle>) -> Offer<T> {
    found.map_or_else(|obstacle| Offer::Obstacle(obstacle.public()), Offer::Ready)
}

/// `E` is a [`crate::Runner`]'s error.
#[derive(Debug, thiserror::Error)]
pub enum StudyError<E> {
    #[error("{0}")]
    Obstacle(#[from] Obstacle),
    #[error("{0}")]
    Runner(E),
}

impl<E> StudyError<E> {
    /// Says which part of the study met the obstacle.
    pub(crate) fn within(self, part: fn(Box<Obstacle>) -> Obstacle) -> Self {
        match self {
            Self::Obstacle(cause) => part(Box::new(cause)).into(),
            runner => runner,
        }
    }
}
