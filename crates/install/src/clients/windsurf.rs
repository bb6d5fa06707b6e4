//! What is installed for Windsurf.

use rtk_agents::windsurf::AGENT;
use rtk_agents::{Environment, Scope};
use serde_json::json;

use super::Recipe;
use crate::mcp::ServerList;
use crate::{EACH, Error, Piece, RulesFile, Target, flat_hooks, rgt};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: server_list,
    rgt_notes: &[],
    rgt_pieces: |target| {
        let hook =
            |label, path| flat_hooks::entry(target, label, path, &rgt::arguments(AGENT.name), json!({}));
        let hooks = vec![
            hook("post_read_code hook", &["hooks", "post_read_code", EACH, "command"])?,
            hook("post_run_command hook", &["hooks", "post_run_command", EACH, "command"])?,
        ];
        Ok(vec![flat_hooks::piece(target, target.folder(&AGENT), hooks)])
    },
    rgt_rules_files: |target| {
        let path = target.environment.project_root.join(".windsurfrules");
        (target.scope == Scope::Project).then(|| vec![RulesFile::Shared(path)])
    },
};

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(match target.scope {
        Scope::Global => RulesFile::Shared(
            AGENT.folder(&target.environment, Scope::Global).join("memories/global_rules.md"),
        ),
        Scope::Project => RulesFile::Own {
            path: target.environment.project_root.join(format!(".windsurf/rules/{}.md", target.program)),
            front_matter: "---\ntrigger: always_on\n---\n",
        },
    })
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let folder = target.folder(&AGENT);
    let hook =
        |label, path| flat_hooks::entry(target, label, path, "windsurf", json!({ "show_output": true }));
    let entries = vec![
        hook("pre_run_command hook", &["hooks", "pre_run_command", EACH, "command"])?,
        hook("pre_write_code hook", &["hooks", "pre_write_code", EACH, "command"])?,
    ];
    Ok(vec![flat_hooks::piece(target, folder, entries)])
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = AGENT.folder(environment, Scope::Global).join("mcp_config.json");
    (scope == Scope::Global).then(|| ServerList { needs_root: true, ..ServerList::usual(path) })
}
