//! A scratch project to index.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rtk_index::{Index, Options, with_index};
use rtk_redact::Redactor;

pub struct Project {
    pub root: PathBuf,
    pub spare: PathBuf,
    pub redactor: Redactor,
    _top: tempfile::TempDir,
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let top = tempfile::tempdir().unwrap();
        let (root, spare) = (top.path().join("project"), top.path().join("spare"));
        fs::create_dir(&root).unwrap();
        let project = Self { root, spare, redactor: Redactor::new(&[]).0, _top: top };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn options(&self) -> Options<'_> {
        Options {
            redactor: &self.redactor,
            settings: String::new(),
            spare_folder: Some(self.spare.clone()),
            lock_timeout: Duration::ZERO,
            rebuild: false,
            progress: &|_, _| {},
        }
    }

    pub fn query<T>(&self, query: impl Fn(&Index) -> rtk_index::Result<T>) -> T {
        with_index(&self.root, &self.options(), query).unwrap()
    }
}
