//! `lowerdeck share`

use super::{
    client::{Client, server_url},
    report,
    request::{CompileFlags, RunFlags},
    run::runs_by_itself,
    source::name_of,
    terminal::{guarded, printable},
};
use anyhow::{Context, ensure};
use clap::Args;
use itertools::Itertools;
use lowerdeck_api::{
    RunRequest, Trace,
    link::{LinkAddress, NewLink, Note},
};
use lowerdeck_worker::Limits;
use std::time::Duration;
use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    str::FromStr,
};
use url::Url;

#[derive(Args)]
pub struct Share {
    /// MLIR, a template or a GraphDef; `-` is standard input
    #[arg(required_unless_present = "kernel")]
    file: Option<PathBuf>,
    /// The server that compiles it and keeps the link
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080")]
    #[arg(value_parser = server_url)]
    server: Url,
    /// The server's access token
    #[arg(long)]
    token: Option<String>,
    /// Pin a note to a line. STEP is a number, a pass, `source` or `last`
    #[arg(long, value_name = "STEP:LINE:TEXT")]
    note: Vec<TypedNote>,
    #[command(flatten)]
    compile: CompileFlags,
    #[command(flatten)]
    running: RunFlags,
}

#[derive(Clone)]
struct TypedNote {
    step: String,
    line: usize,
    text: String,
}

impl FromStr for TypedNote {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let note = text.splitn(3, ':').map(str::trim).collect_tuple();
        let note = note.and_then(|(step, line, text)| {
            Some(Self { step: step.into(), line: line.parse().ok()?, text: text.into() })
        });
        note.ok_or("a note is STEP:LINE:TEXT, such as 'cse:4:this load is gone'")
    }
}

impl TypedNote {
    fn pinned(self, trace: &Trace) -> anyhow::Result<Note> {
        let (Self { step, line, text }, mut names) = (self, trace.steps.iter().map(|it| &it.name));
        let index = match &*step {
            "last" => trace.steps.len().checked_sub(1),
            _ => step.parse().ok().or_else(|| names.clone().position(|name| *name == step)),
        };
        let step = index.with_context(|| {
            let names = printable(&names.by_ref().unique().join(", "));
            format!("no step is named `{step}`. The steps are {names}")
        })?;
        Ok(Note { step, line, text })
    }
}

impl Share {
    /// A program that fails is worth a link too, so its errors do not make this fail.
    pub fn execute(self) -> anyhow::Result<ExitCode> {
        ensure!(self.running.output.is_empty(), "--output is for `lowerdeck run`");
        let client = Client::new(self.server, self.token.as_deref())?;
        let name = name_of(self.file.as_deref(), self.compile.kernel.as_deref());
        let may_run = !self.running.no_run;
        // For a file of bytecode, which is read here.
        let limits = Limits {
            trace: 1 << 30,
            ..Limits::of_a_tool(Duration::from_secs(60), 8 << 30, 0, true)
        };
        let mut request =
            self.compile.request(self.file.as_deref(), self.running.request(), &limits)?;

        let mut trace: Trace = client.post("compile", &request)?;
        if may_run && runs_by_itself(&request, &trace) {
            request.run = Some(RunRequest::default());
            trace = client.post("compile", &request)?;
        }
        if let Some(step) = trace.steps.first_mut() {
            step.text = request.source.map(Into::into);
        }
        report::diagnostics(&trace, &name, &mut guarded(io::stderr().lock()))?;

        let notes = self.note.into_iter().map(|note| note.pinned(&trace)).try_collect()?;
        let link: LinkAddress = client.post("links", &NewLink { trace: trace.id, notes })?;
        writeln!(io::stdout(), "{}", printable(&link.url))?;
        Ok(ExitCode::SUCCESS)
    }
}
