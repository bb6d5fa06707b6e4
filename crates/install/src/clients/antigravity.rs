//! What is installed for Antigravity.

use rtk_agents::antigravity::AGENT;
use rtk_agents::{Environment, Scope};

use super::Recipe;
use crate::mcp::ServerList;
use crate::{RulesFile, Target};

pub const RECIPE: Recipe = Recipe {
    pieces: |_| Ok(Vec::new()),
    rules_file,
    mcp: server_list,
    rgt_notes: &[],
    rgt_pieces: |_| Ok(Vec::new()),
    rgt_rules_files: |target| Some(vec![rule(target, "antigravity-rgt-rules")]),
};

/// Not `~/.gemini/GEMINI.md`: Gemini CLI reads that too, where a typed `rtk` would only cost approvals.
fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(rule(target, target.program))
}

fn rule(target: &Target, name: &str) -> RulesFile {
    RulesFile::Own {
        path: target.folder(&AGENT).join(format!("rules/{name}.md")),
        front_matter: "---\ntrigger: always_on\n---\n",
    }
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = environment.home.join(".gemini/config/mcp_config.json");
    (scope == Scope::Global).then(|| ServerList { needs_root: true, ..ServerList::usual(path) })
}
