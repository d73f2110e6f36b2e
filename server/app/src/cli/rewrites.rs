//! The flag that gives a request its rewrites.

use anyhow::{Context, anyhow};
use lowerdeck_api::{RewriteLanguage, Rewrites};
use std::{path::Path, sync::OnceLock};

/// The flag's path, and that file's text.
static FILE: OnceLock<(String, String)> = OnceLock::new();

#[derive(clap::Args, Clone)]
pub struct RewriteFlags {
    /// Apply PDLL patterns (.pdll) or a transform script (.mlir): first, or where the pipeline
    /// says `apply-rewrites`
    #[arg(long, value_name = "FILE", value_parser = read)]
    rewrites: Option<Rewrites>,
}

impl RewriteFlags {
    pub fn given(self) -> Option<Rewrites> {
        self.rewrites
    }
}

/// The name and the text to show with a diagnostic in the rewrites. A link's have no file.
pub fn file() -> (&'static str, &'static str) {
    FILE.get().map_or(("rewrites", ""), |(path, text)| (path, text))
}

fn read(path: &str) -> anyhow::Result<Rewrites> {
    let extension = Path::new(path).extension().unwrap_or_default();
    let language = [RewriteLanguage::Pdll, RewriteLanguage::Transform]
        .into_iter()
        .find(|language| extension.eq_ignore_ascii_case(language.extension()))
        .context("name the file .pdll for PDLL patterns, or .mlir for a transform script")?;
    let bytes = std::fs::read(path).map_err(|error| anyhow!("cannot read it: {error}"))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    FILE.get_or_init(|| (path.to_owned(), text.clone()));
    Ok(Rewrites { language, text })
}
