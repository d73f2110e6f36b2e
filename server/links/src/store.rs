//! The queries, which are the same for every database.

use crate::{
    Database, Error, Frozen, LinkId, Text,
    frozen::{ELEMENTS, Texts},
    text,
};
use lowerdeck_api::StepIndex;
use sqlx::{Any, Transaction, query, query_as, query_scalar};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{
    sync::{Mutex, MutexGuard},
    task::block_in_place,
    time::timeout,
};

/// A database that hangs must get an answer as surely as one that refuses.
const READING: Duration = Duration::from_secs(10);
const WRITING: Duration = Duration::from_secs(60);

/// Caches nothing, so a link that another process deletes is gone at once.
pub struct LinkStore {
    pub(crate) database: Database,
    /// Writers wait here, and so leave the connections to readers.
    /// It holds when one last met a lock.
    writer: Mutex<Option<Instant>>,
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    timeout(limit, work).await.unwrap_or(Err(Error::Silent))
}

impl LinkStore {
    pub fn new(database: Database) -> Arc<Self> {
        Arc::new(Self { database, writer: Mutex::new(None) })
    }

    /// Connects, and brings the tables up to date.
    pub async fn check(&self) -> Result<(), Error> {
        within(WRITING, self.database.pool()).await.map(drop)
    }

    /// Leaves SQLite as one file, with no log beside it.
    pub async fn close(&self) {
        let _ = timeout(READING, self.database.close()).await;
    }

    /// Returns once the link is on disk, whole. Says whether it is new. A text that the store
    /// already has may be left out. With `key`, a new link can be deleted again.
    pub async fn put(
        self: &Arc<Self>,
        link: Frozen,
        texts: Texts,
        key: &str,
    ) -> Result<bool, Error> {
        self.put_with(link, texts, Some(text::hash(key))).await
    }

    pub(crate) async fn put_with(
        self: &Arc<Self>,
        link: Frozen,
        texts: Texts,
        key_hash: Option<String>,
    ) -> Result<bool, Error> {
        let store = Arc::clone(self);
        // A task of its own, since a client that hangs up should not cut a transaction short.
        let written =
            tokio::spawn(async move { within(WRITING, store.insert(link, texts, key_hash)).await });
        written.await.map_err(std::io::Error::from)?
    }

    /// Those that have waited behind a writer which met a lock fail with it, and not in turn.
    async fn begin_writing(
        &self,
    ) -> Result<(MutexGuard<'_, Option<Instant>>, Transaction<'static, Any>), Error> {
        let arrived = Instant::now();
        let mut turn = self.writer.lock().await;
        (*turn < Some(arrived)).then_some(()).ok_or(Error::Locked)?;
        let begun = self.database.begin_writing().await;
        *turn = matches!(begun, Err(Error::Locked)).then(Instant::now);
        Ok((turn, begun?))
    }

