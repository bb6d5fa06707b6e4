//! Cline's CLI. It approves or denies the shell tool as a whole, so denying one command is rtk's job.

use serde_json::json;

use crate::chat::Chat;
use crate::client::{self, PROMPT, Shown, assert_short};
use crate::model::{REQUESTS, Step};
use crate::sandbox::Sandbox;
use crate::{resume, scenario};

fn shell(name: &'static str, line: &str) -> Step {
    Step { name, tool: "run_commands", input: json!({ "commands": [line] }) }
}

fn drive(sandbox: &Sandbox, flags: &[&str], steps: Vec<Step>) -> Shown {
    let model = client::scripted(Chat, steps);
    let name = "openai-compatible";
    let settings = json!({ "provider": name, "model": "mock", "apiKey": "none", "baseUrl": format!("{}/v1", model.url) });
    let provider =
        json!({ "settings": settings, "tokenSource": "manual", "updatedAt": "2026-06-01T00:00:00.000Z" });
    let providers = json!({ "version": 1, "providers": { name: provider } });
    sandbox.write(sandbox.home.join(".cline/data/settings/providers.json"), providers.to_string());
    let mut cline = client::command(sandbox, "cline");
    cline.env("CLINE_NO_AUTO_UPDATE", "1").env("CLINE_TELEMETRY_DISABLED", "1");
    // Three refusals in a row would otherwise end the run.
    client::finish(
        sandbox,
        cline.args(["--provider", name, "--retries", "10"]).args(flags).arg(PROMPT),
        &model,
    )
}

#[test]
fn the_four_things_hold() {
    let sandbox = scenario::installed("cline");
    assert_eq!(sandbox.rtk(&["config", "deny", "add", "git push"]).code, 0);
    let mut steps = scenario::steps(shell);
    steps.push(Step { input: json!({ "commands": ["echo first", "frobnicate"] }), ..shell("two", "") });
    let shown = drive(&sandbox, &["--act", "--auto-approve", "true"], steps);
    scenario::assert_four_things(&sandbox, &shown, "exited with code 101");
    assert_short(&shown["two"], &["first\\n", "FATAL: the last unit has no wheel", "exited with code 3"]);
    // Cline resumes only on a terminal.
    resume::assert_each_extends_the_last(&shown[REQUESTS]);
    scenario::assert_doctor_finds_it_working(&sandbox);
}

#[test]
fn nothing_runs_without_approval() {
    let sandbox = scenario::installed("cline");
    let steps = vec![shell("plain", "git stash"), shell("typed", "rtk git stash")];
    drive(&sandbox, &["--act", "--auto-approve", "false"], steps);
    assert_eq!(scenario::git_calls(&sandbox), "");
}

#[test]
fn a_typed_rtk_does_not_get_round_plan_mode() {
    for (mode, calls) in [("--plan", ""), ("--act", "stash\n")] {
        let sandbox = scenario::installed("cline");
        drive(&sandbox, &[mode, "--auto-approve", "true"], vec![shell("typed", "rtk git stash")]);
        assert_eq!(scenario::git_calls(&sandbox), calls, "{mode}");
    }
}

#[test]
fn a_marker_never_overwrites_its_secret() {
    crate::marker::assert_secret_survives(
        "cline",
        scenario::sandbox(),
        shell,
        |path, text| ("editor", json!({ "path": path, "new_text": text })),
        |path, old, new| ("editor", json!({ "path": path, "old_text": old, "new_text": new })),
        |sandbox, _, steps| drive(sandbox, &["--act", "--auto-approve", "true"], steps),
    );
}
