//! What is installed for Cline and Roo Code.

use std::path::PathBuf;

use rtk_agents::cline::{AGENT, NATIVE_TOOLS, SHELL_TOOL, WRITE_TOOLS};
use rtk_agents::{Environment, Scope};
use serde_json::json;

use super::Recipe;
use crate::mcp::{Client, ServerList};
use crate::plugin::Plugin;
use crate::{Error, Piece, RulesFile, Target};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: server_list,
    rgt_notes: &["Roo Code has no hooks, and gets only the instructions in a project."],
    rgt_pieces: |target| {
        let path = target.folder(&AGENT).join(format!("plugins/{}.js", target.program));
        Ok(vec![
            Plugin::for_capture(AGENT.name, include_str!("../../plugins/cline-rgt.js"), path, None)
                .piece(target),
        ])
    },
    // Roo Code reads `.clinerules` only as a fallback, so `AGENTS.md` has the text too.
    rgt_rules_files: |target| {
        let path = target.environment.project_root.join(".clinerules");
        let own = match path.is_dir() {
            true => RulesFile::Own { path: path.join(format!("{}.md", target.program)), front_matter: "" },
            false => RulesFile::Shared(path),
        };
        (target.scope == Scope::Project).then(|| [own].into_iter().chain(rules_file(target)).collect())
    },
};

const PLUGIN: &str = include_str!("../../plugins/cline.js");

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(match target.scope {
        Scope::Global => RulesFile::Own {
            path: target.folder(&AGENT).join(format!("rules/{}.md", target.program)),
            front_matter: "",
        },
        // Cline and Roo Code both read this one.
        Scope::Project => RulesFile::Shared(target.environment.project_root.join("AGENTS.md")),
    })
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let folder = target.folder(&AGENT);
    let native = NATIVE_TOOLS.iter().filter(|_| target.enforce).map(|(name, _)| *name);
    let tools: Vec<&str> = std::iter::once(SHELL_TOOL).chain(WRITE_TOOLS).chain(native).collect();
    let text = PLUGIN
        .replace("__PROGRAM__", target.program)
        .replace("[\"__TOOLS__\"]", &json!(tools).to_string())
        .replace("\"__BINARY__\"", &json!(target.binary_text()?).to_string());
    let path = folder.join(format!("plugins/{}.js", target.program));
    Ok(vec![Piece::File { label: "plugin", path, text }])
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let named = (environment.variable)("CLINE_MCP_SETTINGS_PATH").filter(|path| !path.is_empty());
    let path = named.map_or_else(
        || AGENT.folder(environment, Scope::Global).join("data/settings/cline_mcp_settings.json"),
        PathBuf::from,
    );
    (scope == Scope::Global).then(|| ServerList::usual(path))
}

pub const ROO_CODE: Client = Client {
    name: "roo-code",
    aliases: &[],
    title: "Roo Code",
    file: |environment, scope| {
        (scope == Scope::Project).then(|| ServerList::usual(environment.project_root.join(".roo/mcp.json")))
    },
};
