//! Exports: a line of JSON for each text and each link, for any database.

use crate::{
    Error, Frozen, LinkId, LinkStore, Text,
    error::{ArchiveFault, damaged},
    frozen::Texts,
    salvage::Salvage,
    text,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::{
    collections::HashSet,
    io::{self, BufRead, Write},
    sync::Arc,
};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    /// The first line.
    LowerdeckLinks { format: u32 },
    /// Once, just before the first link that has it.
    Text(String),
    Link {
        id: LinkId,
        created: i64,
        document: Box<RawValue>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        key_hash: Option<String>,
    },
    /// The last line, without which the file was cut short.
    End { links: usize },
}

impl Line {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }
}

pub struct Exported {
    pub links: usize,
    /// Those that could not be read.
    pub lost: Vec<(LinkId, Error)>,
    /// Then others may be missing, whose ids are lost too.
    pub is_damaged: bool,
}

pub struct Imported {
    pub links: usize,
    /// How many of them the store did not have.
    pub new: usize,
}

impl LinkStore {
    /// Writes each link that can be read whole. The server may be running.
    pub async fn export(&self, mut out: impl Write) -> Result<Exported, Error> {
        let (mut salvage, mut written) = (Salvage::of(self).await?, HashSet::new());
        let (ids, mut exported) =
            (salvage.ids().await?, Exported { links: 0, lost: Vec::new(), is_damaged: false });
        Line::LowerdeckLinks { format: FORMAT }.write(&mut out)?;
        for id in ids {
            match self.export_link(&mut salvage, &id, &mut written, &mut out).await {
                Ok(is_there) => exported.links += usize::from(is_there),
                // A link may be deleted at any point in this.
                Err(Error::Damaged(_))
                    if !salvage.is_damaged && matches!(self.get(&id).await, Ok(None)) => {}
                Err(cause @ (Error::Damaged(_) | Error::Corrupt(_))) => {
                    exported.lost.push((id, cause))
                }
                Err(error) => return Err(error),
            }
        }
        Line::End { links: exported.links }.write(&mut out)?;
        out.flush()?;
        Ok(Exported { is_damaged: salvage.is_damaged || !exported.lost.is_empty(), ..exported })
    }

    async fn export_link(
        &self,
        salvage: &mut Salvage<'_>,
        id: &LinkId,
        written: &mut HashSet<String>,
        out: &mut impl Write,
    ) -> Result<bool, Error> {
        let Some(link) = salvage.link(id).await? else { return Ok(false) };
        let mut fresh = Vec::new();
        for hash in
            link.parts()?.texts().map(|it| it.1).unique().filter(|it| !written.contains(*it))
        {
            fresh.push((hash.to_owned(), salvage.text(hash).await?));
        }
        for (hash, text) in fresh {
            Line::Text(text.unpack()?).write(out)?;
            written.insert(hash);
        }
        // A store that has not been migrated has no keys, and a link is worth having without its own.
        let (created, key_hash) = (link.created, self.key_hash(id).await.ok().flatten());
        let document = RawValue::from_string(link.document).map_err(damaged)?;
        Line::Link { id: link.id, created, document, key_hash }.write(out)?;
        Ok(true)
    }

    /// Reads all that the store has, and holds it to its hashes.
    pub async fn verify(&self) -> Result<(), Error> {
        match self.export(io::sink()).await?.lost.len() {
            0 => self.database.inspect().await,
            lost => Err(Error::Corrupt(format!("{lost} of its links cannot be read").into())),
        }
    }

    /// Adds each link whole or not at all, and leaves those that the store has as they are.
    pub async fn import(self: &Arc<Self>, export: impl BufRead) -> Result<Imported, Error> {
        let (mut seen, mut texts) = (HashSet::new(), Texts::new());
        let (mut imported, mut ended, mut line) = (Imported { links: 0, new: 0 }, false, 0);
        for bytes in export.split(b'\n') {
            line += 1;
            let (bytes, fault) = (bytes?, |cause| Error::Archive { line, cause });
            let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            match serde_json::from_slice(json) {
                Ok(Line::LowerdeckLinks { format }) if format > FORMAT => return Err(Error::Newer),
                Ok(Line::LowerdeckLinks { .. }) => ended = false,
                _ if line == 1 => {
                    return Err(fault(ArchiveFault::NoExport));
                }
                Ok(Line::Text(text)) => {
                    let hash = text::hash(&text);
                    seen.insert(hash.clone());
                    texts.insert(hash, Text::pack(&text)?);
                }
                Ok(Line::Link { id, created, document, key_hash }) => {
                    let link = Frozen { id, created, document: document.get().into() };
                    let is_whole = link.id == LinkId::of(&link.document)
                        && link.parts()?.texts().all(|(_, hash)| seen.contains(hash));
                    if !is_whole {
                        return Err(fault(ArchiveFault::Altered));
                    }
                    imported.new += usize::from(
                        self.put_with(link, std::mem::take(&mut texts), key_hash).await?,
                    );
                    imported.links += 1;
                }
                Ok(Line::End { links }) => ended = links <= imported.links,
                Err(_) if json.is_empty() => {}
                Err(error) => return Err(fault(ArchiveFault::Unreadable(error))),
            }
        }
        let cause = ArchiveFault::CutShort { imported: imported.links };
        if ended { Ok(imported) } else { Err(Error::Archive { line, cause }) }
    }
}
