//! Replaces or creates a whole file for one of rtk's own commands, atomically and only if it is as it was read.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Context as _;
use rtk_redact::Redactor;

use crate::{Cause, Change, Durability, Edit, Error, Hash, Writer};

/// `None` if there is no such file.
pub fn read(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    match rtk_files::read_bytes(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// `before` is what [`read`] gave.
pub fn write(path: &Path, before: Option<&[u8]>, after: Vec<u8>, notify: fn(String)) -> anyhow::Result<()> {
    if before.is_none() {
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| File::options().append(true).create(true).open(path))
            .with_context(|| format!("cannot create {}", path.display()))?;
    }
    let edit = Edit {
        file: path.into(),
        change: Change::Overwrite(after),
        if_hash: Some(Hash::of(before.unwrap_or_default())),
        if_mtime: None,
    };
    let (redactor, notify) = (&Redactor::off(), &notify);
    let written = Writer { redactor, durability: Durability::Durable, data: None, notify }.write(&[edit]);
    written.map(drop).map_err(anyhow::Error::from).inspect_err(|error| {
        if before.is_none()
            && !lost_a_race(error)
            && path.symlink_metadata().is_ok_and(|file| file.len() == 0)
        {
            let _ = fs::remove_file(path);
        }
    })
}

/// Whether [`write`] failed only because another program got there first.
pub fn lost_a_race(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Error>().is_some_and(|error| matches!(error.cause, Cause::Changed(_)))
}
