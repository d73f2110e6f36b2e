//! A server for a test to talk to.

use lowerdeck_api::{ErrorBody, Input, Status, Step, StepKind, Trace};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;
use ureq::{
    Agent, Body,
    http::{Request, Response},
};

pub const LOWERDECK: &str = env!("CARGO_BIN_EXE_lowerdeck");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The binary, with none of the developer's own settings: one of them may name a real database.
pub fn binary() -> Command {
    let mut command = Command::new(LOWERDECK);
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("LOWERDECK_") {
            command.env_remove(name);
        }
    }
    command
}

/// One of LLVM's own programs, such as `mlir-opt`.
pub fn llvm_tool(name: &str) -> Command {
    Command::new(Path::new(env!("MLIR_SYS_220_PREFIX")).join("bin").join(name))
}

/// The files in a folder with this extension, in order.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|e| e == extension)).collect();
    assert!(!files.is_empty(), "{} has no .{extension} files", folder.display());
    files.sort();
    files
}

pub struct Server {
    pub url: String,
    pub process: Child,
    pub data: TempDir,
    agent: Agent,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(flags: &[&str]) -> Self {
        Self::prepared(|command, _| _ = command.args(flags))
    }

    /// `prepare` gets the command and the data folder before the server starts.
    pub fn prepared(prepare: impl FnOnce(&mut Command, &Path)) -> Self {
        let data = TempDir::new().unwrap();
        let mut command = serve(data.path());
        prepare(&mut command, data.path());
        let (process, url) = launch(&mut command);
        Self {
            url,
            process,
            data,
            agent: Agent::config_builder().http_status_as_error(false).proxy(None).build().into(),
        }
    }

    /// Stops as on SIGTERM, and starts again on the same data.
    pub fn restart(&mut self, flags: &[&str]) {
        self.signal(Signal::TERM);
        self.process.wait().unwrap();
        (self.process, self.url) = launch(serve(self.data.path()).args(flags));
    }

    /// The ids of the processes that it has started.
    pub fn children(&self) -> Vec<i32> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap();
        let lists =
            threads.filter_map(|it| std::fs::read_to_string(it.ok()?.path().join("children")).ok());
        lists.collect::<String>().split_whitespace().map(|it| it.parse().unwrap()).collect()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    /// A POST if there is a body, and otherwise a GET. Redirects are not followed.
    pub fn send(&self, path: &str, headers: &[(&str, &str)], body: &str) -> Response<Body> {
        let request = Request::builder().uri(format!("{}{path}", self.url));
        let request = request.method(if body.is_empty() { "GET" } else { "POST" });
        let request = headers.iter().fold(request, |it, &(name, value)| it.header(name, value));
        let request = self.agent.configure_request(request.body(body).unwrap());
        self.agent.run(request.max_redirects(0).build()).unwrap()
    }

    pub fn get(&self, path: &str) -> Response<Body> {
        self.agent.get(format!("{}{path}", self.url)).call().unwrap()
    }

    pub fn post(&self, path: &str, body: &str) -> Response<Body> {
        self.agent.post(format!("{}{path}", self.url)).send(body).unwrap()
    }

    /// With every step's text, unless the request says otherwise.
    pub fn compile(&self, mut request: Value) -> Trace {
        request.as_object_mut().unwrap().entry("inline_text").or_insert(true.into());
        let response = self.post("/api/v1/compile", &request.to_string());
        let (status, body) = (response.status(), text(response));
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    /// Runs a source on inputs as people type them.
    pub fn run(&self, source: &str, inputs: &[&str]) -> Trace {
        self.compile(json!({"source": source, "run": {"inputs": typed(inputs)}}))
    }
}

fn serve(data: &Path) -> Command {
    let mut command = binary();
    command.args(["serve", "--data"]).arg(data).env("LOWERDECK_LISTEN", "127.0.0.1:0");
    command
}

fn launch(command: &mut Command) -> (Child, String) {
    let mut process =
        command.env("LOWERDECK_TEST_SECRET", "canary").stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let url = line.split_whitespace().last().expect("the server prints its address");
    (process, url.replace("0.0.0.0", "127.0.0.1"))
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn text(response: Response<Body>) -> String {
    response.into_body().with_config().limit(u64::MAX).read_to_string().unwrap()
}

/// The answer has this status, and its reason holds these words.
#[track_caller]
pub fn refused(response: Response<Body>, status: u16, words: &str) {
    let (found, body) = (response.status(), text(response));
    assert_eq!(found, status, "{body}");
    let ErrorBody { error } = serde_json::from_str(&body).unwrap();
    assert!(error.contains(words), "no `{words}` in: {error}");
}

pub fn typed(inputs: &[&str]) -> Vec<Input> {
    inputs.iter().map(|input| input.parse().unwrap()).collect()
}

/// Assertions on a trace.
pub trait Checks {
    fn ok(&self) -> &Self;
    /// It failed, and its diagnostics hold each of these.
    fn fails_with(&self, words: &[&str]) -> &Self;
    fn messages(&self) -> String;
    fn names(&self) -> Vec<&str>;
    fn text_after(&self, name: &str) -> &str;
    fn last_mlir(&self) -> &str;
    /// The line and the column of the first error.
    fn place(&self) -> (usize, usize);
    /// Each as `dtype shape data`, in JSON: `f32 [2] [1.0,2.0]`.
    fn outputs(&self) -> Vec<String>;
    fn stdout(&self) -> &str;
}

fn text_of(step: Option<&Step>) -> &str {
    step.and_then(|step| step.text.as_deref()).expect("the step is there, with its text")
}

impl Checks for Trace {
    #[track_caller]
    fn ok(&self) -> &Self {
        assert_eq!(self.status, Status::Ok, "{}", self.messages());
        self
    }

    #[track_caller]
    fn fails_with(&self, words: &[&str]) -> &Self {
        let messages = self.messages();
        assert_eq!(self.status, Status::Error, "{messages}");
        for word in words {
            assert!(messages.contains(word), "no `{word}` in: {messages}");
        }
        self
    }

    fn messages(&self) -> String {
        itertools::join(self.diagnostics.iter().map(|diagnostic| &diagnostic.message), "\n")
    }

    fn names(&self) -> Vec<&str> {
        self.steps.iter().map(|step| &*step.name).collect()
    }

    fn text_after(&self, name: &str) -> &str {
        text_of(self.steps.iter().rfind(|step| step.name == name))
    }

    fn last_mlir(&self) -> &str {
        text_of(self.steps.iter().rfind(|step| step.kind == StepKind::Mlir))
    }

    fn place(&self) -> (usize, usize) {
        let error = self.diagnostics.iter().find(|diagnostic| diagnostic.is_error()).unwrap();
        error.line.zip(error.column).unwrap_or_else(|| panic!("no place for: {}", error.message))
    }

    #[track_caller]
    fn outputs(&self) -> Vec<String> {
        let outputs = &self.ok().run.as_ref().unwrap().outputs;
        outputs
            .iter()
            .map(|out| format!("{} {} {}", out.dtype, json!(out.shape), json!(out.data)))
            .collect()
    }

    fn stdout(&self) -> &str {
        &self.run.as_ref().unwrap_or_else(|| panic!("no run: {}", self.messages())).stdout
    }
}
