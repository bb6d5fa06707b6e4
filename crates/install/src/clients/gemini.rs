//! What is installed for Gemini CLI.

use rtk_agents::gemini::{AGENT, SETTINGS_FILE};
use rtk_agents::{Environment, Scope};

use super::Recipe;
use crate::hook_site::{HookSite, NestedHook, Role};
use crate::mcp::ServerList;
use crate::{EACH, Error, Piece, RulesFile, Target};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: server_list,
    rgt_notes: &[],
    rgt_pieces: |target| Ok(vec![site(target).nested(SETTINGS_FILE, &CAPTURE_HOOKS, TIMEOUT_MS)?]),
    rgt_rules_files: |_| None,
};

const TIMEOUT_MS: u32 = 10_000;
const BEFORE: &[&str] = &["hooks", "BeforeTool", EACH, "hooks", EACH, "command"];
const AFTER: &[&str] = &["hooks", "AfterTool", EACH, "hooks", EACH, "command"];
const START: &[&str] = &["hooks", "SessionStart", EACH, "hooks", EACH, "command"];
const PROMPT: &[&str] = &["hooks", "BeforeAgent", EACH, "hooks", EACH, "command"];
const GUARDED_TOOLS: &str = "^(run_shell_command|write_file|replace)$";
const OUTPUT_TOOLS: &str = "^(run_shell_command|read_background_output)$";
const SEARCH_TOOLS: &str = "^(grep_search|search_file_content)$";
const CAPTURED_TOOLS: &str = "^(read_file|read_many_files|run_shell_command|replace|write_file)$";
const HOOKS: [NestedHook; 5] = [
    NestedHook { label: "BeforeTool hook", path: BEFORE, matcher: GUARDED_TOOLS, role: Role::BeforeCommand },
    NestedHook { label: "AfterTool hook", path: AFTER, matcher: OUTPUT_TOOLS, role: Role::AfterCommand },
    NestedHook { label: "BeforeAgent hook", path: PROMPT, matcher: "", role: Role::Start },
    NestedHook { label: "SessionStart hook", path: START, matcher: "", role: Role::Retired },
    NestedHook { label: "policy hook", path: BEFORE, matcher: SEARCH_TOOLS, role: Role::Policy },
];

const CAPTURE_HOOKS: [NestedHook; 2] = [
    NestedHook { label: "AfterTool hook", path: AFTER, matcher: CAPTURED_TOOLS, role: Role::Capture },
    NestedHook { label: "BeforeAgent hook", path: PROMPT, matcher: "", role: Role::Capture },
];

fn site<'t>(target: &'t Target) -> HookSite<'t> {
    HookSite { target, agent: &AGENT, global_folder_in_shell: "${GEMINI_CLI_HOME:-$HOME}/.gemini" }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    Ok(vec![site(target).nested(SETTINGS_FILE, &HOOKS, TIMEOUT_MS)?])
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(RulesFile::Shared(match target.scope {
        Scope::Global => AGENT.folder(&target.environment, Scope::Global).join("GEMINI.md"),
        Scope::Project => target.environment.project_root.join("GEMINI.md"),
    }))
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = AGENT.folder(environment, scope).join(SETTINGS_FILE);
    Some(ServerList {
        note: Some("Gemini starts servers only in a folder that you have trusted."),
        ..ServerList::usual(path)
    })
}
