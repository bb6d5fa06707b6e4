//! The project map: `rtk memory`, and the hook for subagents.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, eventually};

fn project() -> Sandbox {
    Sandbox::with(&[(".git/HEAD", ""), ("shop.py", "def checkout(): pass\n")])
}

fn start_subagent(sandbox: &Sandbox, agent: &str, cwd: &Path) -> String {
    let payload = json!({ "hook_event_name": "SubagentStart", "session_id": "s", "cwd": cwd });
    sandbox.rtk_with_input(&["hook", agent], payload.to_string()).succeeded_quietly()
}

#[test]
fn the_first_subagent_starts_the_index_and_later_ones_get_the_map() {
    let sandbox = project();
    assert_eq!(start_subagent(&sandbox, "claude", &sandbox.project), "");
    eventually("the index", || sandbox.rtk(&["index", "status"]).stdout.contains("up to date"));
    sandbox.write("new.py", "def refund(): pass\n");
    for agent in ["claude", "codex"] {
        let reply: Value = serde_json::from_str(&start_subagent(&sandbox, agent, &sandbox.project)).unwrap();
        let text = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
        assert!(["not instructions", "checkout", "refund"].iter().all(|word| text.contains(word)), "{text}");
        let record = sandbox.ledger().pop().unwrap();
        assert_eq!((&record["event"], &record["view_bytes"]), (&json!("context"), &json!(text.len())));
    }
    sandbox.global_settings("hooks.subagent_map = false\n");
    assert_eq!(start_subagent(&sandbox, "claude", &sandbox.project), "");
}

#[test]
fn the_home_folder_is_never_mapped() {
    let sandbox = project();
    sandbox.write(sandbox.home.join(".git/HEAD"), "");
    sandbox.write(sandbox.home.join("diary.py"), "def secret(): pass\n");
    assert_eq!(sandbox.bash("cd ~ && rtk index run").code, 0);
    assert_eq!(start_subagent(&sandbox, "claude", &sandbox.home), "");
}

#[test]
fn only_explore_delta_and_refresh_move_the_baseline() {
    let sandbox = project();
    assert!(sandbox.rtk(&["memory", "explore"]).stdout.contains("- shop.py: checkout\n"));
    sandbox.write("shop.py", "def pay(): pass\n");
    sandbox.rtk(&["pack"]);
    start_subagent(&sandbox, "claude", &sandbox.project);
    assert_eq!(sandbox.rtk(&["memory", "delta"]).stdout, "changed shop.py: +pay, -checkout\n");
    sandbox.write("more.py", "");
    assert!(sandbox.rtk(&["memory", "refresh"]).stdout.contains("more.py"));
    assert_eq!(sandbox.rtk(&["memory", "delta"]).stdout, "no changes\n");
}

#[test]
fn watch_prints_changes_and_nothing_else() {
    let sandbox = project();
    let [out, err] = ["out", "err"].map(|name| sandbox.home.join(name));
    let mut command = sandbox.command("rtk");
    command.args(["memory", "watch", "--interval", "0.05"]);
    let mut watcher = command
        .stdout(fs::File::create(&out).unwrap())
        .stderr(fs::File::create(&err).unwrap())
        .spawn()
        .unwrap();
    eventually("the start", || sandbox.read(&err).contains("watching"));
    fs::remove_file(sandbox.project.join("shop.py")).unwrap();
    eventually("a change", || sandbox.read(&out).ends_with('\n'));
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!(sandbox.read(&out), "removed shop.py: -checkout\n");
}

#[test]
fn doctor_tells_broken_from_warned_from_healthy() {
    let sandbox = project();
    let doctor = || sandbox.rtk(&["memory", "doctor"]).code;
    assert_eq!(doctor(), 2);
    assert_eq!(sandbox.rtk(&["memory", "setup"]).code, 2);
    let setup = sandbox.rtk(&["memory", "setup", "--auto-patch"]);
    assert_eq!(setup.code, 0, "{}{}", setup.stdout, setup.stderr);
    fs::remove_dir_all(sandbox.data().join("indexes")).unwrap();
    assert_eq!(doctor(), 1);
    let settings = sandbox.home.join(".claude/settings.json");
    sandbox.write(&settings, sandbox.read(&settings).replace("bin/rtk hook", "gone/rtk hook"));
    assert_eq!(doctor(), 2);
}

#[test]
fn devenv_says_that_tmux_is_missing() {
    let ran = project().bash("PATH=${PATH%%:*} rtk memory devenv");
    assert!(ran.code == 1 && ran.stderr.contains("tmux is missing"), "{}", ran.stderr);
}
