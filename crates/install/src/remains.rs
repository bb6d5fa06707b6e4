//! What an uninstall could not take out of a JSON file, since someone else's entries had come to use it: the file
//! itself, an object, an array. Whichever installer leaves last clears it away.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;
use super::draft::Draft;
use super::entry::Undo;
use super::files::{self, Access};
use super::journal::Journal;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Remains {
    pub created_file: bool,
    pub undo: Undo,
}

impl Journal {
    /// After an uninstall from `path`: clears away what it and earlier ones left, as far as that is empty now.
    pub fn sweep(&mut self, path: &Path, left: Remains, draft: &mut Draft) -> Result<(), Error> {
        let remains = self.remains.entry(files::resolve(path)).or_default();
        remains.created_file |= left.created_file;
        remains.undo.merge(left.undo);
        if let Some(before) = draft.read(path)? {
            let after = remains.undo.tidy_all(&before).map_err(Error::unusable(path))?;
            if after.is_empty() && remains.created_file {
                draft.remove(path)?;
            } else if after != before {
                draft.write(path, after, Access::Like(path.into()));
            }
        }
        self.forget_vacated(path, &draft.read(path)?.unwrap_or_default());
        Ok(())
    }

    /// What is empty or gone without an uninstall's doing is the user's from then on.
    pub fn forget_vacated(&mut self, path: &Path, text: &str) {
        let target = files::resolve(path);
        let Some(remains) = self.remains.get_mut(&target) else { return };
        remains.undo.keep_occupied(text);
        if remains.undo == Undo::default() {
            self.remains.remove(&target);
        }
    }
}
