//! `lowerdeck fetch`: installs the tool that reads StableHLO and torch.

use super::toolchains::{IREE_RELEASE, fetched_folder};
use anyhow::{Context, ensure};
use clap::Args;
use std::{
    fs,
    path::PathBuf,
    process::{Command, ExitCode},
};

/// Of its makers' wheels for Python 3.11, on x86-64 and on AArch64. The program needs no Python.
const HASHES: [&str; 2] = [
    "11baa09ea95f642803079e3e857dc270c6e3c56c752d9bb01dee93587dc6dc96",
    "5effffdcdd59b8c92a54bab706bd62eafc8d66eb6e5a1285694cd20fedf16ab8",
];
/// The program comes last, so that it is there only when it is whole.
const FILES: [&str; 2] = ["libIREECompiler.so", "iree-opt"];

#[derive(Args)]
pub struct Fetch {
    /// A Python that has pip, whose settings say where packages come from
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: PathBuf,
}

impl Fetch {
    pub fn execute(self) -> anyhow::Result<ExitCode> {
        let folder =
            fetched_folder().context("set XDG_CACHE_HOME or HOME, for a place to keep it")?;
        if !folder.join(FILES[1]).exists() {
            eprintln!("Fetching iree-opt {IREE_RELEASE}: 80 MiB, and 320 MiB on disk.");
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            let work = tempfile::tempdir_in(&folder)?;
            let (wanted, unpacked) =
                (work.path().join("requirements.txt"), work.path().join("unpacked"));
            let hashes = HASHES.map(|it| format!("--hash=sha256:{it}")).join(" ");
            fs::write(&wanted, format!("iree-base-compiler=={IREE_RELEASE} {hashes}\n"))?;
            let mut pip = Command::new(&self.python);
            pip.env("PIP_ROOT_USER_ACTION", "ignore").env("PIP_DISABLE_PIP_VERSION_CHECK", "1");
            pip.args([
                "-m",
                "pip",
                "install",
                "--quiet",
                "--no-deps",
                "--no-compile",
                "--only-binary=:all:",
            ]);
            pip.args(["--python-version=3.11", "--requirement"])
                .arg(&wanted)
                .arg("--target")
                .arg(&unpacked);
            let status =
                pip.status().with_context(|| format!("cannot run {}", self.python.display()))?;
            ensure!(
                status.success(),
                "pip could not fetch it. On Debian, `apt install python3-pip` installs pip"
            );
            for file in FILES {
                fs::rename(
                    unpacked.join("iree/compiler/_mlir_libs").join(file),
                    folder.join(file),
                )?;
            }
        }
        println!("{}", folder.join(FILES[1]).display());
        Ok(ExitCode::SUCCESS)
    }
}
