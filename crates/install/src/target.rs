//! Where an installation goes, and the program that it calls.

use std::path::{Path, PathBuf};

use rtk_agents::{Agent, Environment, Scope};

use crate::Error;

/// One installation to make or remove.
#[derive(Clone, Copy)]
pub struct Target<'t> {
    pub environment: Environment<'t>,
    pub scope: Scope,
    /// The installing program's name, which marks its entries.
    pub program: &'static str,
    /// Its absolute path: login shells reset PATH.
    pub binary: &'t Path,
    /// The files and folders that a command writes to as it runs under the program. A sandbox must let it.
    pub command_stores: &'t [PathBuf],
    /// Add nothing that the model reads.
    pub hook_only: bool,
    /// Also steer the agent's own search, read and write tools to the program's commands.
    pub enforce: bool,
}

impl Target<'_> {
    /// The client's folder of settings in this scope.
    pub(crate) fn folder(&self, agent: &Agent) -> PathBuf {
        agent.folder(&self.environment, self.scope)
    }

    /// Where a file such as `AGENTS.md` goes: the client's global folder, or the project's root.
    pub(crate) fn instructions_folder(&self, agent: &Agent) -> PathBuf {
        if self.scope == Scope::Global { self.folder(agent) } else { self.environment.project_root.into() }
    }

    pub(crate) fn binary_text(&self) -> Result<&str, Error> {
        as_text(self.binary)
    }
}

pub(crate) fn as_text(path: &Path) -> Result<&str, Error> {
    let cause = "the path is not UTF-8, so an agent's settings cannot name it";
    path.to_str().ok_or_else(|| Error::unusable(path)(cause.into()))
}

pub enum RulesFile {
    /// A file of the user's, such as `AGENTS.md`, which gets a delimited block.
    Shared(PathBuf),
    /// A file of the program's own in a folder of rules, with the front matter that makes the agent load it.
    Own { path: PathBuf, front_matter: &'static str },
    /// A file of the user's, which gets a block with an `@` line that loads the program's own.
    Imports { path: PathBuf, own: PathBuf },
}
