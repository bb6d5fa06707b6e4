//! Carries out edits, all or none: lock, read, change in memory, then replace the files.

use std::path::{Path, PathBuf};

use rtk_redact::Redactor;

use crate::change::{Change, Edit};
use crate::diff;
use crate::disk::{self, Durability, Journals, Target, WriteMode};
use crate::error::{Cause, Error};
use crate::version::{Hash, Mtime};

pub struct Writer<'a> {
    /// Knows the secrets to keep, and hides them in messages and diffs.
    pub redactor: &'a Redactor,
    pub durability: Durability,
    /// rtk's data folder, for the journal of a batch.
    pub data: Option<&'a Path>,
    /// Receives warnings for the user, whether or not the edit succeeds.
    pub notify: &'a dyn Fn(String),
}

/// The result of the edits to one file.
pub struct Outcome {
    /// As the first edit named it.
    pub file: PathBuf,
    pub occurrences: usize,
    target: Target,
}

impl Writer<'_> {
    /// Works out the result, and touches nothing.
    pub fn preview(&self, edits: &[Edit]) -> Result<Vec<Outcome>, Error> {
        self.prepare(edits, &real_paths(edits)?)
    }

    pub fn write(&self, edits: &[Edit]) -> Result<Vec<Outcome>, Error> {
        let paths = real_paths(edits)?;
        let journals = Journals::new(self.data);
        let locks = journals.recover_and_lock(&paths, self.notify)?;
        let mut outcomes = self.prepare(edits, &paths)?;
        let mut targets: Vec<&mut Target> = outcomes.iter_mut().map(|outcome| &mut outcome.target).collect();
        targets.retain(|target| target.needs_writing());
        disk::replace_all(&mut targets, &locks, &journals, self.durability, self.notify)?;
        Ok(outcomes)
    }

    fn prepare(&self, edits: &[Edit], paths: &[PathBuf]) -> Result<Vec<Outcome>, Error> {
        let mut outcomes: Vec<Outcome> = Vec::new();
        for (index, (edit, path)) in edits.iter().zip(paths).enumerate() {
            let failed = |cause| failure(edits, index, cause);
            let at =
                outcomes.iter().position(|outcome| outcome.target.path == *path).unwrap_or(outcomes.len());
            if at == outcomes.len() {
                let target = Target::read(path, mode(edit)).map_err(failed)?;
                outcomes.push(Outcome { file: edit.file.clone(), occurrences: 0, target });
            }
            let Outcome { occurrences, target, .. } = &mut outcomes[at];
            check_conditions(edit, target).map_err(failed)?;
            let (edited, count) =
                edit.change.apply(&edit.file, &target.after, self.redactor).map_err(failed)?;
            target.after = edited;
            *occurrences += count;
            target.check_writable().map_err(failed)?;
        }
        Ok(outcomes)
    }
}

impl Outcome {
    pub fn is_changed(&self) -> bool {
        self.target.before != self.target.after
    }

    /// The hash of the new content.
    pub fn hash(&self) -> Hash {
        Hash::of(&self.target.after)
    }

    /// The hash of the content that was read.
    pub fn old_hash(&self) -> Hash {
        Hash::of(&self.target.before)
    }

    /// The file's modification time after the edit.
    pub fn mtime(&self) -> &Mtime {
        &self.target.mtime
    }

    /// Empty if nothing changes.
    pub fn diff(&self, redactor: &Redactor) -> String {
        let Target { before, after, .. } = &self.target;
        if before == after {
            String::new()
        } else {
            diff::unified(&self.file.to_string_lossy(), before, after, redactor)
        }
    }
}

fn mode(edit: &Edit) -> WriteMode {
    if matches!(edit.change, Change::Substitute { .. }) { WriteMode::LikeSed } else { WriteMode::Careful }
}

fn failure(edits: &[Edit], index: usize, cause: Cause) -> Error {
    Error { step: (edits.len() > 1).then_some(index + 1), ..cause.at(&edits[index].file) }
}

fn real_paths(edits: &[Edit]) -> Result<Vec<PathBuf>, Error> {
    let real = |(index, edit): (usize, &Edit)| {
        mode(edit).real_path(&edit.file).map_err(|cause| failure(edits, index, cause))
    };
    edits.iter().enumerate().map(real).collect()
}

fn check_conditions(edit: &Edit, target: &Target) -> Result<(), Cause> {
    if let Some(expected) = &edit.if_hash {
        let actual = Hash::of(&target.before);
        if actual != *expected {
            return Err(Cause::Changed(format!("its hash is now {actual}")));
        }
    }
    match &edit.if_mtime {
        Some(expected) if !expected.matches(&target.mtime) => {
            Err(Cause::Changed(format!("its mtime is now {}", target.mtime)))
        }
        _ => Ok(()),
    }
}
