//! The flag that offers a `*-opt` program, and the one that comes with no flag.

use super::user_folders;
use anyhow::{Context, bail, ensure};
use clap::Args;
use lowerdeck_api::Toolchain;
use lowerdeck_worker::{Limits, Toolchains};
use std::{path::PathBuf, str::FromStr};

/// The release of `iree-opt` that `lowerdeck fetch` installs.
pub const IREE_RELEASE: &str = "3.14.0";

/// `NAME=PATH`, or a name alone for a tool that is offered already.
#[derive(Clone)]
pub struct Choice {
    pub name: String,
    program: Option<PathBuf>,
}

impl FromStr for Choice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (name, path) = text.split_once('=').map_or((text, None), |it| (it.0, Some(it.1)));
        let is_word = name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        ensure!(
            is_word && (1..=32).contains(&name.len()),
            "write NAME=PATH, where a name has up to 32 letters, digits, `-` and `_`"
        );
        let name = name.to_ascii_lowercase();
        ensure!(
            name != Toolchain::BUILTIN || path.is_none(),
            "`{name}` is the MLIR inside Lowerdeck"
        );
        let on_path = |path: &str| {
            std::env::split_paths(&std::env::var_os("PATH")?)
                .map(|it| it.join(path))
                .find(|it| it.is_file())
        };
        let find = |path: &str| {
            let found = if path.contains('/') {
                Some(path.into())
            } else {
                on_path(path).or(Some(path.into()))
            };
            found
                .filter(|it: &PathBuf| it.is_file())
                .and_then(|it| std::path::absolute(it).ok())
                .with_context(|| format!("there is no program `{path}`"))
        };
        Ok(Self { program: path.map(find).transpose()?, name })
    }
}

/// Where `lowerdeck fetch` puts `iree-opt` and its library.
pub fn fetched_folder() -> Option<PathBuf> {
    Some(user_folders::cache()?.join(format!("lowerdeck/iree-{IREE_RELEASE}")))
}

/// Those that are given with a path, and the fetched one.
pub fn offered<'a>(choices: impl IntoIterator<Item = &'a Choice>) -> &'static Toolchains {
    let fetched =
        fetched_folder().map(|it| (Toolchain::FOR_FRAMEWORKS.to_owned(), it.join("iree-opt")));
    let given = choices.into_iter().filter_map(|it| Some((it.name.clone(), it.program.clone()?)));
    Toolchains::new(fetched.into_iter().chain(given))
}

#[derive(Args)]
pub struct OfferFlags {
    /// Offer a *-opt program under a name, once for each
    #[arg(long, value_name = "NAME=PATH", value_delimiter = ',')]
    toolchain: Vec<Choice>,
}

impl OfferFlags {
    pub fn is_empty(&self) -> bool {
        self.toolchain.is_empty()
    }

    /// Each of those that are given has been seen to run.
    pub async fn toolchains(&self, limits: &Limits) -> anyhow::Result<&'static Toolchains> {
        let toolchains = offered(&self.toolchain);
        for Choice { name, program } in &self.toolchain {
            ensure!(program.is_some(), "--toolchain {name} needs a program: write {name}=PATH");
            if let Err(error) = toolchains.describe(name, limits).await {
                bail!("{}", error.message);
            }
        }
        Ok(toolchains)
    }
}
