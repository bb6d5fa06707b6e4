//! A scratch project to index.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rtk_index::{Index, Locations, Options, Place, with_index};
use rtk_redact::Redactor;

pub struct Project {
    pub root: PathBuf,
    pub locations: [PathBuf; 2],
    pub redactor: Redactor,
    _top: tempfile::TempDir,
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let top = tempfile::tempdir().unwrap();
        let (root, locations) =
            (top.path().join("project"), ["data", "temporary"].map(|name| top.path().join(name)));
        fs::create_dir(&root).unwrap();
        let project = Self { root, locations, redactor: Redactor::new(&[]).0, _top: top };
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
            locations: Locations(self.locations.to_vec()),
            lock_timeout: Duration::ZERO,
            rebuild: false,
            progress: &|_, _| {},
        }
    }

    /// A file in the folder of the index, which is built if it is missing.
    pub fn stored(&self, name: &str) -> PathBuf {
        let Place::File(file) = self.query(|index| Ok(index.place.clone())) else {
            panic!("it is not stored")
        };
        file.with_file_name(name)
    }

    pub fn query<T>(&self, query: impl Fn(&Index) -> rtk_index::Result<T>) -> T {
        with_index(&self.root, &self.options(), query).unwrap()
    }
}
