//! What is installed for Hermes.

use rtk_agents::hermes::{AGENT, SEARCH_TOOL, SHELL_TOOL, WRITE_TOOLS};
use rtk_agents::{Environment, Scope};

use super::Recipe;
use crate::mcp::{self, ServerList};
use crate::plugin::{self, Plugin};
use crate::{Error, Piece, RulesFile, SectionSyntax, Target};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: server_list,
    rgt_notes: &["Hermes enables plugins only globally, so its hook needs rgt init -g."],
    rgt_pieces: |target| plugin_pieces(target, include_str!("../../plugins/hermes_rgt.py")),
    rgt_rules_files: |_| None,
};

/// Hermes loads only the first of these that a project has.
const PROJECT_RULES: [&str; 5] = [".hermes.md", "HERMES.md", "AGENTS.md", "CLAUDE.md", ".cursorrules"];

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    plugin_pieces(target, include_str!("../../plugins/hermes.py"))
}

fn plugin_pieces(target: &Target, source: &'static str) -> Result<Vec<Piece>, Error> {
    if target.scope == Scope::Project {
        return Ok(Vec::new());
    }
    let (home, program) = (target.folder(&AGENT), target.program);
    let own = home.join("plugins").join(program);
    let plugin = Plugin {
        agent: "hermes",
        source,
        path: own.join("__init__.py"),
        shell_tool: SHELL_TOOL,
        write_tools: WRITE_TOOLS,
        native_tools: &[SEARCH_TOOL],
        rules: Some(plugin::rules_path(target, home.clone())),
    };
    let manifest = format!("name: {program}\ndescription: Passes tool calls to {program} hook hermes\n");
    Ok(vec![
        plugin.piece(target),
        Piece::File { label: "plugin manifest", path: own.join("plugin.yaml"), text: manifest },
        Piece::YamlItem {
            label: "enabled plugin",
            path: home.join("config.yaml"),
            keys: &["plugins", "enabled"],
            item: program.into(),
        },
    ])
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    if target.scope == Scope::Global {
        return plugin::rules_file(target, target.folder(&AGENT));
    }
    let root = target.environment.project_root;
    let loaded = PROJECT_RULES.iter().map(|name| root.join(name)).find(|path| path.is_file());
    Some(RulesFile::Shared(loaded.unwrap_or_else(|| root.join("AGENTS.md"))))
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = AGENT.folder(environment, Scope::Global).join("config.yaml");
    (scope == Scope::Global).then(|| ServerList {
        syntax: SectionSyntax::Yaml,
        keys: &["mcp_servers", mcp::NAME],
        ..ServerList::usual(path)
    })
}
