//! What is installed for Mistral Vibe.

use std::path::PathBuf;

use rtk_agents::vibe::AGENT;
use rtk_agents::{Environment, Scope};
use serde_json::json;

use super::Recipe;
use crate::mcp::{self, ServerList};
use crate::{BlockSyntax, Error, Piece, RulesFile, SectionSyntax, Target, guidance, rgt};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file: |target| Some(RulesFile::Shared(instructions(target))),
    mcp: server_list,
    rgt_notes: &["Vibe loads a project's hooks only in a folder that you have trusted."],
    rgt_pieces: |target| {
        Ok(vec![hooks_block(target, &rgt::arguments(AGENT.name), &[("capture", "post_tool", "*", "")])?])
    },
    rgt_rules_files: |_| None,
};

const PROMPT_FILE: &str = "prompts/rtk.md";

fn instructions(target: &Target) -> PathBuf {
    target.instructions_folder(&AGENT).join("AGENTS.md")
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let folder = target.folder(&AGENT);
    let mut hooks = vec![
        ("guard", "pre_tool", "bash", " --no-rewrite"),
        ("view", "post_tool", "*", ""),
        ("guard-write", "pre_tool", "write_file", ""),
        ("guard-edit", "pre_tool", "edit", ""),
        ("guard-process", "pre_tool", "process.start", ""),
    ];
    if target.enforce {
        hooks.extend([
            ("search", "pre_tool", "grep", " --enforce"),
            ("read", "pre_tool", "read_file", " --enforce"),
        ]);
    }
    let mut pieces = vec![hooks_block(target, "vibe", &hooks)?];
    if !target.hook_only {
        // Vibe does not load that file by itself.
        let place = match target.scope {
            Scope::Global => folder.join(PROMPT_FILE).display().to_string(),
            Scope::Project => format!(".vibe/{PROMPT_FILE}"),
        };
        let pointer =
            format!("In Vibe, if long command output arrives unfiltered, read `{place}` and follow it.\n");
        let (path, text) = (folder.join(PROMPT_FILE), guidance::fallback_prompt());
        let syntax = BlockSyntax::Markdown;
        pieces.extend([
            Piece::File { label: "fallback prompt", path, text },
            Piece::Block {
                label: "Vibe's fallback prompt",
                path: instructions(target),
                text: pointer,
                syntax,
            },
        ]);
    }
    Ok(pieces)
}

/// Each hook is a name, an event, the tools, and a flag to follow `arguments`.
fn hooks_block(target: &Target, arguments: &str, hooks: &[(&str, &str, &str, &str)]) -> Result<Piece, Error> {
    let binary = rtk_sh::quote(target.binary_text()?);
    // Of two hooks with one name, Vibe keeps the project's, so a command is not handled twice.
    let table = |(name, event, tools, flag): &(&str, &str, &str, &str)| {
        let (program, command) = (target.program, json!(format!("{binary} hook {arguments}{flag}")));
        format!(
            "[[hooks]]\nname = \"{program}-{name}\"\ntype = \"{event}\"\nmatch = \"{tools}\"\n\
             command = {command}\ntimeout = 10.0\nstrict = false\n"
        )
    };
    let text = hooks.iter().map(table).collect::<Vec<_>>().join("\n");
    Ok(Piece::Block {
        label: "hooks",
        path: target.folder(&AGENT).join("hooks.toml"),
        text,
        syntax: BlockSyntax::Toml,
    })
}

/// A new `config.toml` in a project would hide the user's own.
fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = AGENT.folder(environment, Scope::Global).join("config.toml");
    (scope == Scope::Global).then(|| ServerList {
        syntax: SectionSyntax::TomlList,
        keys: &["mcp_servers", mcp::NAME],
        // Vibe splits the command into words.
        launch: |binary, args| json!({ "command": rtk_sh::quote(binary), "args": args }),
        defaults: json!({ "transport": "stdio" }),
        ..ServerList::usual(path)
    })
}
