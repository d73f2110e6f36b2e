//! A NATS server of a test's own.

use super::Worker;
use crate::{api::eventually, server::Server};
use std::{
    fs,
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

pub struct Broker {
    folder: TempDir,
    /// -1, which takes any free one, until it has started.
    port: i32,
    process: Option<Child>,
}

impl Broker {
    pub fn start() -> Self {
        Self::with("")
    }

    /// With JetStream, and these lines of configuration.
    pub fn with(lines: &str) -> Self {
        Self::bare(&format!("jetstream {{ store_dir: \".\" }}\n{lines}"))
    }

    pub fn bare(configuration: &str) -> Self {
        let mut broker = Self { folder: TempDir::new().unwrap(), port: -1, process: None };
        broker.configure(configuration);
        broker.revive();
        broker
    }

    /// For its next start.
    pub fn configure(&self, configuration: &str) {
        fs::write(self.folder.path().join("nats.conf"), configuration).unwrap();
    }

    /// Until this node of a cluster has caught up with the others.
    pub fn await_streams(&self) {
        let ports = format!("nats-server_{}.ports", self.process.as_ref().unwrap().id());
        let ports = fs::read_to_string(self.folder.path().join(ports)).unwrap();
        let ports: serde_json::Value = serde_json::from_str(&ports).unwrap();
        let url = format!("{}/healthz", ports["monitoring"][0].as_str().unwrap());
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        eventually(|| agent.get(&url).call().is_ok());
    }

    /// On the port that it had.
    pub fn revive(&mut self) {
        let program = std::env::var("NATS_SERVER").unwrap_or("/usr/sbin/nats-server".into());
        let mut command = Command::new(program);
        command.args(["-c", "nats.conf", "-a", "127.0.0.1", "--ports_file_dir", "."]);
        command.args(["-p", &self.port.to_string()]).current_dir(self.folder.path());
        let process = command.stderr(Stdio::null()).spawn();
        let process = process.expect("nats-server is missing: run scripts/setup --tests");
        let ports = self.folder.path().join(format!("nats-server_{}.ports", process.id()));
        self.process = Some(process);
        eventually(|| {
            let text = fs::read_to_string(&ports).unwrap_or_default();
            let ports: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
            let port = ports["nats"][0].as_str().and_then(|it| it.rsplit(':').next()?.parse().ok());
            port.map(|port| self.port = port).is_some()
        });
    }

    pub fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn url(&self) -> String {
        format!("nats://{}", self.address())
    }

    pub fn server(&self) -> Server {
        Server::with(&["--nats", &self.url()])
    }

    pub fn worker(&self, name: &str) -> Worker {
        Worker::named(&self.url(), name)
    }
}

impl Drop for Broker {
    fn drop(&mut self) {
        self.kill();
    }
}
