//! What an uninstall had to leave in a JSON file because other entries now use it: an object, an array or the file
//! itself. The last uninstall removes it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;
use super::draft::Draft;
use super::entry::Undo;
use super::files::{self, Access};
use super::journal::Journal;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Leftovers {
    pub created_file: bool,
    pub undo: Undo,
}

impl Journal {
    /// After an uninstall from `path`, removes whatever it and earlier ones left behind that is now empty.
    pub fn sweep(&mut self, path: &Path, left: Leftovers, draft: &mut Draft) -> Result<(), Error> {
        let leftovers = self.leftovers.entry(files::resolve(path)).or_default();
        leftovers.created_file |= left.created_file;
        leftovers.undo.merge(left.undo);
        if let Some(before) = draft.read(path)? {
            let after = leftovers.undo.tidy_all(&before).map_err(Error::unusable(path))?;
            if after.is_empty() && leftovers.created_file {
                draft.remove(path)?;
            } else if after != before {
                draft.write(path, after, Access::Like(path.into()));
            }
        }
        self.forget_emptied(path, &draft.read(path)?.unwrap_or_default());
        Ok(())
    }

    /// Forgets the objects and arrays that the user has emptied or removed: rtk must not delete them later.
    pub fn forget_emptied(&mut self, path: &Path, text: &str) {
        let target = files::resolve(path);
        let Some(leftovers) = self.leftovers.get_mut(&target) else { return };
        leftovers.undo.keep_occupied(text);
        if leftovers.undo == Undo::default() {
            self.leftovers.remove(&target);
        }
    }
}
