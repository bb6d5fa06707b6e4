//! Pi. It has no permission rules, so a deny pattern of rtk's own stands in for them.

use serde_json::json;

use crate::chat::Chat;
use crate::client::{self, PROMPT, Shown, assert_short};
use crate::model::Step;
use crate::sandbox::Sandbox;
use crate::scenario;

fn bash(name: &'static str, command: &str) -> Step {
    Step { name, tool: "bash", input: json!({ "command": command }) }
}

fn drive(sandbox: &Sandbox, steps: Vec<Step>) -> Shown {
    let model = client::scripted(Chat, steps);
    let provider = json!({ "baseUrl": model.url, "api": "openai-completions", "apiKey": "scripted", "models": [{ "id": "model" }] });
    let models = json!({ "providers": { "scripted": provider } });
    sandbox.write(sandbox.home.join(".pi/agent/models.json"), models.to_string());
    let mut command = client::command(sandbox, "pi");
    command.args(["--provider", "scripted", "--model", "model", "--print", PROMPT]);
    client::finish(sandbox, command.env("PI_OFFLINE", "1").env("PI_TELEMETRY", "0"), &model)
}

#[test]
fn views_arrive_and_refusals_hold() {
    let sandbox = scenario::sandbox();
    scenario::install(&sandbox, "pi");
    assert_eq!(sandbox.rtk(&["init", "--agent", "pi", "--auto-patch"]).code, 0);
    assert_eq!(sandbox.rtk(&["config", "deny", "add", "git push"]).code, 0);
    let mut steps = vec![bash("first", "cargo build"), bash("recall", "rtk show-log last --grep crate-1234")];
    steps.extend(scenario::steps(bash));
    steps.push(Step {
        name: "timeout",
        tool: "bash",
        input: json!({ "command": "frobnicate; sleep 100", "timeout": 5 }),
    });
    let shown = drive(&sandbox, steps);
    scenario::assert_four_things(&sandbox, &shown, "Command exited with code 101");
    assert_short(&shown["recall"], &["crate-1234 v0.1.1234"]);
    assert_short(&shown["timeout"], &["FATAL", "Command timed out"]);
    let audit = sandbox.read(sandbox.data().join("hook-audit.log"));
    assert_eq!(audit.matches("\"git stash\"").count(), 1, "two copies of the extension asked:\n{audit}");
}

#[test]
fn the_work_goes_on_when_the_binary_breaks_or_goes() {
    let sandbox = scenario::sandbox();
    // A copy, since the installer records where the binary really is.
    let binary = sandbox.bin.join("rtk");
    assert_eq!(sandbox.bash("cp -L \"$(command -v rtk)\" ~/rtk && mv ~/rtk \"$(command -v rtk)\"").code, 0);
    assert_eq!(sandbox.bash("rtk init -g --agent pi --auto-patch").code, 0);
    let binary = binary.display();
    let steps = vec![
        bash(
            "break",
            &format!("rm {binary}; printf '#!/bin/sh\\necho nonsense' > {binary}; chmod +x {binary}"),
        ),
        bash("broken", "frobnicate"),
        bash("remove", &format!("rm {binary}")),
        bash("gone", "frobnicate"),
    ];
    let shown = drive(&sandbox, steps);
    for step in ["broken", "gone"] {
        assert!(shown[step].contains("unit 3000 ") && shown[step].ends_with("code 3"), "{}", shown[step]);
    }
}

#[test]
fn a_new_conversation_gets_the_open_tasks_once() {
    let sandbox = scenario::sandbox();
    scenario::install(&sandbox, "pi");
    assert_eq!(sandbox.rtk(&["init", "--agent", "pi", "--auto-patch"]).code, 0);
    scenario::assert_hand_over(&sandbox, || drive(&sandbox, Vec::new()));
}

#[test]
fn rgt_tells_of_a_total_gone_stale() {
    let read = |path: &str| Step { name: "read", tool: "read", input: json!({ "path": path }) };
    crate::provenance::assert_total_goes_stale("pi", scenario::sandbox, read, bash, drive);
}

#[test]
fn a_marker_never_overwrites_its_secret() {
    crate::marker::assert_secret_survives(
        "pi",
        scenario::sandbox(),
        bash,
        |name, path, text| Step { name, tool: "write", input: json!({ "path": path, "content": text }) },
        |name, path, old, new| Step {
            name,
            tool: "edit",
            input: json!({ "path": path, "edits": [{ "oldText": old, "newText": new }] }),
        },
        |sandbox, _, steps| drive(sandbox, steps),
    );
}
