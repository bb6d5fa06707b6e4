//! Plans one installation's edits in a draft, and records each in the journal so that it can be undone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::block::Block;
use super::draft::Draft;
use super::files::{self, Access};
use super::journal::{Claim, ClaimKind, Journal, checksum};
use super::leftovers::Leftovers;
use super::{Error, Part, Piece, Rivals, State, yaml};

pub(super) const REPLACEMENT_LABEL: &str = "replaced hooks";

pub(super) struct Planner<'w> {
    pub program: &'static str,
    pub owner: &'w str,
    pub draft: Draft,
    pub journal: Journal,
}

impl Planner<'_> {
    pub fn add(&mut self, piece: &Piece, rivals: Rivals) -> Result<(), Error> {
        let path = piece.path();
        let found = self.draft.read(path)?;
        let before = found.as_deref().unwrap_or_default();
        self.journal.forget_emptied(path, before);
        match piece {
            Piece::Json(setup) => {
                if rivals == Rivals::Replace
                    && let (rest, commands) = setup.without_rivals(before, self.program)?
                    && !commands.is_empty()
                {
                    // The program's own entries may be there already, and must not come back with the hooks.
                    let kind = ClaimKind::Replacement { checksum: checksum(&setup.without_entries(&rest)?) };
                    let backup = self.back_up(path)?;
                    if let Some(backup) = &backup {
                        let theirs = (setup.without_entries(before)?, Access::Like(path.into()));
                        self.draft.write_unlisted(backup, Some(theirs));
                    }
                    self.claim(path, REPLACEMENT_LABEL, kind, backup);
                    self.draft.write(path, rest, Access::Plain);
                }
                setup.draft_install(&mut self.draft)
            }
            Piece::File { label, text, .. } => {
                let mut backup = None;
                match (found.filter(|found| found != text), self.find(path, label)) {
                    (None, _) => {}
                    (Some(_), None) if rivals == Rivals::Keep => {
                        let cause =
                            "the file is someone else's (--replace sets it aside until the uninstall)";
                        return Err(Error::unusable(path)(cause.into()));
                    }
                    (Some(_), None) => backup = self.back_up(path)?,
                    (Some(found), Some(claim)) => self.keep_if_edited(path, &found, &claim.kind.clone())?,
                }
                if files::state(path, text, false)? != State::Current {
                    self.draft.write(path, text.clone(), Access::Plain);
                }
                self.claim(path, label, ClaimKind::File { checksum: checksum(text) }, backup);
                Ok(())
            }
            Piece::Block { label, text, syntax, .. } => {
                let block = Block::new(self.program, label, *syntax);
                let after = match block.state(before, text).map_err(Error::unusable(path))? {
                    State::Current => None,
                    _ => Some(block.add(before, text).map_err(Error::unusable(path))?),
                };
                self.edit(path, label, ClaimKind::Block(*syntax), after)
            }
            Piece::Section { label, section, .. } => {
                let mut record = match self.find(path, label) {
                    Some(Claim { kind: ClaimKind::Section(record), .. }) => record.clone(),
                    _ => section.record(),
                };
                let after = section.add(before, &mut record).map_err(Error::unusable(path))?;
                self.edit(
                    path,
                    label,
                    ClaimKind::Section(record),
                    Some(after).filter(|after| after != before),
                )
            }
            Piece::YamlItem { label, keys, item, .. } => {
                let wanted = yaml::Item { keys, text: item };
                let (after, splice) = match wanted.is_in(before).map_err(Error::unusable(path))? {
                    true => (None, None),
                    false => Some(wanted.add(before).map_err(Error::unusable(path))?).unzip(),
                };
                let earlier =
                    self.find(path, label).filter(|_| after.is_none()).map(|claim| claim.kind.clone());
                self.edit(path, label, earlier.unwrap_or_else(|| yaml_kind(keys, item, splice)), after)
            }
        }
    }

    pub fn keep(&mut self, part: &Part) {
        if let Some(index) = self.position(&part.path, part.label) {
            self.journal.claims[index].owners.insert(self.owner.into());
        }
    }

    /// Claims a part of one of the user's files, and writes the file if it changes.
    fn edit(
        &mut self,
        path: &Path,
        label: &str,
        kind: ClaimKind,
        after: Option<String>,
    ) -> Result<(), Error> {
        let mut backup = None;
        if let Some(after) = after {
            let target = files::resolve(path);
            if self.draft.read(path)?.is_none() {
                self.journal.files.insert(target);
            } else if self.claim_on(&target).is_none() {
                backup = self.back_up(path)?;
            }
            self.draft.write(path, after, Access::Plain);
        }
        self.claim(path, label, kind, backup);
        Ok(())
    }

    /// Claims a piece that the journal lacks, so that it is removed too. It was pasted by hand or came with a checkout.
    pub fn adopt_for_removal(&mut self, piece: &Piece) -> Result<(), Error> {
        let path = piece.path();
        let (label, kind) = match piece {
            Piece::Json(setup) => {
                let left = setup.draft_uninstall(&mut self.draft)?;
                return self.journal.sweep(path, left, &mut self.draft);
            }
            Piece::File { label, text, .. } => (label, ClaimKind::File { checksum: checksum(text) }),
            Piece::Block { label, syntax, .. } => (label, ClaimKind::Block(*syntax)),
            Piece::Section { label, section, .. } => (label, ClaimKind::Section(section.record())),
            Piece::YamlItem { label, keys, item, .. } => {
                (label, yaml_kind(keys, item, Some(Default::default())))
            }
        };
        let is_there = match piece.parts(self.program)?[0].state {
            State::Current => true,
            State::Outdated => matches!(kind, ClaimKind::Block(_) | ClaimKind::Section(_)),
            State::Missing => false,
        };
        if is_there && self.find(path, label).is_none() {
            self.journal.files.insert(files::resolve(path));
            self.claim(path, label, kind, None);
        }
        Ok(())
    }

    pub fn release(&mut self, Claim { path, label, backup, kind, .. }: Claim) -> Result<(), Error> {
        let found = self.draft.read(&path)?;
        let before = found.as_deref().unwrap_or_default();
        let after = match &kind {
            ClaimKind::File { .. } => {
                self.keep_if_edited(&path, before, &kind)?;
                self.journal.files.remove(&path);
                self.draft.remove(&path)?;
                return self.restore(&path, backup);
            }
            // Settings that were edited since stay as they are, and so does the backup with the replaced hooks.
            ClaimKind::Replacement { checksum: left } if *left != checksum(before) => return Ok(()),
            ClaimKind::Replacement { .. } => return self.restore(&path, backup),
            ClaimKind::Block(syntax) => Block::new(self.program, &label, *syntax).remove(before),
            ClaimKind::Section(record) => record.remove(before),
            ClaimKind::YamlItem { splice: None, .. } => Ok(before.into()),
            ClaimKind::YamlItem { keys, item, splice: Some(splice) } => {
                for claim in self.journal.claims.iter_mut().filter(|claim| claim.path == path) {
                    if let ClaimKind::YamlItem { keys: theirs, item: heir, splice: Some(later) } =
                        &mut claim.kind
                        && theirs == keys
                    {
                        splice.hand_over(item, heir, later);
                    }
                }
                let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
                yaml::Item { keys: &keys, text: item }.remove(before, Some(splice))
            }
        };
        let after = after.map_err(Error::unusable(&path))?;
        if after.is_empty() && self.journal.files.contains(&path) {
            self.draft.remove(&path)?;
        } else if after != before {
            self.draft.write(&path, after, Access::Plain);
        }
        if let ClaimKind::Section(record) = kind {
            let left = Leftovers { created_file: self.journal.files.contains(&path), undo: record.json };
            self.journal.sweep(&path, left, &mut self.draft)?;
        }
        if self.journal.claims.iter().all(|claim| claim.path != path) {
            self.journal.files.remove(&path);
        }
        match (self.claim_on(&path), backup) {
            (Some(heir), Some(backup)) => heir.backup = Some(backup),
            (None, Some(backup)) => self.draft.remove(&backup)?,
            (_, None) => {}
        }
        Ok(())
    }

    fn restore(&mut self, path: &Path, backup: Option<PathBuf>) -> Result<(), Error> {
        let Some(backup) = backup else { return Ok(()) };
        if let Some(text) = self.draft.read(&backup)? {
            self.draft.write(path, text, Access::Like(backup.clone()));
        }
        self.draft.remove(&backup)
    }

    /// Backs up one of the program's files if the user has edited it. That backup is never removed.
    fn keep_if_edited(&mut self, path: &Path, found: &str, kind: &ClaimKind) -> Result<(), Error> {
        if *kind != (ClaimKind::File { checksum: checksum(found) }) {
            self.draft.back_up(path)?;
        }
        Ok(())
    }

    fn back_up(&mut self, path: &Path) -> Result<Option<PathBuf>, Error> {
        Ok(self.draft.back_up(path)?.map(|extension| path.with_added_extension(extension)))
    }

    fn position(&self, path: &Path, label: &str) -> Option<usize> {
        let target = files::resolve(path);
        let is_it =
            |claim: &Claim| claim.program == self.program && claim.path == target && claim.label == label;
        self.journal.claims.iter().position(is_it)
    }

    pub fn find(&self, path: &Path, label: &str) -> Option<&Claim> {
        self.position(path, label).map(|index| &self.journal.claims[index])
    }

    fn claim_on(&mut self, target: &Path) -> Option<&mut Claim> {
        self.journal.claims.iter_mut().find(|claim| claim.program == self.program && claim.path == target)
    }

    fn claim(&mut self, path: &Path, label: &str, kind: ClaimKind, backup: Option<PathBuf>) {
        let Some(index) = self.position(path, label) else {
            let (program, owners) = (self.program.into(), BTreeSet::from([self.owner.into()]));
            let path = files::resolve(path);
            return self.journal.claims.push(Claim {
                program,
                path,
                label: label.into(),
                owners,
                backup,
                kind,
            });
        };
        let claim = &mut self.journal.claims[index];
        claim.owners.insert(self.owner.into());
        (claim.kind, claim.backup) = (kind, backup.or(claim.backup.take()));
    }
}

fn yaml_kind(keys: &[&str], item: &str, splice: Option<yaml::Splice>) -> ClaimKind {
    ClaimKind::YamlItem { keys: keys.iter().map(|&key| key.into()).collect(), item: item.into(), splice }
}
