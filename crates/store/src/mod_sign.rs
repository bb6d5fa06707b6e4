//! An empty file that is there while a client's results come through rtk's mod, and not through its hooks.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct ModSign {
    path: PathBuf,
}

impl ModSign {
    pub fn new(data_folder: &Path, client: &str) -> Self {
        Self { path: data_folder.join(format!("{client}.mod")) }
    }

    pub fn is_set(&self) -> bool {
        self.path.exists()
    }

    pub fn set(&self, is_mod: bool) -> io::Result<()> {
        match (self.is_set(), is_mod) {
            (false, true) => crate::create_private_file(&self.path).map(drop),
            (true, false) => fs::remove_file(&self.path),
            _ => Ok(()),
        }
    }
}
