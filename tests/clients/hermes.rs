//! Hermes. A launch is slow, so each one takes many steps.

use serde_json::json;

use crate::chat::Chat;
use crate::client::{self, PROMPT, Shown, assert_short};
use crate::model::Step;
use crate::sandbox::Sandbox;
use crate::{resume, scenario};

fn terminal(name: &'static str, command: &str) -> Step {
    Step { name, tool: "terminal", input: json!({ "command": command }) }
}

/// The model's address is in the file that the installer edits, so this installs too.
fn drive(sandbox: &Sandbox, flags: &[&str], steps: Vec<Step>) -> Shown {
    let model = client::scripted(Chat, steps);
    let settings = format!(
        "model:\n  provider: custom\n  default: model\n  base_url: {}/v1\n  api_key: scripted\n\
         approvals:\n  deny:\n    - git push*\nsecurity:\n  redact_secrets: false\n",
        model.url
    );
    sandbox.write(sandbox.home.join(".hermes/config.yaml"), settings);
    scenario::install(sandbox, "hermes");
    client::finish(
        sandbox,
        client::command(sandbox, "hermes").args(["chat", "-q", PROMPT]).args(flags),
        &model,
    )
}

#[test]
fn views_arrive_and_permissions_stay() {
    let script = "from hermes_tools import terminal\nprint('length', len(terminal('frobnicate | tail -500')['output']))";
    let leak = "from hermes_tools import terminal\nprint(terminal('leak')['output'])";
    let mut steps = scenario::steps(terminal);
    steps.extend([
        terminal("forbidden_typed", "rtk telinit 6"),
        terminal("cut", "frobnicate"),
        Step { name: "script", tool: "execute_code", input: json!({ "code": script }) },
        Step { name: "leak", tool: "execute_code", input: json!({ "code": leak }) },
    ]);
    let sandbox = scenario::sandbox();
    sandbox.tool("telinit", "touch ~/restarted");
    scenario::add_leak(&sandbox);
    let shown = drive(&sandbox, &[], steps);

    scenario::assert_four_things(&sandbox, &shown, "\"exit_code\":101");
    scenario::assert_redacted(&shown, &["leak"]);
    assert_short(&shown["denied_typed"], &["git push*", "with or without rtk"]);
    assert_short(&shown["forbidden_typed"], &["Hermes forbids this"]);
    assert!(!sandbox.home.join("restarted").exists());
    assert_short(&shown["cut"], &["OUTPUT TRUNCATED", "FATAL"]);
    let raw = sandbox.bash("frobnicate | tail -500").stdout;
    assert_short(&shown["script"], &[&format!("length {}", raw.trim_end().len())]);
}

#[test]
fn a_conversation_only_grows() {
    let sandbox = scenario::sandbox();
    let copies = resume::assert_only_grows(&sandbox, terminal, |resumes, steps| {
        drive(&sandbox, if resumes { &["--continue"] } else { &[] }, steps)
    });
    assert_eq!(copies, 1);
    scenario::assert_doctor_finds_it_working(&sandbox);
}
