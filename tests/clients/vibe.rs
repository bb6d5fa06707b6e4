//! Mistral Vibe, with nobody there to approve.

use serde_json::{Value, json};

use crate::chat::Chat;
use crate::client::{self, PROMPT, Shown, assert_short};
use crate::model::Step;
use crate::native_tools::{self, Client};
use crate::sandbox::{RTK, Sandbox};
use crate::{resume, scenario};

fn shell(name: &'static str, line: &str) -> Step {
    Step { name, tool: "bash", input: json!({ "command": line }) }
}

fn program(name: &'static str, body: &str) -> Step {
    Step {
        name,
        tool: "run_typescript",
        input: json!({ "code": format!("async function main() {{ {body} }}") }),
    }
}

fn drive(sandbox: &Sandbox, rules: &str, flags: &[&str], steps: Vec<Step>) -> Shown {
    let model = client::scripted(Chat, steps);
    let settings = format!(
        "active_model = 'mock'\nenable_telemetry = false\nenable_update_checks = false\n\
         [[providers]]\nname = 'mock'\napi_base = '{}/v1'\napi_key_env_var = 'MOCK_KEY'\n\
         [[models]]\nname = 'mock'\nprovider = 'mock'\nalias = 'mock'\n\
         [tools.bash]\n{rules}\n",
        model.url
    );
    sandbox.write(sandbox.home.join(".vibe/config.toml"), settings);
    let mut vibe = client::command(sandbox, "vibe");
    client::finish(sandbox, vibe.env("MOCK_KEY", "none").args(["-p", PROMPT]).args(flags), &model)
}

#[test]
fn the_four_things_hold() {
    let sandbox = scenario::installed("vibe");
    let rules = "allowlist = ['cargo', 'rtk', 'git']\ndenylist = ['git push']";
    let shown = drive(&sandbox, rules, &[], scenario::steps(shell));
    scenario::assert_four_things(&sandbox, &shown, "returncode: 101");
}

#[test]
fn programs_get_raw_results_and_guardrails() {
    let sandbox = scenario::installed("vibe");
    let count = "const ran = await tools.file_system.bash({ command: 'cargo build' }); \
                 return ran.stdout.trim().split('\\n').length;";
    let start = "return await tools.process.start({ command: 'git reset --hard' });";
    let shown =
        drive(&sandbox, "", &["--auto-approve"], vec![program("count", count), program("guarded", start)]);
    assert_short(&shown["count"], &["4000"]);
    // Vibe does not pass the reason on to a program.
    assert_short(&shown["guarded"], &["tool_skipped"]);
    assert_eq!(scenario::git_calls(&sandbox), "");
}

#[test]
fn a_lone_pre_tool_hook_rewrites() {
    let sandbox = scenario::sandbox();
    let hook =
        format!("[[hooks]]\nname = 'mine'\ntype = 'pre_tool'\nmatch = 'bash'\ncommand = '{RTK} hook vibe'\n");
    sandbox.write(sandbox.home.join(".vibe/hooks.toml"), hook);
    let rules = "permission = 'always'\ndenylist = ['git push']";
    let shown = drive(&sandbox, rules, &[], scenario::steps(shell));
    scenario::assert_four_things(&sandbox, &shown, "\"returncode\":101");
}

#[test]
fn a_marker_never_overwrites_its_secret() {
    crate::marker::assert_secret_survives(
        "vibe",
        scenario::sandbox(),
        shell,
        |path, text| ("write_file", json!({ "path": path, "content": text })),
        |path, old, new| ("edit", json!({ "file_path": path, "old_string": old, "new_string": new })),
        |sandbox, _, steps| drive(sandbox, "", &["--auto-approve"], steps),
    );
}

#[test]
fn a_program_hands_no_secret_to_the_model() {
    let sandbox = scenario::installed("vibe");
    scenario::add_leak(&sandbox);
    let process = "const { processId } = await tools.process.start({ command: 'leak' }); \
                   await tools.file_system.bash({ command: 'sleep 1' }); \
                   return await tools.process.output({ processId, waitMs: 5000 });";
    let steps = vec![
        program("command", "return await tools.file_system.bash({ command: 'leak' });"),
        program("process", process),
        Step { input: json!({ "command": "leak; sleep 20", "timeout_seconds": 2 }), ..shell("timeout", "") },
    ];
    scenario::assert_redacted(&drive(&sandbox, "", &["--auto-approve"], steps), &["command", "process"]);
}

#[test]
fn a_conversation_only_grows() {
    let sandbox = scenario::installed("vibe");
    resume::assert_only_grows(&sandbox, shell, |resumes, steps| {
        drive(&sandbox, "permission = 'always'", if resumes { &["--continue"] } else { &[] }, steps)
    });
    scenario::assert_doctor_finds_it_working(&sandbox);
}

#[test]
fn reads_fold_and_no_tool_shows_a_secret() {
    let sandbox = scenario::installed("vibe");
    let server = json!(native_tools::mcp_server(&sandbox));
    let settings = format!("[[mcp_servers]]\nname = 'shop'\ntransport = 'stdio'\ncommand = {server}");
    let client = Client {
        read: |path| ("read_file", json!({ "path": path })),
        edit: |path, old, new| ("edit", json!({ "file_path": path, "old_string": old, "new_string": new })),
        shell,
        search: None,
        mcp: Some(("run_typescript", program("", "return await tools.mcp_shop.orders({});").input)),
        delegate: None,
        numbers_lines: false,
        folds: true,
    };
    native_tools::assert_views(&sandbox, &client, |launch| {
        let flags: &[&str] =
            if launch.resumes { &["--auto-approve", "--continue"] } else { &["--auto-approve"] };
        let mut shown = drive(&sandbox, &settings, flags, launch.steps);
        for result in shown.values_mut() {
            let fields: Value = serde_json::from_str(result).unwrap_or_default();
            if let Some(text) = fields["content"].as_str() {
                *result = text.into();
            }
        }
        shown
    });
}
