//! `lowerdeck manual` and `lowerdeck completions`, both made from the flags' own definitions.

use anyhow::Context;
use clap::{Args, Command};
use clap_complete::Shell;
use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

#[derive(Args)]
pub struct Manual {
    /// Where to write lowerdeck.1, and a page for each command
    folder: PathBuf,
}

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Manual {
    pub fn execute(self, command: Command) -> anyhow::Result<ExitCode> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(command, &self.folder))
            .with_context(|| format!("cannot write to {}", self.folder.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Completions {
    pub fn execute(self, mut command: Command) -> anyhow::Result<ExitCode> {
        // The generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "lowerdeck", &mut script);
        io::stdout().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}
