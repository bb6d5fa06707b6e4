//! Where indexes are kept: outside the project, so that its searches and linters never meet them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rtk_database::{Owner, owner};

use crate::database::{self, Folder};
use crate::{map, search};

/// The folder in the project where earlier versions kept the index, beside the user's notes and plugins.
const OLD_FOLDER: &str = ".rtk";
/// Holds the project's path, which tells when its index is no longer needed.
const ROOT_FILE: &str = "root";

/// The folders that hold an index for each project. The first that can be written is used.
#[derive(Debug, Clone)]
pub struct Locations(pub Vec<PathBuf>);

impl Locations {
    /// A sandbox that makes the home folder read-only still has a temporary folder.
    pub fn new(data_folder: Option<&Path>) -> Self {
        let temporary = std::env::temp_dir().join(format!("rtk-indexes-{}", rtk_files::user_id()));
        Self(data_folder.map(Self::in_data_folder).into_iter().chain([temporary]).collect())
    }

    pub fn in_data_folder(data_folder: &Path) -> PathBuf {
        data_folder.join("indexes")
    }

    /// Whether `folder` has been indexed as a project's root.
    pub fn know(&self, folder: &Path) -> bool {
        self.folders(folder).chain([folder.join(OLD_FOLDER)]).any(|it| it.join(database::FILE).exists())
    }

    /// Removes the indexes of projects that are gone. One that cannot be removed is tried again next time.
    pub fn expire(&self) {
        let locations = self.0.iter().filter(|location| is_ours(location));
        for folder in locations.flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path()) {
            let root = rtk_files::read_utf8(folder.join(ROOT_FILE));
            if root.is_ok_and(|root| matches!(Path::new(&root).try_exists(), Ok(false))) {
                let _ = fs::remove_dir_all(folder);
            }
        }
    }

    pub(crate) fn folders(&self, root: &Path) -> impl Iterator<Item = PathBuf> {
        let key = xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes());
        self.0.iter().map(move |location| location.join(format!("{key:016x}")))
    }

    /// The first of the project's folders that can be written. It is created if it is missing.
    pub(crate) fn open(&self, root: &Path) -> Option<Folder> {
        let (path, folder) = self.folders(root).find_map(|path| open(&path).map(|folder| (path, folder)))?;
        // These only save work or space, so a failure is no reason to go without the index.
        if !path.join(ROOT_FILE).exists() {
            let _ = root.to_str().map(|root| create(&path.join(ROOT_FILE), &mut root.as_bytes()));
            for read_only in self.folders(root).take_while(|other| *other != path) {
                let _ = copy(search::VECTORS_FILE, &read_only, &path);
            }
        }
        let _ = move_out(&root.join(OLD_FOLDER), &path);
        Some(folder)
    }
}

pub(crate) fn open(folder: &Path) -> Option<Folder> {
    let location = folder.parent()?;
    rtk_files::create_private_folder(location).ok()?;
    is_ours(location).then(|| Folder::open(folder).ok())?
}

/// In a shared temporary folder, another user could have made the location first.
fn is_ours(location: &Path) -> bool {
    location.symlink_metadata().is_ok_and(|location| location.is_dir() && rtk_files::is_own(&location))
}

/// Takes what an earlier version derived out of the project. The user's files, and other programs', stay.
fn move_out(old: &Path, new: &Path) -> io::Result<()> {
    if !old.symlink_metadata()?.is_dir() {
        return Ok(());
    }
    let is_file = |name: &str| old.join(name).symlink_metadata().is_ok_and(|file| file.is_file());
    let is_our_database =
        |name, id| is_file(name) && matches!(owner(&old.join(name), id), Ok(Owner::Us { .. }));
    let mut derived = Vec::new();
    if is_file(map::BASELINE_FILE) {
        copy(map::BASELINE_FILE, old, new)?;
        derived.push(map::BASELINE_FILE);
    }
    if is_our_database(search::VECTORS_FILE, search::VECTORS_ID) {
        copy(search::VECTORS_FILE, old, new)?;
        derived.push(search::VECTORS_FILE);
    }
    if is_our_database(database::FILE, database::APPLICATION_ID) {
        derived.extend([database::LOCK_FILE, database::FILE]);
    }
    for name in &derived {
        let files = ["-wal", "-shm", "-journal", ""].map(|ending| format!("{name}{ending}"));
        files.iter().filter(|file| is_file(file)).try_for_each(|file| fs::remove_file(old.join(file)))?;
    }
    let ignore = old.join(".gitignore");
    if !derived.is_empty() && fs::read_dir(old)?.count() == 1 && rtk_files::read_utf8(&ignore)? == "*\n" {
        fs::remove_file(ignore)?;
        fs::remove_dir(old)?;
    }
    Ok(())
}

/// A file that `to` already has is newer, and is kept.
fn copy(name: &str, from: &Path, to: &Path) -> io::Result<()> {
    if to.join(name).exists() {
        Ok(())
    } else {
        create(&to.join(name), &mut fs::File::open(from.join(name))?)
    }
}

/// The file appears whole or not at all.
fn create(path: &Path, content: &mut impl io::Read) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    io::copy(content, &mut draft)?;
    Ok(draft.persist(path).map(drop)?)
}
