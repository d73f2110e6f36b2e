//! Which tools there are. One is first run when it is first needed, and looked at anew whenever it
//! has been built again.

use super::opened::Opened;
use crate::{Limits, tool::TOOLCHAIN};
use lowerdeck_api::{Diagnostic, Kind, PassInfo, Toolchain};
use lowerdeck_text::{frameworks, tool, words};
use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};
use tokio::sync::Mutex;

struct Offered {
    program: PathBuf,
    opened: Mutex<Option<Arc<Opened>>>,
}

pub struct Toolchains {
    by_name: BTreeMap<String, Offered>,
    /// It reads the bytecode of upstream's dialects, and runs their tests.
    upstream: Offered,
}

/// The error for a request whose tool is not among those `offered`.
pub fn missing<'a>(name: &str, offered: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    let message = match name {
        Toolchain::FOR_FRAMEWORKS => {
            "StableHLO and torch are read by `iree-opt`, which is not installed. Run \
            `lowerdeck fetch` where the jobs run, or give your own with `--toolchain iree=PATH`."
                .into()
        }
        _ => {
            let names = [Toolchain::BUILTIN].into_iter().chain(offered).map(|it| format!("`{it}`"));
            format!(
                "There is no toolchain `{name}`, only {}. `--toolchain NAME=PATH` offers one.",
                words::list(names, "and")
            )
        }
    };
    Diagnostic::error(Kind::NoToolchain, message)
        .with_facts(|it| it.setting = Some("toolchain".into()))
}

impl Offered {
    fn new(program: PathBuf) -> Self {
        Self { program, opened: Mutex::default() }
    }

    async fn open(&self, name: &str, limits: &Limits) -> Result<Arc<Opened>, Diagnostic> {
        let mut known = self.opened.lock().await;
        if let Some(opened) = known.as_ref().filter(|it| it.is_current()) {
            return Ok(Arc::clone(opened));
        }
        let opened = Opened::new(name, self.program.clone(), limits)
            .await
            .map_err(|it| unusable(name, it))?;
        Ok(Arc::clone(known.insert(Arc::new(opened))))
    }
}

pub(super) fn unusable(name: &str, cause: io::Error) -> Diagnostic {
    Diagnostic::error(Kind::NoToolchain, format!("The toolchain `{name}` cannot be run: {cause}"))
}

impl Toolchains {
    /// They last as long as the process. Of two with one name, the later counts.
    pub fn new(programs: impl IntoIterator<Item = (String, PathBuf)>) -> &'static Self {
        let by_name =
            programs.into_iter().map(|(name, program)| (name, Offered::new(program))).collect();
        let upstream = Offered::new(Path::new(TOOLCHAIN).join("bin/mlir-opt"));
        Box::leak(Box::new(Self { by_name, upstream }))
    }

    pub fn none() -> &'static Self {
        static NONE: LazyLock<&Toolchains> = LazyLock::new(|| Toolchains::new([]));
        *NONE
    }

    /// Of those whose programs are there.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.iter().filter(|it| it.1.program.exists()).map(|it| it.0.as_str())
    }

    pub(super) async fn open(
        &self,
        name: &str,
        limits: &Limits,
    ) -> Result<Arc<Opened>, Diagnostic> {
        let offered = self.by_name.get(name).filter(|it| it.program.exists());
        offered.ok_or_else(|| missing(name, self.names()))?.open(name, limits).await
    }

    /// The one of this name, or else upstream's.
    pub(crate) async fn open_any(
        &self,
        name: Option<&str>,
        limits: &Limits,
    ) -> Result<Arc<Opened>, Diagnostic> {
        match name {
            Some(name) => self.open(name, limits).await,
            None => self.upstream.open("mlir-opt", limits).await,
        }
    }

    pub async fn describe(&self, name: &str, limits: &Limits) -> Result<Toolchain, Diagnostic> {
        Ok(self.open(name, limits).await?.info.clone())
    }

    /// Those that can be run.
    pub async fn list(&self, limits: &Limits) -> Vec<Toolchain> {
        let all =
            futures_util::future::join_all(self.names().map(|name| self.describe(name, limits)));
        all.await.into_iter().flatten().collect()
    }

    pub async fn passes(&self, name: &str, limits: &Limits) -> Result<Vec<PassInfo>, Diagnostic> {
        Ok(self.open(name, limits).await?.passes.clone())
    }

    /// The tool that reads a file of bytecode, unless upstream's does.
    pub fn reader_of(bytecode: &[u8], chosen: Option<&str>) -> Option<String> {
        let recognised =
            || frameworks::is_in_bytecode(bytecode).then_some(Toolchain::FOR_FRAMEWORKS);
        chosen
            .or_else(recognised)
            .map(str::to_ascii_lowercase)
            .filter(|it| it != Toolchain::BUILTIN)
    }

    /// A file of bytecode as text.
    pub async fn text_of(
        &self,
        bytecode: &[u8],
        chosen: Option<&str>,
        limits: &Limits,
    ) -> Result<String, Diagnostic> {
        let opened = self.open_any(Self::reader_of(bytecode, chosen).as_deref(), limits).await?;
        let (name, flags) = (&opened.info.name, ["--allow-unregistered-dialect".into()]);
        let printed =
            opened.run(&flags, bytecode, limits).await.map_err(|it| unusable(name, it))?;
        let Some(failure) = printed.failure else { return Ok(printed.stdout) };
        let cause = tool::diagnostics(&printed.stderr)
            .next()
            .map_or(format!("it {}", failure.message), |it| it.message);
        Err(Diagnostic::error(Kind::Syntax, format!("`{name}` cannot read this bytecode: {cause}")))
    }
}
