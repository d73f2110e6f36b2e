//! One build of a tool: what it says of itself, and how it is run.

use crate::{
    Limits,
    tool::{Failure, Tool},
};
use lowerdeck_api::{Diagnostic, Kind, Limit, PassInfo, Toolchain};
use lowerdeck_compiler::Printed;
use lowerdeck_text::{pipeline::Entry, prose, tool};
use moka::sync::Cache;
use std::{io, path::PathBuf};

pub struct Opened {
    pub tool: Tool,
    pub info: Toolchain,
    pub passes: Vec<PassInfo>,
    /// What it has said to a pipeline of one entry, and an empty module.
    probes: Cache<String, String>,
}

impl Opened {
    pub async fn new(name: &str, program: PathBuf, limits: &Limits) -> io::Result<Self> {
        let tool = Tool::find(program).await?;
        let info =
            Toolchain { name: name.into(), version: String::new(), modified: tool.modified()? };
        let mut opened = Self { tool, info, passes: Vec::new(), probes: Cache::new(4096) };
        let ask = async |flag: &str| opened.run(&[flag.into()], &[], limits).await;
        let (version, help) = tokio::try_join!(ask("--version"), ask("--help"))?;
        (opened.info.version, opened.passes) =
            (tool::version(&version.stdout), tool::passes(&help.stdout));
        match opened.passes.is_empty() {
            true => Err(io::Error::other(format!(
                "its `--help` lists no passes. It must be the program itself, and not a script that starts it. {}",
                help.stderr.lines().next().unwrap_or_default()
            ))),
            false => Ok(opened),
        }
    }

    /// False once it has been built again.
    pub fn is_current(&self) -> bool {
        self.tool.modified().is_ok_and(|it| it == self.info.modified)
    }

    /// The flags are ours alone. A user's could load a plugin.
    pub async fn run(
        &self,
        flags: &[String],
        input: &[u8],
        limits: &Limits,
    ) -> io::Result<Printed> {
        let arguments = [&["--mlir-disable-threading".into()], flags].concat();
        let limits = Limits { output: limits.trace, ..*limits };
        let output = self.tool.feed(&arguments, input, Vec::new(), &limits).await?;
        let describe = |failure: Failure| match failure {
            Failure::OutOfTime(_) => Diagnostic::over(Limit::Time, failure.to_string()),
            Failure::TooMuchOutput(_) => Diagnostic::over(Limit::Trace, failure.to_string()),
            Failure::OutOfMemory(_) => Diagnostic::over(Limit::Memory, failure.to_string()),
            Failure::Crashed(_) => Diagnostic::error(Kind::Crash, failure.to_string()),
            Failure::Refused(_) | Failure::Silent => {
                Diagnostic::error(Kind::PassFailed, failure.to_string())
            }
        };
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        Ok(Printed { stdout, stderr: output.stderr, failure: output.failure.map(describe) })
    }

    async fn probe(&self, entry: &Entry, limits: &Limits) -> io::Result<String> {
        let flag = format!("--pass-pipeline=builtin.module({entry})");
        if let Some(said) = self.probes.get(&flag) {
            return Ok(said);
        }
        let said =
            self.run(&[flag.clone(), "--dump-pass-pipeline".into()], &[], limits).await?.stderr;
        self.probes.insert(flag, said.clone());
        Ok(said)
    }

    /// The entry, nested as the tool would nest it as a flag, and the passes that it comes to.
    pub async fn resolve(
        &self,
        mut entry: Entry,
        limits: &Limits,
    ) -> io::Result<(Entry, Vec<Entry>)> {
        if entry.implicit {
            let said = self.probe(&Entry::named(&entry.name), limits).await?;
            entry.path.extend(prose::anchor_wanted(&said).map(String::from));
        }
        let is_pipeline = self.passes.iter().any(|it| it.is_pipeline && it.name == entry.name);
        let passes = if is_pipeline {
            tool::expansion(&self.probe(&entry, limits).await?)
        } else {
            Vec::new()
        };
        Ok((entry.clone(), if passes.is_empty() { vec![entry] } else { passes }))
    }
}
