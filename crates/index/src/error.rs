//! What can go wrong with the index.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the index: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("the index is damaged: {0}")]
    Damaged(String),
    #[error("the model was changed while its vectors were being made")]
    OtherModel,
}

impl Error {
    pub(crate) fn on(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause }
    }

    /// Whether rebuilding the index may fix the error.
    pub(crate) fn is_damage(&self) -> bool {
        match self {
            Self::Database(error) => {
                !matches!(error.sqlite_error_code(), Some(ErrorCode::DiskFull | ErrorCode::DatabaseBusy))
            }
            Self::Damaged(_) => true,
            Self::File { .. } | Self::OtherModel => false,
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
