//! The flags for where a server keeps things.

use super::user_folders;
use anyhow::Context;
use clap::Args;
use lowerdeck_links::{Database, Error};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct StorageFlags {
    /// Where to keep data [default: lowerdeck, in the user's data folder]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
    /// Where to keep links: postgres://USER:PASSWORD@HOST/NAME or sqlite://FILE
    /// [default: links.sqlite, in --data]
    #[arg(long, value_name = "URL", global = true)]
    database: Option<String>,
}

impl StorageFlags {
    pub fn folder(&self) -> anyhow::Result<PathBuf> {
        let data = self.data.clone().or_else(|| Some(user_folders::data()?.join("lowerdeck")));
        data.context("this user has no home folder: give --data")
    }

    pub fn database(&self) -> anyhow::Result<Database> {
        match &self.database {
            Some(url) => Database::at(url.trim()).context("cannot use --database"),
            None => Ok(Database::in_file(&self.folder()?.join("links.sqlite"))?),
        }
    }
}

/// With the file's name and the way to restore it, if the file is at fault.
pub fn explained(error: &Error, file: Option<&Path>) -> String {
    match file.zip(error.remedy()) {
        Some((file, remedy)) => format!("{}: {error}; {remedy}", file.display()),
        None => error.to_string(),
    }
}
