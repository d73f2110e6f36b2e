//! Lessons, and their exercises. `docs/reference/lessons.md` describes their format.

use crate::{DeviceCode, Diagnostic, Request, Run};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// `GET /api/v1/lessons`
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LessonList {
    pub lessons: Vec<LessonEntry>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LessonEntry {
    pub id: String,
    pub title: String,
    /// Its first paragraph, as plain text.
    pub summary: String,
    /// Each is a body for `POST /api/v1/compile`.
    pub examples: Vec<Request>,
    /// Likewise, but these are there to show an error.
    pub failures: Vec<Request>,
    pub exercises: usize,
}

/// `GET /api/v1/lessons/{id}`
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Lesson {
    pub id: String,
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "LessonBlock"))]
#[serde(rename_all = "lowercase")]
pub enum Block {
    /// HTML, in which all the markup is the server's own.
    Prose(String),
    Code(Code),
    Example(Example),
    Exercise(Exercise),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Code {
    pub notation: Notation,
    pub text: Arc<str>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Notation {
    #[default]
    Mlir,
    Graphdef,
    Pipeline,
    Pdll,
    Transform,
    Tablegen,
    Cpp,
    LlvmIr,
    Asm,
    Ptx,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "LessonExample"))]
pub struct Example {
    /// Among the lesson's examples, from 1.
    pub number: usize,
    /// Of the section that it is in, as plain text.
    pub heading: String,
    pub stops: Vec<Stop>,
}

/// A step that a lesson has a sentence for.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Stop {
    pub step: String,
    pub html: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Exercise {
    /// Among the lesson's exercises, from 1.
    pub number: usize,
    pub start: Code,
    pub solution: Code,
    /// HTML; empty if there is none.
    pub hint: String,
    /// Of an answer's trace.
    pub stops: Vec<Stop>,
}

/// `GET /api/v1/lessons/{id}/examples/{n}`: what an example's stops show today.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tour {
    /// What was compiled. Absent for TableGen.
    pub request: Option<Request>,
    /// The text that it began with.
    pub source: Arc<str>,
    /// The inputs of its run, as one types them.
    pub inputs: Vec<String>,
    pub run: Option<Run>,
    /// How many times as fast that is as the example before, if it asks to be held against that.
    #[serde(default)]
    pub gain: Option<f64>,
    pub gpu: Option<DeviceCode>,
    /// The names of the run's outputs, if the later ones are to be plotted against the first.
    pub plot: Vec<String>,
    /// One for each stop.
    pub sights: Vec<Sight>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sight {
    /// The step's name in the playground's address. Empty if the stop is at no step.
    pub step: String,
    /// `step 4 of 21`
    pub place: String,
    /// Absent where the stop shows the run.
    pub code: Option<Code>,
    /// The text that its diff starts from.
    pub before: Option<Arc<str>>,
    /// The lines that the sentence is about, from 1.
    pub lit: Vec<usize>,
    /// At a stop that shows them, the trace's errors and notes.
    pub messages: Vec<String>,
    /// Why this is not what the lesson meant to show.
    pub problem: Option<String>,
}

/// `POST /api/v1/lessons/{id}/exercises/{n}`
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub text: String,
}

impl Answer {
    pub const MAX_BYTES: usize = 64 << 10;
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Verdict {
    pub passed: bool,
    pub findings: Vec<Finding>,
    /// Only those whose place is in the answer have a `line`.
    pub diagnostics: Vec<Diagnostic>,
    /// Of the answer's trace.
    pub tour: Tour,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Finding {
    pub passed: bool,
    /// What was asked for, as HTML.
    pub html: String,
    /// What was found, as plain text.
    pub found: String,
    /// It comes of a measurement, and may differ the next time.
    pub timed: bool,
}
