//! What is installed for Cursor.

use rtk_agents::Scope;
use rtk_agents::cursor::AGENT;
use serde_json::json;

use super::Recipe;
use crate::mcp::ServerList;
use crate::{Entry, Error, Owner, Piece, RulesFile, Target, flat_hooks, rgt};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: |environment, scope| Some(ServerList::usual(AGENT.folder(environment, scope).join("mcp.json"))),
    rgt_notes: &[
        "Cursor has no global rules file: its instructions need rgt init in each project, without -g.",
    ],
    rgt_pieces: |target| {
        let hook = flat_hooks::entry(
            target,
            "postToolUse hook",
            "postToolUse",
            &rgt::arguments(AGENT.name),
            json!({}),
        )?;
        Ok(flat_hooks::pieces(target, &AGENT, vec![format_version(), hook]))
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
    let hook = |label, event, arguments, fields| flat_hooks::entry(target, label, event, arguments, fields);
    let mut entries = vec![
        format_version(),
        hook("preToolUse hook", "preToolUse", "cursor", json!({ "matcher": "Shell|Write" }))?,
        hook("sessionStart hook", "sessionStart", "cursor", json!({}))?,
    ];
    if target.enforce {
        let matcher = json!({ "matcher": "Grep" });
        entries.push(hook("preToolUse hook for searches", "preToolUse", "cursor --enforce", matcher)?);
    }
    Ok(flat_hooks::pieces(target, &AGENT, entries))
}

fn format_version() -> Entry {
    Entry {
        label: "format version",
        path: vec!["version"],
        text: "1".into(),
        value: json!(1),
        owner: Owner::Shared,
    }
}
