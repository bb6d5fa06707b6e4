//! Drafts the install or uninstall of a list of pieces, sharing files with other installations.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::draft::Draft;
use super::journal::Journal;
use super::planner::{Planner, REPLACEMENT_LABEL};
use super::{Error, Part, Piece, files};

/// Installs and uninstalls for one program: rtk or rgt.
#[derive(Debug, Clone)]
pub struct Installer {
    /// Marks the program's blocks, and keeps its claims apart from another program's.
    pub program: &'static str,
    /// What a backup's name adds to the file's, such as `bak`.
    pub backup_extension: &'static str,
    /// rtk and rgt share it, so whichever is uninstalled last removes the files and folders that either made.
    pub journal: PathBuf,
}

/// All that one owner, such as an agent in one project, wants in place.
#[derive(Debug, Clone)]
pub struct Installation {
    pub owner: String,
    pub pieces: Vec<Piece>,
    /// Kept until the uninstall, for [`Installer::choices`].
    pub choices: BTreeMap<String, String>,
}

/// Another program's hook or file, in the place where this program would put its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rival {
    pub path: PathBuf,
    /// `None` for a whole file.
    pub command: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rivals {
    /// A hook stays beside the program's own. A file in the way is an error.
    Keep,
    Replace,
}

impl Installer {
    /// What was chosen at the last install. `None` if there has been none.
    pub fn choices(&self, owner: &str) -> Result<Option<BTreeMap<String, String>>, Error> {
        Ok(Journal::load(&self.journal)?.choices.remove(&self.key(owner)))
    }

    pub fn parts(&self, pieces: &[Piece]) -> Result<Vec<Part>, Error> {
        let each: Result<Vec<_>, _> = pieces.iter().map(|piece| piece.parts(self.program)).collect();
        Ok(each?.concat())
    }

    pub fn rivals(&self, pieces: &[Piece]) -> Result<Vec<Rival>, Error> {
        let (planner, mut rivals) = (self.begin("")?, Vec::new());
        for piece in pieces {
            let path = piece.path();
            let Some(found) = files::read(path)? else { continue };
            match piece {
                Piece::Json(setup) => {
                    let commands = setup.without_rivals(&found, self.program)?.1.into_iter();
                    rivals
                        .extend(commands.map(|command| Rival { path: path.into(), command: Some(command) }));
                }
                Piece::File { label, text, .. } if found != *text && planner.find(path, label).is_none() => {
                    rivals.push(Rival { path: path.into(), command: None });
                }
                _ => {}
            }
        }
        Ok(rivals)
    }

    /// Adds what is missing, updates what is outdated, and removes the files and blocks that are no longer wanted.
    pub fn install(&self, installation: &Installation, rivals: Rivals) -> Result<Draft, Error> {
        self.install_except(installation, rivals, &[])
    }

    /// Like [`Installer::install`], but leaves the `kept` parts as they are, with any claim on them.
    pub fn install_except(
        &self,
        installation: &Installation,
        rivals: Rivals,
        kept: &[Part],
    ) -> Result<Draft, Error> {
        let mut planner = self.begin(&installation.owner)?;
        for claim in planner.journal.claims.iter_mut().filter(|claim| claim.program == self.program) {
            if claim.label != REPLACEMENT_LABEL {
                claim.owners.remove(&installation.owner);
            }
        }
        for piece in &installation.pieces {
            match kept.iter().find(|part| part.path == piece.path()) {
                Some(part) => planner.keep(part),
                None => planner.add(piece, rivals)?,
            }
        }
        planner.journal.choices.insert(self.key(&installation.owner), installation.choices.clone());
        self.finish(planner)
    }

    /// Removes all that the journal holds for the owner, and whatever of the pieces is there without a record.
    pub fn uninstall(&self, installation: &Installation) -> Result<Draft, Error> {
        let mut planner = self.begin(&installation.owner)?;
        for piece in &installation.pieces {
            planner.adopt_for_removal(piece)?;
        }
        for claim in planner.journal.claims.iter_mut().filter(|claim| claim.program == self.program) {
            claim.owners.remove(&installation.owner);
        }
        planner.journal.choices.remove(&self.key(&installation.owner));
        self.finish(planner)
    }

    fn key(&self, owner: &str) -> String {
        format!("{} {owner}", self.program)
    }

    fn begin<'w>(&self, owner: &'w str) -> Result<Planner<'w>, Error> {
        let (draft, journal) = (Draft::new(self.backup_extension), Journal::load(&self.journal)?);
        Ok(Planner { program: self.program, owner, draft, journal })
    }

    fn finish(&self, mut planner: Planner) -> Result<Draft, Error> {
        while let Some(index) = planner.journal.claims.iter().rposition(|claim| claim.owners.is_empty()) {
            let claim = planner.journal.claims.remove(index);
            planner.release(claim)?;
        }
        let Planner { mut draft, journal, .. } = planner;
        draft.spare_folders.extend(journal.folders.iter().cloned());
        journal.save(&self.journal, &mut draft)?;
        Ok(draft)
    }
}
