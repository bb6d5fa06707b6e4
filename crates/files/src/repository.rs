//! Finds a git repository's folders without running git.

use std::path::{Path, PathBuf};

use crate::read_utf8;

/// The top of the worktree that holds `folder`.
pub fn worktree_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// The git folder that a linked worktree shares with the main one. `None` for any other worktree.
pub fn shared_git_folder(root: &Path) -> Option<PathBuf> {
    let own = root.join(read_utf8(root.join(".git")).ok()?.strip_prefix("gitdir:")?.trim());
    own.join(read_utf8(own.join("commondir")).ok()?.trim()).canonicalize().ok()
}
