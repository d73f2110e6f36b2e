//! Reads a store for an export, and goes round the damaged pages of an SQLite file.
//!
//! A table and the index of its keys are two ways to the same rows, so each is tried where the other
//! fails. All that is read is held to its hash.

use crate::{Error, Frozen, LinkId, LinkStore, Text, error::damaged, text};
use futures_util::StreamExt;
use itertools::Itertools;
use sqlx::{AnyPool, AssertSqlSafe, query_as, query_scalar};
use std::collections::{BTreeSet, HashMap};

/// After so many numbers in a row that lead to damage, the rest of a table is given up.
const MAX_GAP: i64 = 10_000;

/// Ways to the ids. Each gives those before the first damage that it meets.
const LISTS: [&str; 4] = [
    "SELECT id FROM links ORDER BY id",
    "SELECT id FROM links ORDER BY id DESC",
    "SELECT DISTINCT link FROM link_texts ORDER BY link",
    "SELECT DISTINCT link FROM link_texts ORDER BY link DESC",
];

pub struct Salvage<'a> {
    store: &'a LinkStore,
    pool: &'a AnyPool,
    /// For a table that has failed: the number of the row with each key.
    rows: HashMap<&'static str, HashMap<String, i64>>,
    /// Whether any damage was met.
    pub is_damaged: bool,
}

impl<'a> Salvage<'a> {
    pub async fn of(store: &'a LinkStore) -> Result<Self, Error> {
        Ok(Self {
            store,
            pool: store.database.pool().await?,
            rows: HashMap::new(),
            is_damaged: false,
        })
    }

    /// Oldest first, unless there is damage.
    pub async fn ids(&mut self) -> Result<Vec<LinkId>, Error> {
        let damage = match self.store.ids().await {
            Err(damage @ Error::Corrupt(_)) => damage,
            ids => return ids,
        };
        let mut ids: BTreeSet<_> = self.rows_of("links", "id").await.keys().cloned().collect();
        for list in LISTS {
            let mut rows = query_scalar::<_, String>(list).fetch(self.pool);
            while let Some(Ok(id)) = rows.next().await {
                ids.insert(id);
            }
        }
        let ids = ids.iter().filter_map(|it| LinkId::parse(it)).collect_vec();
        if ids.is_empty() { Err(damage) } else { Ok(ids) }
    }

    async fn rows_of(&mut self, table: &'static str, key: &str) -> &HashMap<String, i64> {
        self.is_damaged = true;
        if !self.rows.contains_key(table) {
            let select = format!(
                "SELECT rowid, {key} FROM {table} WHERE rowid >= $1 ORDER BY rowid LIMIT 1"
            );
            let (mut rows, mut last, mut next) = (HashMap::new(), 0, 1);
            while next - last < MAX_GAP {
                match query_as(AssertSqlSafe(&*select)).bind(next).fetch_optional(self.pool).await {
                    Ok(Some((row, key))) if row >= next => {
                        rows.insert(key, row);
                        (last, next) = (row, row + 1);
                    }
                    Ok(None) => break,
                    _ => next += 1,
                }
            }
            self.rows.insert(table, rows);
        }
        &self.rows[table]
    }

    async fn row(&mut self, table: &'static str, key: &str, value: &str) -> Result<i64, Error> {
        self.rows_of(table, key)
            .await
            .get(value)
            .copied()
            .ok_or_else(|| damaged("its page is unreadable"))
    }

    /// `None` if it has just been deleted.
    pub async fn link(&mut self, id: &LinkId) -> Result<Option<Frozen>, Error> {
        let link = match self.store.get(id).await {
            Ok(None) if !self.is_damaged => return Ok(None),
            Ok(Some(link)) => link,
            Ok(None) | Err(Error::Corrupt(_)) => {
                let select = query_as("SELECT created, body FROM links WHERE rowid = $1");
                let row = self.row("links", "id", &id.0).await?;
                let (created, body) = select.bind(row).fetch_one(self.pool).await?;
                Frozen { id: id.clone(), created, document: Text(body).unpack()? }
            }
            Err(error) => return Err(error),
        };
        (LinkId::of(&link.document) == *id)
            .then_some(Some(link))
            .ok_or_else(|| damaged("it is altered"))
    }

    pub async fn text(&mut self, hash: &str) -> Result<Text, Error> {
        let select = query_scalar("SELECT body FROM texts WHERE hash = $1").bind(hash);
        let text = match select.fetch_optional(self.pool).await.map_err(Error::from) {
            Ok(Some(body)) => Text(body),
            Ok(None) => return Err(damaged("one of its texts is missing")),
            Err(Error::Corrupt(_)) => {
                let select = query_scalar("SELECT body FROM texts WHERE rowid = $1");
                Text(
                    select
                        .bind(self.row("texts", "hash", hash).await?)
                        .fetch_one(self.pool)
                        .await?,
                )
            }
            Err(error) => return Err(error),
        };
        let is_whole = text::hash(&text.unpack()?) == hash;
        is_whole.then_some(text).ok_or_else(|| damaged("one of its texts is altered"))
    }
}
