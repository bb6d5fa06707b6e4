//! Code shared by a project's SQLite stores: a git-ignored folder, a lock file, an `application_id` and migrations. A
//! file of another program or a newer version is never changed.

pub mod disk;
mod format;
mod owner;

use std::io;
use std::path::{Path, PathBuf};

pub use format::{Format, run_no_stored_code, verify};
pub use owner::{Owner, owner};
use rusqlite::ErrorCode;

type Result<T> = std::result::Result<T, Error>;

/// Each store converts these to its own error type, with its own messages.
#[derive(Debug)]
pub enum Error {
    Newer { path: PathBuf, version: u32 },
    OtherProgram(PathBuf),
    Damaged(PathBuf),
    Link(PathBuf),
    Held(PathBuf),
    Io { path: PathBuf, cause: io::Error },
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error)
    }
}

impl Error {
    fn on(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}

pub fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}
