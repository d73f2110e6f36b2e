//! Shared links: a request and its trace, frozen, with the author's notes.

use crate::{Language, Numbers, Request, Run, StepIndex, Trace};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

/// The body of `POST /api/v1/links`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewLink {
    /// The id of a finished trace, or of a link to share again with other notes.
    pub trace: String,
    #[serde(default)]
    pub notes: Vec<Note>,
}

/// The answer to `POST /api/v1/links`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LinkAddress {
    pub id: String,
    /// The page, as a whole URL.
    pub url: String,
    /// What deletes it. Only the answer that made the link has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

/// The body of `POST /api/v1/links/{id}/delete`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LinkKey {
    pub key: String,
}

/// Its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Deleted {
    pub id: String,
}

/// The answer to `GET /api/v1/links/{id}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Link {
    pub id: String,
    pub title: String,
    /// When it was shared, in seconds since 1970.
    pub created: i64,
    pub request: Request,
    /// Its own `id` expires like any trace's. The link's id takes its place in every route.
    pub trace: Trace,
    pub notes: Vec<Note>,
}

/// The answer to `GET /api/v1/links/{id}/elements`: what a link's trace only summarises.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct KeptElements {
    /// For each output and then each written argument: its little-endian, row-major bytes in
    /// base64, or `null` if the trace has them all or the link did not keep them.
    pub tensors: Vec<Option<String>>,
}

impl KeptElements {
    /// `None` if the run keeps none.
    pub fn of(run: &Run) -> Option<Self> {
        let tensors = run.tensors().map(|tensor| {
            let (_, bytes) = tensor.first.as_ref().filter(|_| tensor.is_complete())?.typed()?;
            Some(STANDARD.encode(bytes))
        });
        Some(Self { tensors: tensors.collect() })
            .filter(|it| it.tensors.iter().any(Option::is_some))
    }

    pub fn restore(self, run: &mut Run) {
        for (tensor, text) in run.tensors_mut().zip(self.tensors) {
            if let Some(bytes) = text.and_then(|text| STANDARD.decode(text).ok()) {
                tensor.first = Some(Numbers::from_bytes(tensor.dtype, bytes));
            }
        }
    }
}

/// Plain text, pinned to a line of a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Note {
    pub step: StepIndex,
    /// From 1.
    pub line: usize,
    pub text: String,
}

impl Note {
    pub const MAX_PER_LINK: usize = 200;
    pub const MAX_CHARACTERS: usize = 10_000;

    /// Says why the note cannot be pinned in this trace.
    pub fn check(&self, trace: &Trace) -> Result<(), String> {
        let Self { step, line, text } = self;
        let steps = trace.steps.len();
        let Some(lines) = trace.steps.get(*step).map(|step| step.lines.max(1)) else {
            return Err(format!("there is no step {step}; the trace has {steps}, numbered from 0"));
        };
        if !(1..=lines).contains(line) {
            Err(format!("there is no line {line}; step {step} has {lines}, numbered from 1"))
        } else if text.trim().is_empty() {
            Err("it has no text".into())
        } else if text.chars().count() > Self::MAX_CHARACTERS {
            Err(format!("it is over the limit of {} characters", Self::MAX_CHARACTERS))
        } else {
            Ok(())
        }
    }
}

/// A few words on what was compiled: `tanh for f32`, `@matmul`.
pub fn title(request: &Request, trace: &Trace) -> String {
    let function = trace.entry.as_ref().or(trace.functions.first().map(|function| &function.name));
    let subject = match (&request.kernel, function, request.language) {
        (Some(kernel), ..) => kernel.clone(),
        (_, Some(name), _) => format!("@{}", name.chars().take(80).collect::<String>()),
        (.., Language::Log) => "A log of passes".into(),
        _ => "An MLIR module".into(),
    };
    match request.elem_type {
        Some(elem_type) => format!("{subject} for {elem_type}"),
        None => subject,
    }
}
