use std::io;
use std::path::{Path, PathBuf};

use crate::MAX_NODES;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no value has the id {0:?}: `rgt find VALUE` gives ids")]
    UnknownId(String),
    #[error("{0} is stale")]
    StaleParent(String),
    #[error("{0}")]
    Selection(String),
    #[error("{id} {why}")]
    CannotRebind { id: String, why: &'static str },
    #[error("{name}: {cause}")]
    Unreadable { name: String, cause: rtk_values::ExtractError },
    #[error("{} is not a regular file: pipe its text to `rgt record --stdin`", .0.display())]
    NotAFile(PathBuf),
    #[error("the name {0:?} holds a secret or is not UTF-8: pipe the text to `rgt record --stdin`")]
    BadName(String),
    #[error(
        "a store holds at most {MAX_NODES} values, and nothing was recorded: `rgt gc` removes stale ones"
    )]
    Full,
    #[error("{} is from a newer rgt (store version {version}) and was left as it is: upgrade rgt", path.display())]
    Newer { path: PathBuf, version: u32 },
    #[error("{} is another program's database and was left as it is: move it away to use rgt here", .0.display())]
    OtherProgram(PathBuf),
    #[error("the store is damaged and was left as it is: move .rgt/store.db away, and record again")]
    Damaged,
    #[error("{} is a link, and rgt writes through none: put the real thing in its place", .0.display())]
    Link(PathBuf),
    #[error("another rgt has held {} for too long; it may have been suspended", .0.display())]
    Held(PathBuf),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("the store failed: {0}")]
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        if rtk_database::is_damage(&error) { Self::Damaged } else { Self::Database(error) }
    }
}

impl From<rtk_database::Error> for Error {
    fn from(error: rtk_database::Error) -> Self {
        use rtk_database::Error as Shared;
        match error {
            Shared::Database(error) => error.into(),
            Shared::Damaged(_) => Self::Damaged,
            Shared::Held(path) => Self::Held(path),
            Shared::Io { path, cause } => Self::Io { path, cause },
            Shared::Link(path) => Self::Link(path),
            Shared::Newer { path, version } => Self::Newer { path, version },
            Shared::OtherProgram(path) => Self::OtherProgram(path),
        }
    }
}

impl Error {
    pub(crate) fn on(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    /// Whether the error concerns only one source, so that others can still be recorded.
    pub fn is_about_source(&self) -> bool {
        matches!(
            self,
            Self::Unreadable { .. }
                | Self::NotAFile(_)
                | Self::BadName(_)
                | Self::Selection(_)
                | Self::Io { .. }
        )
    }
}
