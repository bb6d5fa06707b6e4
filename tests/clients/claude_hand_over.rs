//! Claude Code: a new or compacted conversation gets the working state, and the client reads rtk's MCP entry.

use serde_json::json;

use crate::claude::{bash, drive, drive_with, installed};
use crate::client::{self, PROMPT};
use crate::model::OVERFLOWING_STEP;
use crate::sandbox::{Sandbox, assert_has, run};
use crate::{resume, scenario};

#[test]
fn a_new_conversation_gets_the_open_tasks_and_a_resumed_one_no_second_copy() {
    let sandbox = installed(|_| json!({}));
    let request = |flags| drive_with(&sandbox, flags, "/bin/bash", Vec::new(), Vec::new())[PROMPT].clone();
    assert!(!request(&[]).contains("<working-state>"));
    scenario::assert_hand_over(&sandbox, || {
        drive(&sandbox, "/bin/bash", vec![bash("work", "true")], Vec::new())
    });
    assert_eq!(request(&["--continue"]).matches("<working-state>").count(), 1);
}

#[test]
fn a_compacted_conversation_gets_the_tasks_that_it_added() {
    let sandbox = installed(|_| json!({ "permissions": { "allow": ["Bash(rtk context:*)"] } }));
    let steps = vec![
        bash("add", "rtk context add task Oil the wheel"),
        bash("work", "true"),
        bash(OVERFLOWING_STEP, "true"),
        bash("after", "true"),
    ];
    assert!(!drive(&sandbox, "/bin/bash", steps, Vec::new())[PROMPT].contains("<working-state>"));
    let transcript = sandbox.bash("cat ~/.claude/projects/*/*.jsonl").stdout;
    let (_, after) = transcript.split_once("\"compact_boundary\"").expect("a compaction");
    let is_handed = |line: &str| line.contains("hook_additional_context") && line.contains("Oil the wheel");
    assert!(after.lines().any(is_handed), "{after}");
}

#[test]
fn the_installed_mcp_server_connects() {
    let sandbox = Sandbox::new();
    let trusted =
        json!({ "projects": { sandbox.project.to_str().unwrap(): { "hasTrustDialogAccepted": true } } });
    sandbox.write(sandbox.home.join(".claude.json"), trusted.to_string());
    let list = || {
        run(
            client::command(&sandbox, "claude")
                .args(["mcp", "list"])
                .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            b"",
        )
        .stdout
    };
    assert_eq!(sandbox.rtk(&["mcp", "install", "--client", "claude-code"]).code, 0);
    assert_has(&list(), &["rtk mcp start", "Connected"]);
    assert_eq!(sandbox.rtk(&["mcp", "install", "--client", "claude-code", "--uninstall"]).code, 0);
    assert!(list().contains("No MCP servers"));
}

#[test]
fn a_conversation_only_grows() {
    let sandbox = installed(|_| json!({ "permissions": { "allow": ["Bash"] } }));
    let copies = resume::assert_only_grows(&sandbox, bash, |resumes, steps| {
        drive_with(&sandbox, if resumes { &["--continue"] } else { &[] }, "/bin/bash", steps, Vec::new())
    });
    assert_eq!(copies, 1);
    scenario::assert_doctor_finds_it_working(&sandbox);
}
