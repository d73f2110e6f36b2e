//! What there is to say about a request: errors, warnings and notes.

use crate::{Facts, Kind, Language, Limit, StepIndex, is_default};
use serde::{Deserialize, Serialize};
use std::{error::Error, fmt};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Diagnostic {
    pub severity: Severity,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: Box<Facts>,
    pub message: String,
    /// The step that raised it. A pass that fails leaves no step, so this may be one past the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: Option<StepIndex>,
    /// In the source as submitted, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<usize>,
    /// In characters, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub column: Option<usize>,
    /// The place is in the request's `rewrites`, not in its source.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_rewrites: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fix: Option<Box<Fix>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A line and a column of the source, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A way out of a diagnostic: fields to set in the request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Fix {
    /// For a button: "Allow unregistered dialects".
    pub label: String,
    #[serde(skip_serializing_if = "is_default")]
    pub allow_unregistered: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub pipeline: Option<String>,
    /// The whole source, mended.
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub language: Option<Language>,
    /// A built-in template to use in place of the source.
    #[serde(skip_serializing_if = "is_default")]
    pub kernel: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub part: Option<usize>,
    /// The field of `run`.
    #[serde(skip_serializing_if = "is_default")]
    pub simulate: Option<bool>,
}

impl Diagnostic {
    pub fn new(severity: Severity, kind: Kind, message: impl Into<String>) -> Self {
        let (facts, step, line, column, in_rewrites, fix) = Default::default();
        Self {
            severity,
            kind,
            facts,
            message: message.into(),
            step,
            line,
            column,
            in_rewrites,
            fix,
        }
    }

    pub fn error(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, kind, message)
    }

    pub fn warning(kind: Kind, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, kind, message)
    }

    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, Kind::Remark, message)
    }

    pub fn bad_setting(setting: &str, message: impl Into<String>) -> Self {
        Self::error(Kind::BadSetting, message).with_facts(|it| it.setting = Some(setting.into()))
    }

    pub fn over(limit: Limit, message: impl Into<String>) -> Self {
        Self::error(Kind::OverLimit, message).with_facts(|it| it.limit = Some(limit))
    }

    pub fn with_facts(mut self, set: impl FnOnce(&mut Facts)) -> Self {
        set(&mut self.facts);
        self
    }

    pub fn of_pass(self, pass: &str) -> Self {
        self.with_facts(|it| it.pass = Some(pass.into()))
    }

    pub fn of_op(self, op: &str) -> Self {
        self.with_facts(|it| it.op = Some(op.into()))
    }

    pub fn of_symbol(self, symbol: &str) -> Self {
        self.with_facts(|it| it.symbol = Some(symbol.into()))
    }

    pub fn at(self, position: Option<Position>) -> Self {
        Self { line: position.map(|p| p.line), column: position.map(|p| p.column), ..self }
    }

    /// Places it in the rewrites: at their start, if it has no place yet.
    pub fn of_the_rewrites(self) -> Self {
        let (line, column) = (self.line.or(Some(1)), self.column.or(Some(1)));
        Self { in_rewrites: true, line, column, ..self }
    }

    pub fn with_fix(self, fix: Fix) -> Self {
        Self { fix: Some(Box::new(fix)), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for Diagnostic {}
