//! What is installed for each client.

mod antigravity;
pub mod claude;
pub mod cline;
pub mod codex;
pub mod copilot;
mod cursor;
mod gemini;
mod hermes;
mod opencode;
mod pi;
mod vibe;
mod windsurf;

use rtk_agents::{Agent, AgentId, Environment, Scope};

use crate::mcp::ServerList;
use crate::{Error, Piece, RulesFile, Target};

/// How rtk and rgt are installed for one client.
pub struct Recipe {
    /// rtk's hooks and plugins.
    pub pieces: fn(&Target) -> Result<Vec<Piece>, Error>,
    /// Where instructions go so that the client loads them. `None` if it has no such file in this scope.
    pub rules_file: fn(&Target) -> Option<RulesFile>,
    /// Where it lists its MCP servers. `None` if it has no such file in this scope.
    pub mcp: fn(&Environment, Scope) -> Option<ServerList>,
    /// What the user must still do or know, for `rgt init` to say.
    pub rgt_notes: &'static [&'static str],
    /// rgt's hooks and plugins. They run after a tool, so that a refused read is never recorded.
    pub rgt_pieces: fn(&Target) -> Result<Vec<Piece>, Error>,
    /// Where rgt's instructions go, if not where rtk's do.
    pub rgt_rules_files: fn(&Target) -> Option<Vec<RulesFile>>,
}

pub fn recipe(agent: &Agent) -> Recipe {
    match agent.id {
        AgentId::Antigravity => antigravity::RECIPE,
        AgentId::Claude => claude::RECIPE,
        AgentId::Cline => cline::RECIPE,
        AgentId::Codex => codex::RECIPE,
        AgentId::Copilot => copilot::RECIPE,
        AgentId::Cursor => cursor::RECIPE,
        AgentId::Gemini => gemini::RECIPE,
        AgentId::Hermes => hermes::RECIPE,
        AgentId::Kilo => opencode::KILO_RECIPE,
        AgentId::OpenCode => opencode::RECIPE,
        AgentId::Pi => pi::RECIPE,
        AgentId::Vibe => vibe::RECIPE,
        AgentId::Windsurf => windsurf::RECIPE,
    }
}
