//! A PostgreSQL server of a test's own, on a socket in a temporary folder.

use crate::{api::eventually, cli::run};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use std::{
    fs,
    os::unix::{fs::chown, process::CommandExt},
    path::Path,
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

pub const PASSWORD: &str = "canary-password";
const NOBODY: u32 = 65534;

pub struct Postgres {
    folder: TempDir,
    process: Option<Child>,
}

impl Postgres {
    pub fn new() -> Self {
        // A socket's path must be short, and `nobody` must be able to reach it.
        let mut postgres = Self { folder: TempDir::new_in("/tmp").unwrap(), process: None };
        if geteuid().is_root() {
            chown(postgres.folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let password = postgres.folder.path().join("password");
        fs::write(&password, PASSWORD).unwrap();
        let mut initdb = postgres.program("initdb");
        initdb.args(["--no-sync", "--no-locale", "--encoding=UTF8", "--auth=scram-sha-256"]);
        let made = initdb.args(["--username=lowerdeck", "--pwfile"]).arg(password).output();
        let made = made.expect("PostgreSQL is missing: run scripts/setup --tests");
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        postgres.start();
        postgres
    }

    fn program(&self, name: &str) -> Command {
        let programs = std::env::var("POSTGRES_BIN").unwrap_or("/usr/lib/postgresql/15/bin".into());
        let (mut command, folder) =
            (Command::new(Path::new(&programs).join(name)), self.folder.path());
        command.current_dir(folder).env("PGDATA", folder.join("data")).env("PGHOST", folder);
        command.envs([
            ("PGUSER", "lowerdeck"),
            ("PGPASSWORD", PASSWORD),
            ("PGDATABASE", "postgres"),
        ]);
        command.env("PGPORT", "5432");
        // It refuses to run as root.
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn url(&self) -> String {
        let folder = self.folder.path().display();
        format!("postgres://lowerdeck:{PASSWORD}@localhost:5432/postgres?host={folder}")
    }

    pub fn start(&mut self) {
        let mut server = self.program("postgres");
        server.args(["-c", "listen_addresses=", "-c", "shared_buffers=8MB", "-k"]);
        self.process = Some(server.arg(self.folder.path()).stderr(Stdio::null()).spawn().unwrap());
        eventually(|| run(&mut self.program("pg_isready")).status == 0);
    }

    /// With no checkpoint, so that the next start recovers as from a crash.
    pub fn crash(&mut self) {
        if let Some(mut process) = self.process.take() {
            kill_process(Pid::from_child(&process), Signal::QUIT).unwrap();
            process.wait().unwrap();
        }
    }

    pub fn sql(&self, statements: &str) -> String {
        let ran = run(self.program("psql").args(["--no-psqlrc", "-At", "-c", statements]));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stdout.trim().to_owned()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
