//! What the user's own permission rules in each client say of a shell line.
//!
//! A client sees only the word `rtk` in `rtk git push`, and none of the files that `rtk read` or `rtk write` touch.
//! rtk therefore applies the client's rules to them itself. Nothing here changes a rule.

mod antigravity;
mod caller;
pub mod claude;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod file_arguments;
mod gemini;
mod hermes;
mod opencode;
mod path_rules;
mod prefix_rules;
mod rule_files;
mod vibe;
mod windsurf;

use rtk_agents::{Agent, AgentId, Environment};
use rtk_sh::Decision;
use serde_json::Value;

pub use file_arguments::{RealDisk, shell_text};

/// What the client's rules on commands say of a line, as far as rtk can read them.
pub fn decide(agent: &Agent, environment: &Environment, line: &str) -> Decision {
    match agent.id {
        AgentId::Antigravity => antigravity::decide(environment, line),
        AgentId::Claude => claude::decide(environment, line),
        AgentId::Cline => cline::decide(environment, line),
        AgentId::Codex => codex::decide(environment, line),
        AgentId::Copilot => copilot::decide(environment, line),
        AgentId::Cursor => cursor::decide(environment, line),
        AgentId::Gemini => gemini::decide(environment, line),
        AgentId::Hermes => hermes::decide(environment, line),
        AgentId::Vibe => vibe::decide(environment, line),
        AgentId::Windsurf => windsurf::decide(environment, line),
        AgentId::Kilo | AgentId::OpenCode => opencode::decide(agent, environment, line),
        AgentId::Pi => Decision::Default,
    }
}

/// What the client's checks on paths would say of the files that a line passes to rtk. Never `Allow`.
pub fn decide_files(agent: &Agent, environment: &Environment, line: &str) -> Decision {
    match agent.id {
        AgentId::Claude => claude::decide_files(environment, line),
        AgentId::Cline => cline::decide_files(environment, line),
        AgentId::Copilot => copilot::decide_files(environment, line),
        AgentId::Cursor => cursor::decide_files(environment, line),
        AgentId::Gemini => gemini::decide_files(environment, line),
        AgentId::Vibe => vibe::decide_files(environment, line),
        AgentId::Kilo | AgentId::OpenCode => opencode::decide_files(agent, environment, line),
        AgentId::Antigravity | AgentId::Codex | AgentId::Hermes | AgentId::Pi | AgentId::Windsurf => {
            Decision::Default
        }
    }
}

/// In this variable a plugin hands over the user's rules, as JSON and as the running client has them.
const RULES_VARIABLE: &str = "RTK_AGENT_RULES";

fn rules_from_plugin(environment: &Environment) -> Option<Value> {
    serde_json::from_slice((environment.variable)(RULES_VARIABLE)?.as_encoded_bytes()).ok()
}
