//! Why a link could not be stored or read.

use sqlx::migrate::MigrateError;
use std::{io, path::PathBuf};

type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "a database's URL is postgres://USER:PASSWORD@HOST/NAME or sqlite://FILE, \
         with any / ? # or @ in the password percent-encoded"
    )]
    BadUrl,
    #[error("there is no database at {0}; check --data or --database")]
    NoFile(PathBuf),
    #[error("the database's file was moved or replaced; put it back, or restart the server")]
    Moved,
    #[error("the database's file is empty, so it has been cut short")]
    Emptied,
    #[error("the database's file is damaged ({0})")]
    Corrupt(Cause),
    #[error("someone else has locked the database's tables, as a backup may")]
    Locked,
    #[error("the database does not answer")]
    Silent,
    #[error("the database's disk is full or failing ({0})")]
    Disk(Cause),
    #[error("the database failed ({0})")]
    Failed(Cause),
    #[error("the links were written by a later version of Lowerdeck; upgrade this one")]
    Newer,
    #[error("the link has just been deleted")]
    Deleted,
    #[error("a link's data is damaged: {0}")]
    Damaged(Cause),
    #[error("line {line} of the export: {cause}")]
    Archive { line: u64, cause: ArchiveFault },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What is wrong with an export.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveFault {
    #[error("`lowerdeck links export` did not write this file")]
    NoExport,
    #[error("this link or one of its texts has been altered")]
    Altered,
    #[error("it is cut short or altered ({0})")]
    Unreadable(serde_json::Error),
    #[error("it is cut short; its first {imported} links were imported")]
    CutShort { imported: usize },
}

/// SQLite's `FULL`, `IOERR_WRITE`, `IOERR_FSYNC` and `IOERR_SHMSIZE`, and PostgreSQL's `disk_full`
/// and `io_error`.
const DISK_CODES: &[&str] = &["13", "778", "1034", "4874", "53100", "58030"];

/// SQLite's `CORRUPT`, `NOTADB` and `CORRUPT_INDEX`.
const CORRUPTION_CODES: &[&str] = &["11", "26", "779"];
/// PostgreSQL's.
const LOCK_NOT_AVAILABLE: &str = "55P03";

impl Error {
    /// For whoever runs the server, if the file is at fault.
    pub fn remedy(&self) -> Option<&'static str> {
        Some(match self {
            Self::Emptied => {
                "move it aside, and restore your last backup with `lowerdeck links import`. With no backup, removing it starts a new store"
            }
            Self::Corrupt(_) | Self::Damaged(_) => {
                "save what can be read with `lowerdeck links export`, move the file aside, and give that export and your last backup to `lowerdeck links import`"
            }
            _ => return None,
        })
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::PoolTimedOut => Self::Silent,
            sqlx::Error::Database(refusal) => match refusal.code() {
                Some(code) if DISK_CODES.contains(&&*code) => Self::Disk(refusal.message().into()),
                Some(code) if CORRUPTION_CODES.contains(&&*code) => {
                    Self::Corrupt(refusal.message().into())
                }
                Some(code) if code == LOCK_NOT_AVAILABLE => Self::Locked,
                _ => Self::Failed(refusal.message().into()),
            },
            other => Self::Failed(other.into()),
        }
    }
}

impl From<MigrateError> for Error {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(_) => Self::Newer,
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error.into(),
            other => Self::Failed(other.into()),
        }
    }
}

pub fn damaged(cause: impl Into<Cause>) -> Error {
    Error::Damaged(cause.into())
}
