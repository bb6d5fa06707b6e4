//! Kilo Code, a fork of OpenCode that takes the same plugin.

use crate::agent::{Agent, AgentId, Way};
use crate::opencode;

pub static AGENT: Agent = Agent {
    id: AgentId::Kilo,
    name: "kilocode",
    aliases: &["kilo"],
    title: "Kilo Code",
    way: Way::ReplacesOutput,
    tried_on: None,
    needs_restart: true,
    notes: &[opencode::CANNOT_ASK, crate::claude_style::ENFORCE_NOTE],
    is_present: |environment| opencode::global_folder(&AGENT, environment).is_dir(),
    opening: Some(crate::opening::PLUGIN),
    global_folder: |environment| opencode::global_folder(&AGENT, environment),
    project_folder: ".kilo",
    transcripts: |environment| Some(opencode::database(&AGENT, environment)),
    hooks: opencode::HOOKS,
    capture: opencode::CAPTURE,
};