    async fn insert(
        &self,
        link: Frozen,
        mut texts: Texts,
        key_hash: Option<String>,
    ) -> Result<bool, Error> {
        // With the database away, writers should fail side by side and not in turn.
        drop(self.database.pool().await?.acquire().await?);
        let (body, document) = block_in_place(|| (Text::pack(&link.document), link.parts()));
        let (document, id) = (document?, link.id.0.as_str());
        let places: Vec<_> = document.texts().collect();

        let (_turn, mut transaction) = self.begin_writing().await?;
        let insert = query(
            "INSERT INTO links (id, created, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(id).bind(link.created).bind(body?.0);
        let is_new = insert.execute(&mut *transaction).await?.rows_affected() > 0;
        for (place, hash) in places.into_iter().filter(|_| is_new) {
            if let Some(text) = texts.remove(hash) {
                let insert =
                    query("INSERT INTO texts (hash, body) VALUES ($1, $2) ON CONFLICT DO NOTHING");
                insert.bind(hash).bind(text.0).execute(&mut *transaction).await?;
            }
            let insert = query("INSERT INTO link_texts (link, step, hash) VALUES ($1, $2, $3)");
            insert.bind(id).bind(place).bind(hash).execute(&mut *transaction).await?;
        }
        if let Some(hash) = key_hash.filter(|_| is_new) {
            let insert = query("INSERT INTO link_keys (link, hash) VALUES ($1, $2)");
            insert.bind(id).bind(hash).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(is_new)
    }

    pub async fn get(&self, id: &LinkId) -> Result<Option<Frozen>, Error> {
        let select = query_as("SELECT created, body FROM links WHERE id = $1").bind(id.0.as_str());
        let row = async { Ok(select.fetch_optional(self.database.pool().await?).await?) };
        let Some((created, body)) = within(READING, row).await? else { return Ok(None) };
        // In place, since waking another thread takes longer than most links on a busy machine.
        let document = block_in_place(|| Text(body).unpack())?;
        Ok(Some(Frozen { id: id.clone(), created, document }))
    }

    pub async fn step(&self, id: &LinkId, step: StepIndex) -> Result<Option<Text>, Error> {
        self.text_at(id, step.try_into().unwrap_or(i64::MAX)).await
    }

    /// The JSON of its `KeptElements`, if it has any.
    pub async fn elements(&self, id: &LinkId) -> Result<Option<Text>, Error> {
        self.text_at(id, ELEMENTS).await
    }

    pub(crate) async fn text_at(&self, id: &LinkId, place: i64) -> Result<Option<Text>, Error> {
        let select = query_scalar(
            "SELECT body FROM link_texts JOIN texts USING (hash) WHERE link = $1 AND step = $2",
        );
        let select = select.bind(id.0.as_str()).bind(place);
        let row = async { Ok(select.fetch_optional(self.database.pool().await?).await?) };
        Ok(within(READING, row).await?.map(Text))
    }

    /// The stored size of the largest of a link's texts below a place.
    pub(crate) async fn largest_text(&self, id: &LinkId, below: i64) -> Result<usize, Error> {
        let select = query_scalar(
            "SELECT CAST(COALESCE(MAX(LENGTH(body)), 0) AS BIGINT) \
             FROM link_texts JOIN texts USING (hash) WHERE link = $1 AND step < $2",
        );
        let select = select.bind(id.0.as_str()).bind(below);
        let row = async { Ok(select.fetch_one(self.database.pool().await?).await?) };
        within(READING, row).await.map(|bytes: i64| bytes as usize)
    }

    pub(crate) async fn key_hash(&self, id: &LinkId) -> Result<Option<String>, Error> {
        let select = query_scalar("SELECT hash FROM link_keys WHERE link = $1").bind(id.0.as_str());
        within(READING, async { Ok(select.fetch_optional(self.database.pool().await?).await?) })
            .await
    }

    /// Whether this is the key that the link was made with.
    pub async fn has_key(&self, id: &LinkId, key: &str) -> Result<bool, Error> {
        Ok(self.key_hash(id).await? == Some(text::hash(key)))
    }

    /// Oldest first.
    pub(crate) async fn ids(&self) -> Result<Vec<LinkId>, Error> {
        let select = query_scalar("SELECT id FROM links ORDER BY created, id");
        let rows = async { Ok(select.fetch_all(self.database.pool().await?).await?) };
        Ok(within(WRITING, rows).await?.into_iter().map(LinkId).collect())
    }

    /// Removes the link, and those of its texts that no other link has. Says whether it was there.
    pub async fn delete(&self, id: &LinkId) -> Result<bool, Error> {
        let delete = async {
            let (_turn, mut transaction) = self.begin_writing().await?;
            let select = query_scalar("SELECT DISTINCT hash FROM link_texts WHERE link = $1");
            let hashes: Vec<String> =
                select.bind(id.0.as_str()).fetch_all(&mut *transaction).await?;
            let delete = query("DELETE FROM links WHERE id = $1").bind(id.0.as_str());
            let was_there = delete.execute(&mut *transaction).await?.rows_affected() > 0;
            for hash in hashes {
                let delete = query(
                    "DELETE FROM texts WHERE hash = $1 \
                     AND NOT EXISTS (SELECT 1 FROM link_texts WHERE hash = $1)",
                );
                delete.bind(hash).execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
            self.database.after_deleting().await?;
            Ok(was_there)
        };
        within(WRITING, delete).await
    }
}
