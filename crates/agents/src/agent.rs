//! What an adapter declares of its client: its names, its folders, and what its hooks can do.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::capture::Capture;
use crate::hook::Hooks;
use crate::opening::Opening;

/// Lets other crates match on every client, so that the compiler finds each place that a new one must be added to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AgentId {
    Antigravity,
    Claude,
    Cline,
    Codex,
    Copilot,
    Cursor,
    Gemini,
    Hermes,
    Kilo,
    OpenCode,
    Pi,
    Vibe,
    Windsurf,
}

pub struct Agent {
    pub id: AgentId,
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    pub way: Way,
    /// The version of the real client that this was tried on. `None`: written from its docs alone.
    pub tried_on: Option<&'static str>,
    pub needs_restart: bool,
    /// What the user must still do or know, for `init` to say and the docs to list.
    pub notes: &'static [&'static str],
    pub is_present: fn(&Environment) -> bool,
    pub global_folder: fn(&Environment) -> PathBuf,
    /// Relative to the project's root. Empty if the client has none.
    pub project_folder: &'static str,
    /// The folder or database of its conversations.
    pub transcripts: fn(&Environment) -> Option<PathBuf>,
    pub hooks: Hooks,
    /// `None` if no hook can add to a conversation that starts.
    pub opening: Option<Opening>,
    pub capture: Capture,
}

impl Agent {
    /// The folder of its settings in this scope.
    pub fn folder(&self, environment: &Environment, scope: Scope) -> PathBuf {
        match scope {
            Scope::Global => (self.global_folder)(environment),
            Scope::Project => environment.project_root.join(self.project_folder),
        }
    }
}

/// How views reach the agent, least intrusive first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// The line is wrapped after the permission check.
    ShellPrefix,
    /// The line runs untouched, and its output is replaced afterwards.
    ReplacesOutput,
    /// The line is rewritten before the permission check.
    Rewrites,
    /// There is no safe hook for views, so a rules file asks the agent to type `rtk`.
    RulesOnly,
}

/// The surroundings, as the binary read them.
#[derive(Clone, Copy)]
pub struct Environment<'e> {
    pub home: &'e Path,
    pub project_root: &'e Path,
    /// `PWD` is the folder that the agent works in.
    pub variable: &'e dyn Fn(&str) -> Option<OsString>,
    /// The agent's own name for how much it asks, where its hook's payload has one.
    pub permission_mode: Option<&'e str>,
}

impl Environment<'_> {
    pub fn working_folder(&self) -> PathBuf {
        (self.variable)("PWD").map_or_else(|| self.project_root.into(), PathBuf::from)
    }

    /// The folder that a variable names, else this one under the home.
    pub fn folder(&self, variable: &str, under_home: &str) -> PathBuf {
        (self.variable)(variable)
            .filter(|value| !value.is_empty())
            .map_or_else(|| self.home.join(under_home), PathBuf::from)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Global,
    Project,
}
