//! What is installed for Cursor.

use rtk_agents::cursor::AGENT;
use rtk_agents::{Environment, Scope};
use serde_json::json;

use super::Recipe;
use crate::mcp::ServerList;
use crate::{EACH, Entry, Error, Owner, Piece, RulesFile, Target, flat_hooks, rgt};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: server_list,
    rgt_notes: &[
        "Cursor has no global rules file: its instructions need rgt init in each project, without -g.",
    ],
    rgt_pieces: |target| {
        let (path, arguments) = (&["hooks", "postToolUse", EACH, "command"], rgt::arguments(AGENT.name));
        let hook = flat_hooks::entry(target, "postToolUse hook", path, &arguments, json!({}))?;
        Ok(vec![flat_hooks::piece(target, target.folder(&AGENT), vec![format_version(), hook])])
    },
    rgt_rules_files: |_| None,
};

fn rules_file(target: &Target) -> Option<RulesFile> {
    (target.scope == Scope::Project).then(|| RulesFile::Own {
        path: target.environment.project_root.join(format!(".cursor/rules/{}.mdc", target.program)),
        front_matter: "---\nalwaysApply: true\n---\n",
    })
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let folder = target.folder(&AGENT);
    let hook = |label, arguments: &str, tool: &str| {
        let path = &["hooks", "preToolUse", EACH, "command"];
        flat_hooks::entry(target, label, path, arguments, json!({ "matcher": tool }))
    };
    let mut entries = vec![format_version(), hook("preToolUse hook", "cursor", "Shell|Write")?];
    let path = &["hooks", "sessionStart", EACH, "command"];
    entries.push(flat_hooks::entry(target, "sessionStart hook", path, "cursor", json!({}))?);
    if target.enforce {
        entries.push(hook(
            "preToolUse hook for searches",
            &format!("cursor{}", flat_hooks::ENFORCE),
            "Grep",
        )?);
    }
    Ok(vec![flat_hooks::piece(target, folder, entries)])
}

fn format_version() -> Entry {
    Entry {
        label: "format version",
        path: &["version"],
        text: "1".into(),
        value: json!(1),
        owner: Owner::Shared,
    }
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = AGENT.folder(environment, scope).join("mcp.json");
    Some(ServerList::usual(path))
}
