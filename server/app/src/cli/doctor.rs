//! `lowerdeck doctor`: tries each thing that a server needs.

use super::{limits::LimitFlags, storage::StorageFlags};
use crate::http;
use anyhow::{anyhow, ensure};
use clap::Args;
use lowerdeck_api::{Request, RunRequest, Target, Toolchain};
use lowerdeck_links::LinkStore;
use lowerdeck_worker::{Limits, Pool, PoolOptions, gpu, tool::TOOLCHAIN};
use std::{
    fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
    sync::Arc,
};

/// What it is, a file of it in the toolchain's folder, its Debian package, and whether a server
/// is of use without it.
const PARTS: [(&str, &str, &str, bool); 6] = [
    ("MLIR's runner libraries", "lib/libmlir_runner_utils.so", "libmlir-22-dev", false),
    ("MLIR's headers, for the browser", "include/mlir/IR/OpBase.td", "libmlir-22-dev", false),
    ("mlir-tblgen, for the ODS playground", "bin/mlir-tblgen", "mlir-22-tools", false),
    ("mlir-pdll, for rewrites in PDLL", "bin/mlir-pdll", "mlir-22-tools", false),
    ("FileCheck, for lit tests", "bin/FileCheck", "llvm-22-tools", true),
    ("OpenMP's library, for programs with omp ops", "lib/libomp.so.5", "libomp-22-dev", true),
];

#[derive(Args)]
pub struct Doctor {
    #[command(flatten)]
    storage: StorageFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

struct Check {
    what: String,
    outcome: anyhow::Result<()>,
    remedy: String,
    is_optional: bool,
}

impl Doctor {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let parts = PARTS.map(|(what, file, package, is_optional)| {
            let path = Path::new(TOOLCHAIN).join(file);
            let outcome = fs::metadata(&path)
                .map(drop)
                .map_err(|error| anyhow!("{}: {error}", path.display()));
            Check {
                what: what.into(),
                outcome,
                remedy: format!("apt install {package}"),
                is_optional,
            }
        });
        let (limits, toolchains) = (self.limits.limits(), super::toolchains::offered([]));
        let pool = Pool::new(PoolOptions {
            limits,
            workers: 1,
            queue: 0,
            cache_bytes: 0,
            warm_up: false,
            toolchains,
        });
        let (links, for_links) = self.open_links().await;
        let trials = [
            (
                "the page",
                http::has_page().then_some(()).ok_or(anyhow!("it is not in this binary")),
                "build with scripts/build",
            ),
            (
                "the sandbox",
                pool.check().await.map_err(Into::into),
                "mend what is missing above. Jobs need Linux 5.13 or later with `landlock` in its \
                 `lsm=` list, and a container must allow the landlock and seccomp system calls",
            ),
            (
                "running a kernel",
                run_kernel(&pool, Request::default()).await,
                "mend what is missing above, or raise the limits",
            ),
            (
                "the data folder",
                self.write_data(),
                "give --data a folder that this user can write to",
            ),
            ("the database of links", links, for_links),
        ];
        let trials = trials.map(|(what, outcome, remedy)| Check {
            what: what.into(),
            outcome,
            remedy: remedy.into(),
            is_optional: false,
        });
        let tool = toolchains.describe(Toolchain::FOR_FRAMEWORKS, &limits).await;
        let tool = Check {
            what: "iree-opt, for StableHLO and torch".into(),
            outcome: tool.map(drop).map_err(|error| anyhow!(error.message)),
            remedy: "lowerdeck fetch".into(),
            is_optional: true,
        };
        let checks =
            parts.into_iter().chain(trials).chain([tool]).chain(gpu_checks(&pool, &limits).await);

