//! What an agent's file declares: how rtk gets in, where it installs, what its hooks say, where its transcripts are.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::capture::Capture;
use crate::hook::Hooks;
use crate::install::{Error, Piece};
use crate::mcp::ServerList;
use crate::opening::Opening;

pub struct Agent {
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
    /// The hooks and plugins.
    pub pieces: fn(&Target) -> Result<Vec<Piece>, Error>,
    /// Where instructions go so that the agent loads them. `None` if it has no such file in this scope.
    pub rules_file: fn(&Target) -> Option<RulesFile>,
    /// Where it lists its MCP servers. `None` if it has no such file in this scope.
    pub mcp: fn(&Environment, Scope) -> Option<ServerList>,
    /// The folder or database of its conversations.
    pub transcripts: fn(&Environment) -> Option<PathBuf>,
    pub hooks: Hooks,
    /// `None` if no hook can add to a conversation that starts.
    pub opening: Option<Opening>,
    pub capture: Capture,
}

impl Agent {
    /// Whether a hook refuses by exiting with 2, its reply on stderr. Such an agent gets no other reply.
    pub fn refuses_by_status(&self) -> bool {
        self.name == crate::windsurf::AGENT.name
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

pub enum RulesFile {
    /// A file of the user's, such as `AGENTS.md`, which gets a delimited block.
    Shared(PathBuf),
    /// A file of the program's own in a folder of rules, with the front matter that makes the agent load it.
    Own { path: PathBuf, front_matter: &'static str },
    /// A file of the user's, which gets a block with an `@` line that loads the program's own.
    Imports { path: PathBuf, own: PathBuf },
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
    pub(crate) fn binary_text(&self) -> Result<&str, Error> {
        let cause = "the path is not UTF-8, so an agent's settings cannot name it";
        self.binary.to_str().ok_or_else(|| Error::Unusable { path: self.binary.into(), cause: cause.into() })
    }
}
