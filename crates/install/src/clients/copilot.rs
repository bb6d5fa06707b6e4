//! What is installed for GitHub Copilot's CLI and VS Code.

use rtk_agents::copilot::{AGENT, SHELL_TOOLS, WRITE_TOOLS};
use rtk_agents::{Environment, Scope};
use serde_json::json;

use super::Recipe;
use crate::hook_site::{HookSite, Role};
use crate::mcp::{self, Client, ServerList};
use crate::{Error, Piece, RulesFile, Target};

pub const RECIPE: Recipe = Recipe {
    pieces,
    rules_file,
    mcp: server_list,
    rgt_notes: &["The CLI runs a project's hooks only in a folder that you have trusted."],
    rgt_pieces: capture_pieces,
    rgt_rules_files: |_| None,
};

const TIMEOUT_SECONDS: u32 = 10;
fn site<'t>(target: &'t Target) -> HookSite<'t> {
    HookSite { target, agent: &AGENT, global_folder_in_shell: "${COPILOT_HOME:-$HOME/.copilot}" }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let site = site(target);
    let file = |label, suffix, matcher, events: &[(&str, Role)]| {
        let name = format!("hooks/{}{suffix}.json", target.program);
        let mut hooks = json!({});
        for &(event, role) in events {
            // Under `bash` the line is not handed to PowerShell, where it would fail and so block every command.
            let line = site.line(&name, role)?;
            hooks[event] = json!([{ "type": "command", "bash": line, "timeoutSec": TIMEOUT_SECONDS }]);
            match role {
                Role::Start => {}
                Role::BeforeCommand => hooks[event][0]["matcher"] = json!(format!("{matcher}|{WRITE_TOOLS}")),
                _ => hooks[event][0]["matcher"] = json!(matcher),
            }
        }
        let text = format!("{:#}\n", json!({ "version": 1, "hooks": hooks }));
        Ok(Piece::File { label, path: site.folder().join(name), text, executable: false })
    };
    let shell = file(
        "hooks",
        "",
        SHELL_TOOLS,
        &[
            ("preToolUse", Role::BeforeCommand),
            ("postToolUse", Role::AfterCommand),
            ("sessionStart", Role::Start),
            ("userPromptSubmitted", Role::Start),
        ],
    );
    let policy = || file("policy hook", "-enforce", "grep|rg", &[("preToolUse", Role::Policy)]);
    [shell].into_iter().chain(target.enforce.then(policy)).collect()
}

fn capture_pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let (site, name) = (site(target), format!("hooks/{}.json", target.program));
    let hook =
        json!({ "type": "command", "bash": site.line(&name, Role::Capture)?, "timeoutSec": TIMEOUT_SECONDS });
    let text = format!("{:#}\n", json!({ "version": 1, "hooks": { "postToolUse": [hook] } }));
    Ok(vec![Piece::File { label: "hooks", path: site.folder().join(name), text, executable: false }])
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(RulesFile::Shared(site(target).folder().join("copilot-instructions.md")))
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = match scope {
        Scope::Global => AGENT.folder(environment, Scope::Global).join("mcp-config.json"),
        Scope::Project => environment.project_root.join(".github/mcp.json"),
    };
    Some(ServerList {
        defaults: json!({ "type": "stdio", "tools": ["*"] }),
        note: Some("This is for the CLI; VS Code has its own list, which --client vscode edits."),
        ..ServerList::usual(path)
    })
}

pub const VS_CODE: Client = Client {
    name: "vscode",
    aliases: &[],
    title: "VS Code",
    file: |environment, scope| {
        let path = match scope {
            Scope::Global => mcp::application_folder(environment).join("Code/User/mcp.json"),
            Scope::Project => environment.project_root.join(".vscode/mcp.json"),
        };
        Some(ServerList {
            keys: &["servers", mcp::NAME],
            defaults: json!({ "type": "stdio" }),
            ..ServerList::usual(path)
        })
    },
};
