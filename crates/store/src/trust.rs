//! What the user has trusted in a project. It is kept outside the project, which could otherwise trust itself.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::private;

const FOLDER: &str = "trust-v1";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trusted {
    project: String,
    /// The text of `plugins.toml` when it was trusted, so that any edit ends the trust.
    pub plugins: Option<String>,
}

pub struct Trust {
    project: String,
    path: PathBuf,
}

impl Trust {
    pub fn new(data_folder: &Path, project_root: &Path) -> Self {
        let name = private::file_name_for(project_root.as_os_str().as_encoded_bytes());
        Self {
            project: project_root.to_string_lossy().into_owned(),
            path: data_folder.join(FOLDER).join(name),
        }
    }

    /// `None` unless the project is trusted.
    pub fn get(&self) -> Option<Trusted> {
        let trusted: Trusted = serde_json::from_slice(&fs::read(&self.path).ok()?).ok()?;
        (trusted.project == self.project).then_some(trusted)
    }

    /// Trusts the project. An interrupted write leaves a file that does not parse, which counts as untrusted.
    pub fn grant(&self, plugins: Option<String>) -> io::Result<()> {
        let text = serde_json::to_vec(&Trusted { project: self.project.clone(), plugins })?;
        private::open(&self.path, OpenOptions::new().write(true).create(true).truncate(true))?
            .write_all(&text)
    }

    /// Removes the trust, and returns whether the project was trusted.
    pub fn revoke(&self) -> io::Result<bool> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true),
        }
    }
}
