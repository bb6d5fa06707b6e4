//! Reads who owns a database from its header. SQLite is not used, as opening a file could replay its journal.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const HEADER_BYTES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// The file is missing or empty.
    Nobody,
    Us {
        version: u32,
    },
    Others,
    /// The file is not a database, or is damaged.
    Unclear,
}

pub fn owner(path: &Path, application_id: u32) -> io::Result<Owner> {
    let mut header = Vec::new();
    match File::open(path).and_then(|file| file.take(HEADER_BYTES as u64).read_to_end(&mut header)) {
        Ok(0) => return Ok(Owner::Nobody),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Owner::Nobody),
        read => read?,
    };
    if header.len() < HEADER_BYTES || !header.starts_with(b"SQLite format 3\0") {
        return Ok(Owner::Unclear);
    }
    let number = |at: usize| u32::from_be_bytes(header[at..at + 4].try_into().expect("four bytes"));
    Ok(if number(68) == application_id { Owner::Us { version: number(60) } } else { Owner::Others })
}
