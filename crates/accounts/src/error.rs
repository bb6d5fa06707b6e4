use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} was written by a newer rtk (version {version}): update rtk, or set RTK_DB_PATH", path.display())]
    Newer { path: PathBuf, version: u32 },
    #[error("{} belongs to another program: set RTK_DB_PATH to a new file", .0.display())]
    Foreign(PathBuf),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("another rtk is still importing the ledger")]
    Busy,
    #[error("the database is damaged: {0}")]
    Damaged(rusqlite::Error),
    #[error("the database failed: {0}")]
    Database(rusqlite::Error),
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.into(), cause }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(error),
            _ => Self::Database(error),
        }
    }
}
