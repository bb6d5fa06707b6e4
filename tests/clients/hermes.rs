//! Hermes. A launch is slow, so each one takes many steps.

use serde_json::{Value, json};

use crate::chat::Chat;
use crate::client::{self, PROMPT, Shown, assert_short};
use crate::model::{Conversation, Model, Step};
use crate::native_tools::{self, Client, Launch, SUBAGENT_PROMPT};
use crate::sandbox::Sandbox;
use crate::{resume, scenario};

fn terminal(name: &'static str, command: &str) -> Step {
    Step { name, tool: "terminal", input: json!({ "command": command }) }
}

fn drive(sandbox: &Sandbox, flags: &[&str], steps: Vec<Step>) -> Shown {
    launch(sandbox, flags, "", &client::scripted(Chat, steps))
}

/// The model's address is in the file that the installer edits, so this installs too.
fn launch(sandbox: &Sandbox, flags: &[&str], more_settings: &str, model: &Model) -> Shown {
    let settings = format!(
        "model:\n  provider: custom\n  default: model\n  base_url: {}/v1\n  api_key: scripted\n\
         approvals:\n  deny:\n    - git push*\nsecurity:\n  redact_secrets: false\n{more_settings}",
        model.url
    );
    sandbox.write(sandbox.home.join(".hermes/config.yaml"), settings);
    scenario::install(sandbox, "hermes");
    client::finish(
        sandbox,
        client::command(sandbox, "hermes").args(["chat", "-q", PROMPT]).args(flags),
        model,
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

#[test]
fn reads_fold_and_no_tool_shows_a_secret() {
    let sandbox = scenario::sandbox();
    let server = json!(native_tools::mcp_server(&sandbox));
    // Without the last setting, Hermes reviews a long conversation in requests of its own.
    let settings = format!(
        "mcp_servers:\n  shop:\n    command: {server}\ncompression:\n  protect_first_n: 0\n  protect_last_n: 1\n  target_ratio: 0.1\n\
         skills:\n  creation_nudge_interval: 0\n"
    );
    let client = Client {
        read: |path| ("read_file", json!({ "path": path })),
        edit: |path, old, new| {
            ("patch", json!({ "mode": "replace", "path": path, "old_string": old, "new_string": new }))
        },
        shell: terminal,
        search: Some(|pattern| ("search_files", json!({ "pattern": pattern }))),
        mcp: Some(("mcp__shop__orders", json!({}))),
        delegate: Some(("delegate_task", json!({ "goal": SUBAGENT_PROMPT }))),
        numbers_lines: true,
        folds: true,
    };
    native_tools::assert_views(&sandbox, &client, |Launch { resumes, mut steps, subagent_steps }| {
        // A subagent works beside the main agent, and ends with it.
        steps.extend((!resumes).then(|| terminal("wait", "sleep 15")));
        if resumes {
            // A compaction keeps the latest results, so these push the read out.
            let filler = |(name, n)| terminal(name, &format!("RTK_DISABLED=1 seq {n}0000 {n}7000"));
            steps.splice(2..2, [("one", 1), ("two", 2), ("three", 3)].map(filler));
        }
        let conversations = vec![
            Conversation { prompt: PROMPT, steps },
            Conversation { prompt: SUBAGENT_PROMPT, steps: subagent_steps },
        ];
        let flags: &[&str] = if resumes { &["--continue"] } else { &[] };
        let mut shown = launch(&sandbox, flags, &settings, &Model::start(Chat, conversations));
        assert!(resumes || !shown["mcp"].contains(r#"\"state\": \"late"#), "no view: {}", shown["mcp"]);
        for result in shown.values_mut() {
            // Hermes may add a warning after the JSON.
            let first = serde_json::Deserializer::from_str(result).into_iter::<Value>().next();
            let fields = first.and_then(Result::ok).unwrap_or_default();
            if let Some(text) = fields["content"].as_str() {
                *result = text.into();
            }
        }
        shown
    });
}
