//! Reads a whole input into memory, up to a limit, so that an endless one ends in an error.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// For what a command must hold whole to parse it.
pub const MAX_BYTES: u64 = 256_000_000;

/// A file that the user named, which may be a pipe, or stdin for `-`.
pub fn whole(file: &Path) -> io::Result<Vec<u8>> {
    if file == "-" {
        return up_to(MAX_BYTES, io::stdin());
    }
    let file = File::open(file)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Err(too_large(MAX_BYTES));
    }
    up_to(MAX_BYTES, file)
}

pub fn up_to(limit: u64, source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub fn too_large(limit: u64) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("too large: more than {} MB", limit / 1_000_000))
}
