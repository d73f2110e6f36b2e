//! The connection to a database, and all that differs between SQLite and PostgreSQL.

use crate::{Error, postgres_url::without_unknown_parameters};
use sqlx::{
    Any, AnyPool, ConnectOptions, Connection, SqlStr, Transaction,
    any::{AnyConnectOptions, AnyPoolOptions},
    migrate::{Migration, MigrationType, Migrator},
    sqlite::SqliteConnectOptions,
};
use std::{
    future::ready,
    os::unix::fs::MetadataExt,
    path::{self, Path, PathBuf},
    time::Duration,
};
use tempfile::TempDir;
use tokio::{sync::OnceCell, time::timeout};
use url::Url;

const CONNECTING: Duration = Duration::from_secs(3);

struct Dialect {
    /// Only ever added to: sqlx refuses a database whose migrations have been edited.
    migrations: &'static [&'static str],
    /// Makes a commit wait for the disk, and nothing wait long for another's lock.
    on_connect: &'static str,
    /// Lets one writer in at a time, so that none deletes a text that another is about to use.
    begin_writing: &'static str,
    after_deleting: Option<&'static str>,
}

const KEYS: &str = include_str!("../migrations/2.sql");

const SQLITE: Dialect = Dialect {
    migrations: &[include_str!("../migrations/1.sqlite.sql"), KEYS],
    on_connect: "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; \
                 PRAGMA journal_size_limit = 16777216; PRAGMA busy_timeout = 30000",
    begin_writing: "BEGIN IMMEDIATE",
    // The log still holds what was deleted.
    after_deleting: Some("PRAGMA wal_checkpoint(TRUNCATE)"),
};

const POSTGRES: Dialect = Dialect {
    migrations: &[include_str!("../migrations/1.postgres.sql"), KEYS],
    on_connect: "SET lock_timeout = '2s'; SELECT set_config('synchronous_commit', 'on', false) \
                 WHERE current_setting('synchronous_commit') = 'off'",
    begin_writing: "BEGIN; LOCK TABLE links IN EXCLUSIVE MODE",
    after_deleting: None,
};

/// Connects when it is first used, and again after any failure.
pub struct Database {
    pool: AnyPool,
    dialect: &'static Dialect,
    file: Option<PathBuf>,
    /// Set once the tables are up to date, to the inode of `file`.
    migrated: OnceCell<Option<u64>>,
    /// It is not migrated.
    is_for_reading: bool,
    /// Where it is, if it is a copy.
    _folder: Option<TempDir>,
}

impl Database {
    pub fn in_file(file: &Path) -> Result<Self, Error> {
        let file = path::absolute(file)?;
        let path = Url::from_file_path(&file).map_err(|()| Error::BadUrl)?;
        Self::new(&format!("sqlite://{}?mode=rwc", path.path()), &SQLITE, Some(file))
    }

    /// No error repeats the URL, which may hold a password.
    pub fn at(url: &str) -> Result<Self, Error> {
        match url.split_once(':').map(|(scheme, _)| scheme) {
            Some("postgres" | "postgresql") => {
                Self::new(without_unknown_parameters(url)?.as_str(), &POSTGRES, None)
            }
            // A database in memory would lose its links.
            Some("sqlite") if !url.contains(":memory:") && !url.contains("mode=memory") => {
                let options: SqliteConnectOptions = url.parse().map_err(|_| Error::BadUrl)?;
                Self::in_file(options.get_filename())
            }
            _ => Err(Error::BadUrl),
        }
    }

    fn new(url: &str, dialect: &'static Dialect, file: Option<PathBuf>) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        let options: AnyConnectOptions = url.parse().map_err(|_| Error::BadUrl)?;
        let pool = AnyPoolOptions::new()
            .max_connections(8)
            .acquire_timeout(CONNECTING)
            // Only a connection to another process can break while it waits.
            .test_before_acquire(file.is_none())
            .after_connect(|connection, _| {
                Box::pin(async {
                    sqlx::raw_sql(dialect.on_connect).execute(connection).await.map(drop)
                })
            })
            // On a full disk SQLite rolls back by itself, and sqlx then counts on a transaction
            // that is not there.
            .after_release(|connection, _| Box::pin(ready(Ok(!connection.is_in_transaction()))))
            .connect_lazy_with(options.disable_statement_logging());
        Ok(Self {
            pool,
            dialect,
            file,
            migrated: OnceCell::new(),
            is_for_reading: false,
            _folder: None,
        })
    }

