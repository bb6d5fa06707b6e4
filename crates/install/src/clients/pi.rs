//! What is installed for Pi.

use rtk_agents::pi::{AGENT, SHELL_TOOL};

use super::Recipe;
use crate::mcp::ServerList;
use crate::plugin::{self, Plugin};

pub const RECIPE: Recipe = Recipe {
    pieces: |target| {
        let plugin = Plugin {
            agent: "pi",
            source: include_str!("../../plugins/pi.ts"),
            path: target.folder(&AGENT).join("extensions").join(format!("{}.ts", target.program)),
            shell_tool: SHELL_TOOL,
            write_tools: &["edit", "write"],
            native_tools: &["grep", "read"],
            rules: Some(plugin::rules_path(target, target.folder(&AGENT))),
        };
        Ok(vec![plugin.piece(target)])
    },
    rules_file: |target| plugin::rules_file(target, target.folder(&AGENT)),
    mcp: |environment, scope| Some(ServerList::usual(AGENT.folder(environment, scope).join("mcp.json"))),
    rgt_notes: &[],
    rgt_pieces: |target| {
        let path = target.folder(&AGENT).join("extensions").join(format!("{}.ts", target.program));
        let rules = Some(plugin::rules_path(target, target.folder(&AGENT)));
        Ok(vec![
            Plugin::for_capture(AGENT.name, include_str!("../../plugins/pi-rgt.ts"), path, rules)
                .piece(target),
        ])
    },
    rgt_rules_files: |_| None,
};
