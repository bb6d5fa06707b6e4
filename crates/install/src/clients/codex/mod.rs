//! What is installed for Codex CLI.

pub mod trust;

use rtk_agents::codex::AGENT;
use rtk_agents::{Environment, Scope};

use super::Recipe;
use crate::hook_site::{self, HookSite, NestedHook, Role};
use crate::mcp::{self, ServerList};
use crate::{EACH, Error, Piece, RulesFile, SectionSyntax, Target};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: server_list,
    rgt_notes: &["Codex skips a hook until you trust it: run /hooks there."],
    rgt_pieces: |target| {
        Ok(vec![site(target).nested(
            "hooks.json",
            &hook_site::capture_hooks("Bash|apply_patch"),
            TIMEOUT_SECONDS,
        )?])
    },
    rgt_rules_files: |_| None,
};

const TIMEOUT_SECONDS: u32 = 10;
const BEFORE: &[&str] = &["hooks", "PreToolUse", EACH, "hooks", EACH, "command"];
const AFTER: &[&str] = &["hooks", "PostToolUse", EACH, "hooks", EACH, "command"];
const SUBAGENT: &[&str] = &["hooks", "SubagentStart", EACH, "hooks", EACH, "command"];
const START: &[&str] = &["hooks", "SessionStart", EACH, "hooks", EACH, "command"];
const HOOKS: [NestedHook; 5] = [
    NestedHook {
        label: "PreToolUse hook",
        path: BEFORE,
        matcher: "Bash|apply_patch",
        role: Role::BeforeCommand,
    },
    NestedHook { label: "PostToolUse hook", path: AFTER, matcher: "Bash", role: Role::AfterCommand },
    NestedHook { label: rtk_agents::subagent::HOOK_LABEL, path: SUBAGENT, matcher: "", role: Role::Start },
    NestedHook { label: "SessionStart hook", path: START, matcher: "", role: Role::Start },
    NestedHook { label: "policy hook", path: BEFORE, matcher: "apply_patch", role: Role::Policy },
];

fn site<'t>(target: &'t Target) -> HookSite<'t> {
    HookSite { target, agent: &AGENT, global_folder_in_shell: "${CODEX_HOME:-$HOME/.codex}" }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    Ok(vec![site(target).nested("hooks.json", &HOOKS, TIMEOUT_SECONDS)?])
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    let folder = match target.scope {
        Scope::Global => AGENT.folder(&target.environment, Scope::Global),
        Scope::Project => target.environment.project_root.into(),
    };
    // Where there is an override, Codex reads nothing else in that folder.
    let overriding = Some(folder.join("AGENTS.override.md")).filter(|path| path.is_file());
    Some(RulesFile::Shared(overriding.unwrap_or_else(|| folder.join("AGENTS.md"))))
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = AGENT.folder(environment, scope).join("config.toml");
    Some(ServerList {
        syntax: SectionSyntax::Toml,
        keys: &["mcp_servers", mcp::NAME],
        note: (scope == Scope::Project)
            .then_some("Codex reads this file only in a project that you have trusted."),
        ..ServerList::usual(path)
    })
}
