//! Exports: a line of JSON for each text and each link, for any database.

use crate::{
    Error, Frozen, LinkId, LinkStore, Text,
    error::{ArchiveFault, damaged},
    frozen::Texts,
    text,
};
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
    LowerdeckLinks {
        format: u32,
    },
    /// Once, just before the first link that has it.
    Text(String),
    Link {
        id: LinkId,
        created: i64,
        document: Box<RawValue>,
    },
    /// The last line, without which the file was cut short.
    End {
        links: usize,
    },
}

impl Line {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }
}

pub struct Imported {
    pub links: usize,
    /// How many of them the store did not have.
    pub new: usize,
}

impl LinkStore {
    /// Gives the number of links. The server may be running.
    pub async fn export(&self, mut out: impl Write) -> Result<usize, Error> {
        let (ids, mut written, mut links) = (self.ids().await?, HashSet::new(), 0);
        Line::LowerdeckLinks { format: FORMAT }.write(&mut out)?;
        // A link may be deleted at any point in this.
        'links: for id in ids {
            let Some(link) = self.get(&id).await? else { continue };
            let mut fresh = Vec::new();
            let mut hashes = HashSet::new();
            for (place, hash) in link.parts()?.texts() {
                if !written.contains(hash) && hashes.insert(hash.to_owned()) {
                    let Some(text) = self.text_at(&id, place).await? else { continue 'links };
                    fresh.push(text);
                }
            }
            for text in fresh {
                Line::Text(text.unpack()?).write(&mut out)?;
            }
            let document = RawValue::from_string(link.document).map_err(damaged)?;
            Line::Link { id, created: link.created, document }.write(&mut out)?;
            written.extend(hashes);
            links += 1;
        }
        Line::End { links }.write(&mut out)?;
        out.flush()?;
        Ok(links)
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
                Ok(Line::Link { id, created, document }) => {
                    let link = Frozen { id, created, document: document.get().into() };
                    let is_whole = link.id == LinkId::of(&link.document)
                        && link.parts()?.texts().all(|(_, hash)| seen.contains(hash));
                    if !is_whole {
                        return Err(fault(ArchiveFault::Altered));
                    }
                    imported.new += usize::from(self.put(link, std::mem::take(&mut texts)).await?);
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
