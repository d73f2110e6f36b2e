//! A server of one's own, to send programs to.

use anyhow::{Context, Result};
use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

pub struct Server {
    process: Child,
    url: String,
    /// Others on this machine can reach its port.
    token: String,
    agent: ureq::Agent,
}

impl Server {
    pub fn start(binary: &Path, data: &Path, flags: &[&str]) -> Result<Self> {
        let (mut command, token) = (Command::new(binary), format!("{:032x}", fastrand::u128(..)));
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data).args(flags);
        // A busy machine is no failure.
        command.args(["--max-time", "120"]);
        // One of the developer's own settings may name a real database.
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("LOWERDECK_")) {
            command.env_remove(name);
        }
        command.env("RUST_LOG", "warn").env("LOWERDECK_TOKEN", &token);
        let process = command.stdout(Stdio::piped()).spawn();
        let mut process = process.with_context(|| binary.display().to_string())?;
        let mut line = String::new();
        BufReader::new(process.stdout.take().context("no pipe")?).read_line(&mut line)?;
        let url = line.split_whitespace().last().context("the server did not start")?.into();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        Ok(Self { process, url, token, agent: agent.build().into() })
    }

    /// From the body of a request to that of its answer.
    pub fn compile(&self, body: &str) -> String {
        let request = self.agent.post(format!("{}/api/v1/compile", self.url));
        let answer = request.header("authorization", format!("Bearer {}", self.token)).send(body);
        answer.and_then(|it| it.into_body().read_to_string()).expect("the server answers")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