        let (mut out, mut sound) = (io::stdout().lock(), true);
        let version = env!("CARGO_PKG_VERSION");
        writeln!(out, "Lowerdeck {version}, with MLIR {}", lowerdeck_llvm::version())?;
        for Check { what, outcome, remedy, is_optional } in checks {
            let Err(error) = outcome else {
                writeln!(out, "ok       {what}")?;
                continue;
            };
            sound &= is_optional;
            let verdict = if is_optional { "optional" } else { "FAILED" };
            writeln!(out, "{verdict:8} {what}: {error:#}\n         To get it: {remedy}.")?;
        }
        Ok(if sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn write_data(&self) -> anyhow::Result<()> {
        let folder = self.storage.folder()?;
        let written = fs::create_dir_all(&folder)
            .and_then(|()| tempfile::tempfile_in(&folder)?.write_all(b"x"));
        written.map_err(|error| anyhow!("{}: {error}", folder.display()))
    }

    /// With what to do if it fails.
    async fn open_links(&self) -> (anyhow::Result<()>, &'static str) {
        let usual = "start it, or correct --database";
        let database = match self.storage.database() {
            Ok(database) => database,
            Err(error) => return (Err(error), usual),
        };
        let file = database.file().map(|it| format!("{}: ", it.display()));
        let links = LinkStore::new(database);
        let checked = async { links.check().await.map(|()| links.verify())?.await }.await;
        links.close().await;
        let usual =
            if file.is_some() { "let this user write to it and to its folder" } else { usual };
        let remedy = checked.as_ref().err().and_then(|it| it.remedy()).unwrap_or(usual);
        (checked.map_err(|error| anyhow!("{}{error}", file.unwrap_or_default())), remedy)
    }
}

/// A server needs none of these, but a card that is there must work.
async fn gpu_checks(pool: &Arc<Pool>, limits: &Limits) -> Vec<Check> {
    let optional = |what: &str, found: anyhow::Result<String>, remedy: &str| Check {
        what: found.as_ref().map_or(what.into(), |found| format!("{what}: {found}")),
        outcome: found.map(drop),
        remedy: remedy.into(),
        is_optional: true,
    };
    let files = [
        ("libdevice, for math in GPU kernels", gpu::libdevice()),
        ("ptxas, for registers and spills", gpu::ptxas()),
    ];
    let mut checks = Vec::from(files.map(|(what, path)| {
        let found = path.map(|path| path.display().to_string()).ok_or(anyhow!("not found"));
        optional(what, found, gpu::HOW_TO_INSTALL)
    }));
    let card = gpu::card(limits).await;
    let remedy = "use a machine with an NVIDIA card and its driver; `--simulate` needs neither";
    let named = card.as_ref().map(ToString::to_string).map_err(|cause| anyhow!("{cause}"));
    checks.push(optional("a GPU", named, remedy));
    if let Ok(card) = card {
        let (target, gpu_arch) = (Target::Gpu, Some(card.arch()));
        checks.push(Check {
            what: "running a kernel on the GPU".into(),
            outcome: run_kernel(pool, Request { target, gpu_arch, ..Request::default() }).await,
            remedy: "see cuda.md in the docs, or hide the card with CUDA_VISIBLE_DEVICES=".into(),
            is_optional: false,
        });
    }
    checks
}

async fn run_kernel(pool: &Arc<Pool>, settings: Request) -> anyhow::Result<()> {
    let inputs = vec!["[-2]".parse().map_err(anyhow::Error::msg)?];
    let run = Some(RunRequest { inputs, ..RunRequest::default() });
    let request = Request { kernel: Some("abs".into()), run, ..settings };
    let trace = pool.admit(Arc::new(request))?.execute(&mut |_| ()).await?;
    if let Some(error) = trace.diagnostics.into_iter().find(|it| it.is_error()) {
        return Err(anyhow!(error.message));
    }
    let result =
        trace.run.and_then(|run| Some(run.outputs.first()?.elements().get(0)?.as_complex().0));
    ensure!(result == Some(2.0), "abs(-2) gave {result:?}");
    Ok(())
}
