//! The list of the coding agents that rtk supports.

use crate::agent::Agent;

/// Reports list agents in this order. Where a payload fits several agents equally well, rgt's hook takes the first.
#[rustfmt::skip]
pub static AGENTS: &[&Agent] = &[
    &crate::claude::AGENT,
    &crate::opencode::AGENT,
    &crate::pi::AGENT,
    &crate::hermes::AGENT,
    &crate::kilocode::AGENT,
    &crate::codex::AGENT,
    &crate::copilot::AGENT,
    &crate::gemini::AGENT,
    &crate::vibe::AGENT,
    &crate::cline::AGENT,
    &crate::cursor::AGENT,
    &crate::windsurf::AGENT,
    &crate::antigravity::AGENT,
];

/// The agent with this name or alias.
pub fn find(name: &str) -> Option<&'static Agent> {
    AGENTS.iter().copied().find(|agent| agent.name == name || agent.aliases.contains(&name))
}
