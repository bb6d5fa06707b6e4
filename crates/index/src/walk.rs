//! Lists a project's files as git would, in a repository or outside one. No link is followed.

use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::snapshot::{Entry, Snapshot, Stamp};

const STATE_FOLDERS: &[&str] = &[".git", ".hg", ".svn", ".jj", ".rtk", ".rgt"];
const IGNORE_FILES: [&str; 2] = [".gitignore", ".rtkignore"];

pub fn walk(root: &Path) -> Snapshot {
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let found = Mutex::new(Vec::new());
    let note = |path: &Path, is_content: bool, only_if_present: bool| {
        let metadata = path.symlink_metadata().ok();
        // A name that is not UTF-8 could not be shown, or asked for.
        let Some(name) = path.strip_prefix(root).unwrap_or(path).to_str() else { return };
        if metadata.is_some() || !only_if_present {
            let entry = (
                name.replace(std::path::MAIN_SEPARATOR, "/"),
                is_content,
                Stamp::settled(metadata.as_ref(), now),
            );
            found.lock().expect("no holder panics").push(entry);
        }
    };

    let in_repository = root.join(".git").exists();
    let mut walker = WalkBuilder::new(root);
    walker
        .hidden(false)
        .ignore(false)
        .parents(false)
        .require_git(false)
        .add_custom_ignore_filename(IGNORE_FILES[1]);
    walker.git_global(in_repository).git_exclude(in_repository).filter_entry(is_indexed);
    walker.build_parallel().run(|| {
        Box::new(|entry| {
            // A folder that cannot be read has no files to offer.
            let Ok(entry) = entry else { return WalkState::Continue };
            match entry.file_type() {
                Some(kind) if kind.is_file() => note(entry.path(), true, true),
                Some(kind) if kind.is_dir() => {
                    note(entry.path(), false, false);
                    // An ignore file may ignore itself.
                    IGNORE_FILES.iter().for_each(|name| note(&entry.path().join(name), false, true));
                }
                _ => {}
            }
            WalkState::Continue
        })
    });
    if in_repository {
        note(&root.join(".git/info/exclude"), false, false);
        ignore::gitignore::gitconfig_excludes_path().iter().for_each(|path| note(path, false, false));
    }

    let mut found = found.into_inner().expect("no holder panics");
    found.sort_unstable_by(|one, other| (&one.0, one.1).cmp(&(&other.0, other.1)));
    let mut snapshot = Snapshot::default();
    found.iter().for_each(|(path, is_content, stamp)| {
        snapshot.push(Entry { path, stamp: *stamp, is_content: *is_content })
    });
    snapshot
}

fn is_indexed(entry: &DirEntry) -> bool {
    let (name, path) = (entry.file_name(), entry.path());
    if entry.depth() == 0 || !entry.file_type().is_some_and(|kind| kind.is_dir()) {
        return name != ".git";
    }
    // `src/target` is somebody's source; any other `target` is build output.
    let is_build_output =
        name == "target" && !path.iter().rev().take(entry.depth()).any(|folder| folder == "src");
    let is_environment = name.as_encoded_bytes().ends_with(b"env") && path.join("pyvenv.cfg").exists();
    let is_filled_by_tools =
        |name| STATE_FOLDERS.contains(&name) || rtk_text::paths::is_installed_folder(name);
    !(is_build_output || is_environment || name.to_str().is_some_and(is_filled_by_tools))
}
