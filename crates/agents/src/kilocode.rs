//! Kilo Code, a fork of OpenCode that takes the same plugin.

use std::path::PathBuf;

use crate::agent::{Agent, RulesFile, Scope, Target, Way};
use crate::capture::Capture;
use crate::opencode::{self, Client};

pub static AGENT: Agent = Agent {
    name: "kilocode",
    aliases: &["kilo"],
    title: "Kilo Code",
    way: Way::ReplacesOutput,
    tried_on: None,
    needs_restart: true,
    notes: &[opencode::CANNOT_ASK, crate::claude_style::ENFORCE_NOTE],
    is_present: |environment| KILO.global_folder(environment).is_dir(),
    pieces: |target| Ok(KILO.pieces(target, None)),
    rules_file: |target| {
        let folder = match target.scope {
            Scope::Global => KILO.global_folder(&target.environment),
            Scope::Project => target.environment.project_root.into(),
        };
        Some(RulesFile::Shared(folder.join("AGENTS.md")))
    },
    opening: Some(crate::opening::PLUGIN),
    mcp: |environment, scope| Some(KILO.server_list(environment, scope)),
    transcripts: |environment| Some(KILO.database(environment)),
    hooks: opencode::hooks(
        |environment, line| KILO.decide(environment, line),
        |environment, line| KILO.decide_files(environment, line),
    ),
    capture: CAPTURE,
};

const KILO: Client =
    Client { agent: "kilocode", name: "kilo", folder_variable: "KILO_CONFIG_DIR", plugins: "plugin" };

const CAPTURE: Capture = Capture {
    pieces: |target| Ok(KILO.capture_pieces(target, project_rules(target))),
    rules_files: |target| Some(vec![RulesFile::Own { path: project_rules(target)?, front_matter: "" }]),
    ..opencode::CAPTURE
};

/// Older releases load this folder by themselves, and newer ones are told to by the plugin.
fn project_rules(target: &Target) -> Option<PathBuf> {
    (target.scope == Scope::Project)
        .then(|| target.environment.project_root.join(".kilocode/rules/rgt-rules.md"))
}
