//! Stores what each context has been shown, as fixed-size entries that the caller interprets. Losing a file only costs
//! savings, so a file that may be damaged is deleted.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::private;

pub(crate) const FOLDER: &str = "contexts-v1";
/// Only the end of a long conversation is read, which keeps its 500th command as quick as its 50th.
const MAX_ENTRIES: u64 = 12_000;
/// Entries are read in steps, because touching unneeded pages of memory costs more than another read call.
const STEP_ENTRIES: u64 = 1_024;

pub struct Contexts {
    folder: PathBuf,
}

/// One context: a conversation's main agent, or one of its subagents.
pub struct ContextFile {
    path: PathBuf,
    entry_bytes: u64,
}

impl Contexts {
    pub fn new(data_folder: &Path) -> Self {
        Self { folder: data_folder.join(FOLDER) }
    }

    /// `member` tells the contexts of one conversation apart; the main agent's is empty.
    pub fn file(&self, conversation: &str, member: &str, entry_bytes: usize) -> ContextFile {
        let path = self.conversation(conversation).join(private::file_name_for(member.as_bytes()));
        ContextFile { path, entry_bytes: entry_bytes as u64 }
    }

    /// Forgets what every context of the conversation was shown.
    pub fn forget(&self, conversation: &str) -> io::Result<()> {
        private::ignore_not_found(fs::remove_dir_all(self.conversation(conversation)))
    }

    /// Removes the conversations that have not been written to for longer than `age`.
    pub fn expire(&self, age: Duration, now: SystemTime) -> io::Result<()> {
        for conversation in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if fs::read_dir(conversation.path())
                .is_ok_and(|files| !files.flatten().any(|file| is_recent(&file, age, now)))
            {
                private::ignore_not_found(fs::remove_dir_all(conversation.path()))?;
            }
        }
        Ok(())
    }

    fn conversation(&self, conversation: &str) -> PathBuf {
        self.folder.join(private::file_name_for(conversation.as_bytes()))
    }
}

/// Whether the file was last written no more than `age` ago.
pub(crate) fn is_recent(file: &fs::DirEntry, age: Duration, now: SystemTime) -> bool {
    let written = file.metadata().and_then(|file| file.modified());
    written.is_ok_and(|written| now.duration_since(written).unwrap_or_default() <= age)
}

impl ContextFile {
    /// The latest entries; none if the file is missing or damaged.
    pub fn read(&self) -> Vec<u8> {
        self.read_back(|_| false, <[u8]>::to_vec)
    }

    /// Reads backwards from the end until `are_enough` accepts the entries, and passes them to `take`.
    pub fn read_back<T>(&self, are_enough: impl Fn(&[u8]) -> bool, take: impl FnOnce(&[u8]) -> T) -> T {
        let tail = || {
            let mut file = File::open(&self.path)?;
            let length = file.metadata()?.len();
            if !length.is_multiple_of(self.entry_bytes) {
                return self.forget().map(|()| (Vec::new(), 0));
            }
            let mut entries = vec![0; length.min(MAX_ENTRIES * self.entry_bytes) as usize];
            let mut start = entries.len();
            while start > 0 && !are_enough(&entries[start..]) {
                let end = start;
                start = end.saturating_sub((STEP_ENTRIES * self.entry_bytes) as usize);
                file.seek(SeekFrom::Start(length - (entries.len() - start) as u64))?;
                file.read_exact(&mut entries[start..end])?;
            }
            Ok((entries, start))
        };
        let (entries, start) = tail().unwrap_or_default();
        take(&entries[start..])
    }

    /// On failure the history is deleted, since a gap in it would hide that some lines were just folded.
    pub fn append(&self, entries: &[u8]) -> io::Result<()> {
        let file = private::open(&self.path, OpenOptions::new().append(true).create(true));
        file.and_then(|mut file| file.write_all(entries)).inspect_err(|_| _ = self.forget())
    }

    pub fn forget(&self) -> io::Result<()> {
        private::ignore_not_found(fs::remove_file(&self.path))
    }
}
