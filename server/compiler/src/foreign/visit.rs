//! What a tool made of a request.

use lowerdeck_api::{Diagnostic, Toolchain};
use serde::{Deserialize, Serialize};

/// One run of it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
    /// How it ended, unless that was well, in words that follow its name.
    pub failure: Option<Diagnostic>,
}

/// A pass that the tool is expected to run.
#[derive(Clone, Serialize, Deserialize)]
pub struct ToolPass {
    /// The entry of the pipeline that it is, or is part of.
    pub entry: usize,
    pub name: String,
    /// As an entry of its own.
    pub text: String,
    pub summary: String,
    /// It does not run if the module has no op to nest it under.
    pub is_nested: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Visit {
    pub toolchain: Toolchain,
    /// Its pipeline, with every pass nested as it must be.
    pub entries: Vec<String>,
    pub passes: Vec<ToolPass>,
    /// With no passes.
    pub parsed: Printed,
    /// With a dump after each pass, and their times.
    pub dumped: Printed,
    /// The last module alone and whole, with locations.
    pub handed: Printed,
    /// Only for provenance: the first two again, with locations.
    pub located: Option<[Printed; 2]>,
}

impl Visit {
    pub fn size(&self) -> usize {
        let runs = [&self.parsed, &self.dumped, &self.handed]
            .into_iter()
            .chain(self.located.iter().flatten());
        runs.map(|it| it.stdout.len() + it.stderr.len()).sum()
    }
}

/// The module as it was parsed and the dumps after it, as one log.
pub fn as_log(parsed: &Printed, dumped: &Printed) -> String {
    format!(
        "// -----// IR Dump After Parser (parse) //----- //\n{}\n{}",
        parsed.stdout, dumped.stderr
    )
}
