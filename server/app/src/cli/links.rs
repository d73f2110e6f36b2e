//! `lowerdeck links`

use super::{
    client::split_link,
    storage::{self, StorageFlags},
    terminal::{guarded, printable},
};
use anyhow::{Context, ensure};
use clap::{Args, Subcommand};
use lowerdeck_links::{Exported, Imported, LinkId, LinkStore};
use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Read},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};
use tempfile::NamedTempFile;

#[derive(Args)]
pub struct Links {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    storage: StorageFlags,
}

#[derive(Subcommand)]
enum Action {
    /// Write every link to a file, as a backup or for another server
    Export {
        /// `-` is standard output
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Add an export's links, under the ids that they had
    Import {
        /// `-` is standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Take links down for good
    Delete {
        /// Their ids or URLs
        #[arg(value_name = "LINK", required = true, value_parser = link_id)]
        ids: Vec<LinkId>,
    },
}

fn link_id(text: &str) -> Result<LinkId, &'static str> {
    let id = LinkId::parse(text.trim()).or_else(|| Some(split_link(text)?.1));
    id.ok_or("that is neither a link's URL nor its id, which has 26 letters and digits")
}

impl Links {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let database = self.storage.database()?;
        let file = database.file().map(Path::to_owned);
        let store = LinkStore::new(match self.action {
            Action::Import { .. } => database,
            Action::Export { .. } => database.existing()?.for_reading()?,
            Action::Delete { .. } => database.existing()?,
        });
        let outcome = match &self.action {
            Action::Export { file } => export(&store, file).await,
            Action::Import { file } => import(&store, file).await,
            Action::Delete { ids } => delete(&store, ids).await,
        };
        store.close().await;
        let explain = |error: anyhow::Error| match error.downcast_ref() {
            Some(own) => anyhow::anyhow!(storage::explained(own, file.as_deref())),
            None => error,
        };
        outcome.map(|()| ExitCode::SUCCESS).map_err(explain)
    }
}

async fn export(store: &LinkStore, file: &Path) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", file.display());
    let Exported { links, lost, is_damaged } = if file == Path::new("-") {
        store.export(BufWriter::new(guarded(io::stdout()))).await?
    } else if file.metadata().is_ok_and(|file| !file.is_file()) {
        // A pipe or a device, which must stay one.
        store.export(BufWriter::new(File::create(file).with_context(cannot_write)?)).await?
    } else {
        // An export that fails, or lacks links, must not cost the backup before it.
        let folder = file.parent().unwrap_or(file);
        let draft = NamedTempFile::new_in(folder).with_context(cannot_write)?;
        let exported = store.export(BufWriter::new(&draft)).await?;
        draft.as_file().sync_all().with_context(cannot_write)?;
        let mut target = file.to_owned();
        if exported.is_damaged && file.exists() {
            target.as_mut_os_string().push(".partial");
            eprintln!(
                "The older export is kept, and this one is {}",
                printable(&target.to_string_lossy())
            );
        }
        draft.persist(target).with_context(cannot_write)?;
        exported
    };
    eprintln!("Links exported: {links}");
    lost.iter().for_each(|(id, cause)| eprintln!("Not exported: {id}: {cause}"));
    ensure!(
        !is_damaged,
        "the database is damaged. The export has all that could be read, and lacks {} that could be named",
        lost.len()
    );
    Ok(())
}

async fn import(store: &Arc<LinkStore>, file: &Path) -> anyhow::Result<()> {
    let export: Box<dyn Read> = match file == Path::new("-") {
        true => Box::new(io::stdin()),
        false => {
            Box::new(File::open(file).with_context(|| format!("cannot read {}", file.display()))?)
        }
    };
    let Imported { links, new } = store.import(BufReader::new(export)).await?;
    eprintln!("Links imported: {new}, and already there: {}", links - new);
    Ok(())
}

async fn delete(store: &LinkStore, ids: &[LinkId]) -> anyhow::Result<()> {
    let mut missing = Vec::new();
    for id in ids {
        match store.delete(id).await? {
            true => eprintln!("Deleted {id}"),
            false => missing.push(id.to_string()),
        }
    }
    ensure!(missing.is_empty(), "this database has no link {}", missing.join(" or "));
    Ok(())
}
