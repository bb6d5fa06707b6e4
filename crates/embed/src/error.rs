//! What can go wrong with a model.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} has no {file}", folder.display())]
    Missing { folder: PathBuf, file: &'static str },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("cannot use {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("the model failed: {0}")]
    Run(String),
    #[error("cannot download {file}: {cause}")]
    Download { file: &'static str, cause: String },
    #[error("the server's {file} is not the file that rtk expects, and was not kept: {difference}")]
    Unexpected { file: &'static str, difference: String },
}

pub(crate) fn unusable<E: Display>(path: &Path) -> impl FnOnce(E) -> Error {
    move |cause| Error::Unusable { path: path.to_owned(), cause: format!("{cause:#}") }
}

pub(crate) fn failed(cause: impl Display) -> Error {
    Error::Run(format!("{cause:#}"))
}
