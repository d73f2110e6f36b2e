//! The flags for what the codebase browser shows.

use super::user_folders;
use crate::browser::{Browser, Keeper};
use anyhow::{Context, ensure};
use clap::Args;
use lowerdeck_worker::Limits;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct IndexFlags {
    /// Also browse this folder, such as a dialect's sources or its build folder; may be repeated
    #[arg(long, value_name = "DIR")]
    index: Vec<PathBuf>,
    /// Another folder in which TableGen finds includes; may be repeated
    #[arg(long, short = 'I', alias = "include", value_name = "DIR")]
    index_include: Vec<PathBuf>,
    /// Where to keep the index of MLIR's headers [default: lowerdeck, in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    index_cache: Option<PathBuf>,
}

impl IndexFlags {
    pub fn start(self, data: &Path, limits: Limits) -> anyhow::Result<Browser> {
        let folders =
            |paths: Vec<PathBuf>| paths.iter().map(|it| folder(it)).collect::<Result<_, _>>();
        let own = writable(data.join("index"))?;
        // Servers share the user's cache, so only the first one has to wait for MLIR's headers.
        let shared = match self.index_cache {
            Some(given) => writable(given)?,
            None => user_folders::cache()
                .and_then(|cache| writable(cache.join("lowerdeck/index")).ok())
                .unwrap_or_else(|| own.clone()),
        };
        let keeper = Keeper {
            folders: folders(self.index)?,
            includes: folders(self.index_include)?,
            own,
            shared,
            sandboxed: limits.sandboxed,
        };
        Ok(Browser::start(keeper, limits))
    }
}

fn folder(path: &Path) -> anyhow::Result<PathBuf> {
    let real = path.canonicalize().with_context(|| format!("cannot index {}", path.display()))?;
    ensure!(real.is_dir(), "cannot index {}: it is not a folder", path.display());
    Ok(real)
}

fn writable(path: PathBuf) -> anyhow::Result<PathBuf> {
    let made = std::fs::create_dir_all(&path).and_then(|()| tempfile::tempfile_in(&path));
    let real = made.and_then(|_| path.canonicalize());
    real.with_context(|| format!("cannot keep an index in {}", path.display()))
}