    /// Refuses a file that is not there, where it would otherwise be made.
    pub fn existing(self) -> Result<Self, Error> {
        match &self.file {
            Some(file) if !file.exists() => Err(Error::NoFile(file.clone())),
            _ => Ok(self),
        }
    }

    /// For an export. SQLite cannot read its log without writing beside it, so a file in a folder
    /// that is read-only is copied.
    pub fn for_reading(self) -> Result<Self, Error> {
        let is_writable = |file: &Path| {
            let folder = file.parent().unwrap_or(file);
            folder.metadata().is_ok_and(|it| !it.permissions().readonly())
                && tempfile::tempfile_in(folder).is_ok()
                && std::fs::File::options().append(true).open(file).is_ok()
        };
        let Some(file) = self.file.as_deref().filter(|it| !is_writable(it)) else {
            return Ok(Self { is_for_reading: true, ..self });
        };
        let folder = TempDir::new()?;
        let copy = folder.path().join("links");
        for ending in ["", "-wal"] {
            let [from, to] =
                [file, &copy].map(|it| PathBuf::from(format!("{}{ending}", it.display())));
            if from.exists() {
                std::io::copy(&mut std::fs::File::open(from)?, &mut std::fs::File::create(to)?)?;
            }
        }
        Ok(Self { is_for_reading: true, _folder: Some(folder), ..Self::in_file(&copy)? })
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Looks at every page of a file.
    pub(crate) async fn inspect(&self) -> Result<(), Error> {
        if self.file.is_none() {
            return Ok(());
        }
        let check = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(self.pool().await?);
        let verdict: String = check.await?;
        if verdict == "ok" {
            Ok(())
        } else {
            Err(Error::Corrupt(verdict.replace('\n', " ").into()))
        }
    }

    fn inode(&self) -> Option<u64> {
        Some(self.file.as_ref()?.metadata().ok()?.ino())
    }

    async fn migrate(&self) -> Result<Option<u64>, Error> {
        if self.is_for_reading {
            return Ok(self.inode());
        }
        if let Some(folder) = self.file.as_deref().and_then(Path::parent) {
            std::fs::create_dir_all(folder)?;
        }
        let migrations = (1..).zip(self.dialect.migrations).map(|(version, sql)| {
            let sql = SqlStr::from_static(sql);
            Migration::new(version, "links".into(), MigrationType::Simple, sql, false)
        });
        let migrator = Migrator::with_migrations(migrations.collect());
        // Not from the pool, which would hide why connecting fails, and would keep the lock of a
        // migration that failed.
        let connecting = timeout(CONNECTING, self.pool.connect_options().connect()).await;
        let mut connection = connecting.map_err(|_| Error::Silent)??;
        sqlx::raw_sql(self.dialect.on_connect).execute(&mut connection).await?;
        match migrator.run_direct(None, &mut connection, false).await.map_err(Error::from) {
            // What is whole in it can still be read.
            Err(Error::Corrupt(cause))
                if sqlx::raw_sql("SELECT 1 FROM links LIMIT 0")
                    .execute(&mut connection)
                    .await
                    .is_ok() =>
            {
                tracing::warn!("the database's file is damaged ({cause}); run `lowerdeck doctor`");
            }
            migrated => migrated?,
        }
        connection.close().await?;
        Ok(self.inode())
    }

    pub(crate) async fn pool(&self) -> Result<&AnyPool, Error> {
        // SQLite would take an empty file for a new store, and its links for deleted.
        let is_empty =
            || self.file.as_ref().is_some_and(|it| it.metadata().is_ok_and(|it| it.len() == 0));
        let migrate = async || if is_empty() { Err(Error::Emptied) } else { self.migrate().await };
        // SQLite would go on writing to a deleted file, and those links would be lost.
        let migrated = self.migrated.get_or_try_init(migrate).await?;
        if is_empty() {
            return Err(Error::Emptied);
        }
        if *migrated == self.inode() { Ok(&self.pool) } else { Err(Error::Moved) }
    }

    pub(crate) async fn begin_writing(&self) -> Result<Transaction<'static, Any>, Error> {
        Ok(self.pool().await?.begin_with(self.dialect.begin_writing).await?)
    }

    pub(crate) async fn after_deleting(&self) -> Result<(), Error> {
        if let Some(sql) = self.dialect.after_deleting {
            sqlx::raw_sql(sql).execute(&self.pool).await?;
        }
        Ok(())
    }

    pub(crate) async fn close(&self) {
        self.pool.close().await;
    }
}
