//! What lit would say of a test.

use crate::is_default;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TestReport {
    pub verdict: TestVerdict,
    /// The verdict as a sentence.
    pub summary: String,
    pub commands: Vec<Command>,
    /// The lines that were checked, in order. One that nothing reached has none.
    pub marks: Vec<Mark>,
}

impl TestReport {
    pub fn unresolved(summary: String) -> Self {
        Self { verdict: TestVerdict::Unresolved, summary, commands: Vec::new(), marks: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum TestVerdict {
    Passed,
    /// It fails, as its `XFAIL:` says.
    FailedAsExpected,
    /// Its `REQUIRES:` or `UNSUPPORTED:` rules this machine out.
    Skipped,
    Failed,
    /// It has an `XFAIL:`, and passes.
    PassedUnexpectedly,
    /// It has no `RUN:` line, or one that cannot be followed.
    Unresolved,
}

impl TestVerdict {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::PassedUnexpectedly | Self::Unresolved)
    }

    /// As lit prints it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Passed => "PASS",
            Self::FailedAsExpected => "XFAIL",
            Self::Skipped => "UNSUPPORTED",
            Self::Failed => "FAIL",
            Self::PassedUnexpectedly => "XPASS",
            Self::Unresolved => "UNRESOLVED",
        }
    }
}

/// A `RUN:` line, with those that continue it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Command {
    /// From 1.
    pub line: usize,
    pub text: String,
    pub passed: bool,
    /// If it did not: what its programs said, or what could not be followed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub said: String,
}

/// The verdict on one line: a `RUN:`, a `CHECK`, an `expected-error`, or an op that raised an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Mark {
    /// From 1.
    pub line: usize,
    pub passed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub looked: Option<Looked>,
}

/// Where FileCheck looked for a check that failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Looked {
    /// Some lines of what it read, each with its number. A gap in those is of lines left out.
    pub lines: Vec<(usize, String)>,
    /// What it says of a line, by that line's number.
    pub notes: Vec<(usize, String)>,
}

/// `POST /api/v1/make-test`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MadeTest {
    /// A lit file, which has been seen to pass.
    pub text: String,
}
