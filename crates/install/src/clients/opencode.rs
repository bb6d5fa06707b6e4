//! What is installed for OpenCode and for its fork, Kilo Code.

use std::path::PathBuf;

use rtk_agents::kilocode::AGENT as KILO;
use rtk_agents::opencode::{AGENT, SEARCH_TOOL, SHELL_TOOL, WRITE_TOOLS, settings_files};
use rtk_agents::settings::read_settings;
use rtk_agents::{Agent, AgentId, Environment, Scope};
use serde_json::json;

use super::Recipe;
use crate::mcp::{self, ServerList};
use crate::plugin::{self, Plugin};
use crate::{Piece, RulesFile, Target};

pub const RECIPE: Recipe = Recipe {
    pieces: |target| Ok(pieces(&AGENT, target, rules(target))),
    rules_file: |target| plugin::rules_file(target, target.folder(&AGENT)),
    mcp: |environment, scope| Some(server_list(&AGENT, environment, scope)),
    rgt_notes: &[],
    rgt_pieces: |target| Ok(rgt_pieces(&AGENT, target, rules(target))),
    rgt_rules_files: |_| None,
};

pub const KILO_RECIPE: Recipe = Recipe {
    pieces: |target| Ok(pieces(&KILO, target, None)),
    rules_file: |target| Some(RulesFile::Shared(target.instructions_folder(&KILO).join("AGENTS.md"))),
    mcp: |environment, scope| Some(server_list(&KILO, environment, scope)),
    rgt_notes: &[],
    rgt_pieces: |target| Ok(rgt_pieces(&KILO, target, project_rules(target))),
    rgt_rules_files: |target| Some(vec![RulesFile::Own { path: project_rules(target)?, front_matter: "" }]),
};

fn rules(target: &Target) -> Option<PathBuf> {
    Some(plugin::rules_path(target, target.folder(&AGENT)))
}

fn plugin_path(agent: &Agent, target: &Target) -> PathBuf {
    let folder = if agent.id == AgentId::Kilo { "plugin" } else { "plugins" };
    target.folder(agent).join(folder).join(target.program).with_extension("ts")
}

fn pieces(agent: &Agent, target: &Target, rules: Option<PathBuf>) -> Vec<Piece> {
    let plugin = Plugin {
        agent: agent.name,
        source: include_str!("../../plugins/opencode.ts"),
        path: plugin_path(agent, target),
        shell_tool: SHELL_TOOL,
        write_tools: WRITE_TOOLS,
        native_tools: &[SEARCH_TOOL],
        rules,
    };
    let (path, text) = (plugin.path.with_extension("bash"), include_str!("../../plugins/linger.bash").into());
    vec![plugin.piece(target), Piece::File { label: "plugin's script", path, text }]
}

fn rgt_pieces(agent: &Agent, target: &Target, rules: Option<PathBuf>) -> Vec<Piece> {
    let source = include_str!("../../plugins/opencode-rgt.ts");
    vec![Plugin::for_capture(agent.name, source, plugin_path(agent, target), rules).piece(target)]
}

/// The file that has the server already, else one that exists.
fn server_list(agent: &Agent, environment: &Environment, scope: Scope) -> ServerList {
    let files = settings_files(agent, environment, scope);
    let has_server = |file: &&PathBuf| read_settings(file)["mcp"].get(mcp::NAME).is_some();
    let file = files.iter().find(has_server).or_else(|| files.iter().find(|file| file.is_file()));
    ServerList {
        keys: &["mcp", mcp::NAME],
        launch: |binary, args| json!({ "command": ([&[binary], args].concat()) }),
        defaults: json!({ "type": "local" }),
        ..ServerList::usual(file.unwrap_or(&files[0]).clone())
    }
}

/// Some versions of Kilo Code load this folder by themselves; the plugin tells the others to.
fn project_rules(target: &Target) -> Option<PathBuf> {
    (target.scope == Scope::Project)
        .then(|| target.environment.project_root.join(".kilocode/rules/rgt-rules.md"))
}
