//! Where the agents keep their own settings.

use std::env;
use std::path::{Path, PathBuf};

use rtk_agents::claude::{self, GuardedFiles, output_limit};
use rtk_agents::{Agent, Environment, Scope};
use rtk_filters::Options;
use rtk_settings::Settings;
use rtk_sh::Rules;

use super::App;

/// Room for the "Exit code" line that Claude Code puts before a failure.
const STATUS_LINE_BYTES: usize = 100;

impl App {
    /// Where Claude Code cuts a result, if it is the agent.
    pub fn claude_limit(&self) -> Option<usize> {
        let read = || *self.claude_limit.get_or_init(|| self.with_environment(output_limit::bytes));
        (self.agent.as_deref() == Some(claude::AGENT.name)).then(read)
    }

    /// A view must fit Claude Code's limit. Unless the user has capped views, it may also use a limit that they raised.
    pub(super) fn within_agents_limit(&self, options: Options) -> Options {
        let Some(limit) = self.claude_limit() else { return options };
        let usual_cap = Settings::default().max_view_bytes;
        let room = limit * usual_cap / output_limit::DEFAULT_BYTES;
        Options {
            max_bytes: if options.max_bytes == usual_cap { room } else { options.max_bytes.min(room) },
            max_failure_bytes: Some(limit.min(output_limit::FAILURE_BYTES).saturating_sub(STATUS_LINE_BYTES)),
            ..options
        }
    }

    /// The folder of Claude Code's global settings.
    pub fn claude_folder(&self) -> Option<PathBuf> {
        folder_variable("CLAUDE_CONFIG_DIR").or_else(|| Some(self.places.home.as_ref()?.join(".claude")))
    }

    /// The folder that Claude Code was started in.
    pub fn claude_project(&self) -> Option<PathBuf> {
        self.working_folder.as_ref().map(|_| self.with_environment(claude::project_folder))
    }

    /// The user's rules for shell commands.
    pub fn permission_rules(&self) -> Rules {
        self.with_environment(claude::permission_rules)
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

fn folder_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
