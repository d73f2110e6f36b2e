//! The process that builds a shard. It has a low priority, and its memory goes when it ends.

use super::{error::BuildError, reader};
use anyhow::Context;
use itertools::Itertools;
use lowerdeck_index::{Shard, Trees, Unread};
use lowerdeck_worker::{Limits, tool};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io::{self, BufRead},
    path::{Path, PathBuf},
    process::{self, ExitCode, Stdio},
    thread,
    time::Duration,
};
use tokio::io::AsyncWriteExt;

pub const BUILDER_COMMAND: &str = "__index";

/// How many shards a folder keeps: other binaries, or other folders to index, may come back.
const KEPT: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub trees: Trees,
    /// The files to read.
    pub paths: Vec<String>,
    /// The file to write.
    pub shard: PathBuf,
    pub sandboxed: bool,
}

impl Order {
    pub async fn place(&self) -> Result<(), BuildError> {
        let mut command = tool::own_command(BUILDER_COMMAND);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
        // It stays open: the builder ends when it closes, even if the server was killed.
        let mut stdin = child.stdin.take().expect("it was piped");
        let order = serde_json::to_string(self).map_err(io::Error::from)?;
        stdin.write_all((order + "\n").as_bytes()).await?;
        let status = child.wait().await?;
        if status.success() { Ok(()) } else { Err(BuildError::Builder(status)) }
    }
}

pub fn builder_main() -> anyhow::Result<ExitCode> {
    tool::lower_priority()?;
    let line = io::stdin().lock().lines().next().context("the server has gone")??;
    let order: Order = serde_json::from_str(&line)?;
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1);
    });
    let folder = order.shard.parent().context("a shard lies in a folder")?;
    fs::create_dir_all(folder)?;
    // Of several servers that start together, one builds and the others find its work.
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    if order.shard.exists() {
        return Ok(ExitCode::SUCCESS);
    }

    // Not the server's limits: a shard is shared, and this work gives way to all other.
    let limits = Limits::of_a_tool(Duration::from_secs(120), 4 << 30, 256 << 20, order.sandboxed);
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let mut shard = Shard::build(&order.trees, &order.paths, |reading| {
        let (entries, output) = runtime.block_on(reader::read(reading, &limits))?;
        let (printed, ending) =
            (output.stderr, output.failure.unwrap_or(tool::Failure::Silent).to_string());
        Ok(entries.ok_or(Unread { printed, ending }))
    })?;
    shard.attach_interfaces(lowerdeck_compiler::ops_with);
    let partial = folder.join("partial");
    shard.write(File::create(&partial)?)?;
    fs::rename(partial, &order.shard)?;
    remove_old(folder)?;
    Ok(ExitCode::SUCCESS)
}

fn remove_old(folder: &Path) -> io::Result<()> {
    let files = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let shards = files.filter(|path| path.extension().is_some_and(|it| it == "shard"));
    let dated =
        shards.sorted_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
    dated.rev().skip(KEPT).try_for_each(fs::remove_file)
}
