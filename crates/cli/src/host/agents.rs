//! Where the agents keep their own settings.

use std::env;
use std::path::{Path, PathBuf};

use rtk_agents::claude;
use rtk_agents::{Agent, Environment, Scope};
use rtk_permissions::claude::GuardedFiles;

use super::Host;

impl Host {
    /// The folder that Claude Code was started in.
    pub fn claude_project(&self) -> Option<PathBuf> {
        self.working_folder.as_ref().map(|_| self.with_environment(claude::project_folder))
    }

    /// The files that the user's rules keep from the agent: its own project's rules, and those of `root`.
    pub fn guarded_files(&self, root: &Path) -> Vec<GuardedFiles> {
        let own = self.claude_project().filter(|own| own != root);
        let load = |start| self.with_environment(|environment| GuardedFiles::load(environment, start));
        std::iter::once(root).chain(own.as_deref()).map(load).collect()
    }

    /// Whether the agent is in use. A project's files do not tell what is used in all projects.
    pub fn has_agent(&self, agent: &Agent, scope: Scope) -> bool {
        self.with_environment(|environment| match scope {
            Scope::Global => {
                (agent.is_present)(&Environment { project_root: "/dev/null".as_ref(), ..*environment })
            }
            Scope::Project => (agent.is_present)(environment),
        })
    }

    /// A folder that is unknown must hold no settings; an empty path would mean the working folder.
    pub fn with_environment<T>(&self, read: impl FnOnce(&Environment) -> T) -> T {
        let [home, project_root] = [&self.places.home, &self.project_root]
            .map(|folder| folder.as_deref().unwrap_or("/dev/null".as_ref()));
        let variable = &|name: &str| match name {
            "PWD" => self.working_folder.clone().map(Into::into),
            _ => env::var_os(name),
        };
        read(&Environment { home, project_root, variable, permission_mode: self.permission_mode.as_deref() })
    }
}
