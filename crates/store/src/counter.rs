//! The one small file that hands out log ids and says when expiry is due.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use crate::private;

#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    pub last_id: u64,
    /// When expiry last started, in seconds since the epoch.
    pub expired_at: u64,
    pub bytes_since_expiry: u64,
}

/// The counter file, which stays locked until this is dropped.
pub struct Counter(File);

impl Counter {
    pub fn lock(folder: &Path) -> io::Result<Self> {
        let file =
            private::open(&folder.join("counter"), OpenOptions::new().read(true).write(true).create(true))?;
        // Ids are unique even if locking fails, because creating a log fails when its file exists.
        let _ = private::lock(&file);
        Ok(Self(file))
    }

    /// `None` if the file is new or damaged.
    pub fn read(&mut self) -> Option<Counts> {
        let mut buffer = [0; 128];
        let length = self.0.read(&mut buffer).ok()?;
        let line = buffer[..length].split(|&byte| byte == b'\n').next()?;
        let mut numbers = std::str::from_utf8(line).ok()?.split(' ').map(|number| number.parse().ok());
        Some(Counts {
            last_id: numbers.next()??,
            expired_at: numbers.next()??,
            bytes_since_expiry: numbers.next()??,
        })
    }

    pub fn write(&mut self, counts: Counts) -> io::Result<()> {
        let line = format!("{} {} {}\n", counts.last_id, counts.expired_at, counts.bytes_since_expiry);
        self.0.rewind()?;
        self.0.write_all(line.as_bytes())
    }
}
