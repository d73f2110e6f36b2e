//! A server with its database, and the things that can befall them.

use super::postgres::Postgres;
use crate::{
    cli::{Ran, run},
    server::{Server, binary},
};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use std::{fs, path::PathBuf};

pub struct Deployment {
    pub server: Server,
    pub postgres: Option<Postgres>,
}

impl Deployment {
    pub fn sqlite() -> Self {
        Self { server: Server::start(), postgres: None }
    }

    pub fn postgres() -> Self {
        let postgres = Postgres::new();
        Self { server: Server::with(&["--database", &postgres.url()]), postgres: Some(postgres) }
    }

    /// In the server's data folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.server.data.path().join(name)
    }

    pub fn restart(&mut self, flags: &[&str]) {
        let database = self.postgres.as_ref().map(|it| format!("--database={}", it.url()));
        self.server.restart(&[flags, database.as_deref().as_slice()].concat());
    }

    /// `lowerdeck links`, in the data folder.
    pub fn links(&self, arguments: &[&str]) -> Ran {
        let mut command = binary();
        command.current_dir(self.path("")).arg("links").args(arguments).args(["--data", "."]);
        run(command.envs(self.postgres.as_ref().map(|it| ("LOWERDECK_DATABASE", it.url()))))
    }

    /// What the stored texts take. For SQLite it is the whole file, once its log is written back.
    pub fn bytes(&mut self) -> u64 {
        if let Some(postgres) = &self.postgres {
            return postgres.sql("SELECT sum(length(body)) FROM texts").parse().unwrap();
        }
        self.restart(&[]);
        // Pages that a deletion has freed are zeroed.
        let file = fs::read(self.path("links.sqlite")).unwrap();
        file.iter().filter(|&&byte| byte != 0).count() as u64
    }

    /// A test cannot count on mounting a small disk. So the server's writes to its files are made
    /// to fail, and PostgreSQL is made to raise the error that it would.
    pub fn set_disk_full(&self, full: bool) {
        let unlimited = getrlimit(Resource::Fsize);
        let limit = if full { Rlimit { current: Some(0), ..unlimited } } else { unlimited };
        prlimit(Some(Pid::from_child(&self.server.process)), Resource::Fsize, limit).unwrap();
        let Some(postgres) = &self.postgres else { return };
        postgres.sql(match full {
            true => {
                "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
                   AS 'BEGIN RAISE disk_full; END';
                 CREATE TRIGGER no_room BEFORE INSERT ON link_texts EXECUTE FUNCTION no_room()"
            }
            false => "DROP FUNCTION no_room CASCADE",
        });
    }

    pub fn set_database_lost(&mut self, lost: bool) {
        let (here, away) = (self.path("links.sqlite"), self.path("away"));
        match (&mut self.postgres, lost) {
            (Some(postgres), true) => postgres.crash(),
            (Some(postgres), false) => postgres.start(),
            (None, true) => fs::rename(here, away).unwrap(),
            (None, false) => fs::rename(away, here).unwrap(),
        }
    }
}
