use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the release address {0}")]
    Address(&'static str),
    #[error("{0:?} is not a release's tag, such as v1.2.3")]
    Tag(String),
    #[error("no release is built for {os} on {processor}; build it from source")]
    Platform { os: &'static str, processor: &'static str },
    #[error("cannot fetch {url}: {cause}")]
    Fetch { url: String, cause: String },
    #[error("{host} limits the rate of requests; {advice}")]
    RateLimited { host: String, advice: String },
    /// The release, or a part that it must have, was not found.
    #[error("{0}")]
    Missing(String),
    #[error("{file} does not match checksums.txt: its SHA-256 is {found}, not {listed}")]
    Checksum { file: String, found: String, listed: String },
    #[error("the attestation of {file} is refused: {cause}")]
    Attestation { file: String, cause: String },
    #[error("the trust root cannot be used: {0}")]
    TrustRoot(String),
    #[error("cannot unpack {file}: {cause}")]
    Archive { file: String, cause: io::Error },
    #[error("the new {program} {fault}")]
    Trial { program: &'static str, fault: String },
    #[error("{} would not be replaced, as no release holds a program of that name", .0.display())]
    Renamed(PathBuf),
    #[error("another update is at work in {}", .0.display())]
    Busy(PathBuf),
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    /// The only error that leaves the installation changed.
    #[error("{failure}, and the old binaries could not all be put back: they are in {}", kept.display())]
    RollBack { failure: Box<Error>, kept: PathBuf },
}

impl Error {
    pub(crate) fn cannot(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }
}
