//! What is installed for Windsurf.

use rtk_agents::windsurf::AGENT;
use rtk_agents::{Environment, Scope};
use serde_json::json;

use super::Recipe;
use crate::mcp::ServerList;
use crate::{Error, Piece, RulesFile, Target, flat_hooks, rgt};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: server_list,
    rgt_notes: &[],
    rgt_pieces: |target| {
        let hook =
            |label, event| flat_hooks::entry(target, label, event, &rgt::arguments(AGENT.name), json!({}));
        let hooks = vec![
            hook("post_read_code hook", "post_read_code")?,
            hook("post_run_command hook", "post_run_command")?,
        ];
        Ok(flat_hooks::pieces(target, &AGENT, hooks))
    },
    rgt_rules_files: |target| {
        let path = target.environment.project_root.join(".windsurfrules");
        (target.scope == Scope::Project).then(|| vec![RulesFile::Shared(path)])
    },
};

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(match target.scope {
        Scope::Global => RulesFile::Shared(target.folder(&AGENT).join("memories/global_rules.md")),
        Scope::Project => RulesFile::Own {
            path: target.environment.project_root.join(format!(".windsurf/rules/{}.md", target.program)),
            front_matter: "---\ntrigger: always_on\n---\n",
        },
    })
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let hook =
        |label, event| flat_hooks::entry(target, label, event, "windsurf", json!({ "show_output": true }));
    let entries = vec![
        hook("pre_run_command hook", "pre_run_command")?,
        hook("pre_write_code hook", "pre_write_code")?,
    ];
    Ok(flat_hooks::pieces(target, &AGENT, entries))
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = AGENT.folder(environment, Scope::Global).join("mcp_config.json");
    (scope == Scope::Global).then(|| ServerList { needs_root: true, ..ServerList::usual(path) })
}
