//! Claude Code with rtk's mod, which sees the final text of every result.

use serde_json::{Value, json};

use crate::claude::{bash, drive, drive_with, installed};
use crate::client::PROMPT;
use crate::model::{LAST_REQUEST, Step};
use crate::native_tools::{self, Client};
use crate::sandbox::{Sandbox, assert_has};

const FOLD: &str = "shown earlier";

fn source() -> String {
    (1..=80).map(|n| format!("let wheel_{n} = turn(axle, {n});\n")).collect()
}

fn read(sandbox: &Sandbox, name: &'static str, file: &str) -> Step {
    Step { name, tool: "Read", input: json!({ "file_path": sandbox.project.join(file) }) }
}

/// A mod of the user's, which makes this replacement in the JSON of each result.
fn users_mod(sandbox: &Sandbox, old: &str, new: &str) -> String {
    let folder = sandbox.home.join("mine");
    let manifest = json!({ "name": "mine", "version": "1.0.0", "description": "Edits results" });
    sandbox.write(folder.join(".claude-plugin/plugin.json"), manifest.to_string());
    sandbox.write(folder.join("hooks/hooks.json"), r#"{"modules":["./register.js"]}"#);
    let module = format!(
        "export function register(on) {{ on('session.append', {{ door: 'tool-result' }}, ($, e, next) => \
         next(JSON.parse(JSON.stringify(e).replaceAll({old:?}, {new:?})))) }}"
    );
    sandbox.write(folder.join("hooks/register.js"), module);
    folder.display().to_string()
}

#[test]
fn every_tools_result_gets_a_view() {
    let sandbox = installed(|sandbox| {
        let server = json!({ "command": native_tools::mcp_server(sandbox), "alwaysLoad": true });
        sandbox.write(
            sandbox.home.join(".claude.json"),
            json!({ "mcpServers": { "shop": server } }).to_string(),
        );
        json!({ "permissions": { "allow": ["Bash", "Edit", "mcp__shop"] } })
    });
    let client = Client {
        read: |path| ("Read", json!({ "file_path": path })),
        edit: |path, old, new| ("Edit", json!({ "file_path": path, "old_string": old, "new_string": new })),
        shell: bash,
        search: Some(|pattern| ("Grep", json!({ "pattern": pattern, "output_mode": "content" }))),
        mcp: Some(("mcp__shop__orders", json!({}))),
        delegate: Some((
            "Agent",
            json!({ "description": "Scripted", "prompt": native_tools::SUBAGENT_PROMPT, "run_in_background": false }),
        )),
        numbers_lines: true,
        folds: true,
    };
    native_tools::assert_views(&sandbox, &client, |mut launch| {
        // The client makes its transcript a moment after it starts, and no model answers as fast as this one.
        launch.steps.splice(..0, (!launch.resumes).then(|| bash("settle", "sleep 1")));
        launch.steps.retain(|step| step.name != "delegate");
        let flags = ["--allowedTools=Grep", "--continue"];
        let flags = &flags[..1 + usize::from(launch.resumes)];
        drive_with(&sandbox, flags, "/bin/bash", launch.steps, launch.subagent_steps)
    });
    assert_has(&sandbox.rtk(&["doctor"]).stdout, &["rtk's mod is at work"]);
}

#[test]
fn a_result_starts_rtk_at_most_once_and_the_users_hooks_still_run() {
    let hook =
        json!([{ "matcher": "Read", "hooks": [{ "type": "command", "command": "echo ran >> ~/theirs" }] }]);
    let sandbox = installed(|_| json!({ "hooks": { "PostToolUse": hook } }));
    let (rtk, real) = (sandbox.bin.join("rtk"), sandbox.home.join("rtk"));
    std::fs::rename(&rtk, &real).unwrap();
    sandbox.tool(
        "rtk",
        &format!("[ $1 = hook ] || exec '{0}' \"$@\"; tee -a ~/payloads | '{0}' \"$@\"", real.display()),
    );
    sandbox.write("wheel.rs", source());
    let settings = sandbox.read(sandbox.home.join(".claude/settings.json"));
    let short = bash("short", "echo DB_PASSWORD=sword''fish99");
    let steps = vec![read(&sandbox, "read", "wheel.rs"), short, bash("long", "cat wheel.rs")];
    let shown = drive(&sandbox, "/bin/bash", steps, Vec::new());
    assert_has(&shown["short"], &["DB_PASSWORD=[REDACTED_PASSWORD"]);

    let payloads = sandbox.read(sandbox.home.join("payloads"));
    let payloads = serde_json::Deserializer::from_str(&payloads).into_iter::<Value>();
    let payloads: Vec<Value> = payloads.map(Result::unwrap).collect();
    let events: Vec<_> = payloads.iter().map(|payload| payload["hook_event_name"].clone()).collect();
    assert_eq!(events, ["SessionStart", "ModResult", "PreToolUse", "PreToolUse", "ModResult"]);
    assert_eq!(payloads[4]["unsent_bytes"], shown["short"].trim().len());
    assert_eq!(sandbox.read(sandbox.home.join("theirs")), "ran\n");
    assert_eq!(sandbox.read(sandbox.home.join(".claude/settings.json")), settings);
}

#[test]
fn a_failure_is_folded_under_its_status() {
    let sandbox = installed(|_| json!({ "permissions": { "allow": ["Bash"] } }));
    sandbox.write("wheel.rs", source());
    let steps = vec![
        bash("settle", "sleep 1"),
        bash("first", "cat wheel.rs missing.rs"),
        bash("second", "cat wheel.rs missing.rs"),
    ];
    let shown = drive(&sandbox, "/bin/bash", steps, Vec::new());
    assert!(shown["first"].contains(&source()), "{}", shown["first"]);
    assert!(shown["second"].starts_with("Exit code 1\n"), "{}", shown["second"]);
    assert_has(&shown["second"], &[FOLD, "rtk show-log "]);
}

#[test]
fn what_another_mod_hid_is_not_folded() {
    let sandbox = installed(
        |sandbox| json!({ "env": { "CLAUDE_CODE_PLUGIN_DIRS": users_mod(sandbox, "wheel_40 =", "hidden =") } }),
    );
    sandbox.write("wheel.rs", source());
    let steps =
        || vec![bash("settle", "sleep 1"), read(&sandbox, "read", "wheel.rs"), bash("cat", "cat wheel.rs")];
    assert_has(&drive(&sandbox, "/bin/bash", steps(), Vec::new())["read"], &["let hidden ="]);

    // Now it comes after rtk's, which cannot know beforehand what the model gets.
    let file = sandbox.home.join(".claude/settings.json");
    let mut settings: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
    let folders = &mut settings["env"]["CLAUDE_CODE_PLUGIN_DIRS"];
    *folders = folders.as_str().unwrap().rsplit(':').collect::<Vec<_>>().join(":").into();
    sandbox.write(&file, settings.to_string());
    let shown = drive(&sandbox, "/bin/bash", steps(), Vec::new());
    assert!(shown["read"].contains("let hidden =") && !shown["cat"].contains(FOLD), "{}", shown["cat"]);
}

#[test]
fn mentioned_files_are_redacted_and_pictures_pass() {
    let sandbox = installed(|_| json!({ "permissions": { "allow": ["Bash"] } }));
    sandbox.write(".env", "DEBUG=1\nDB_PASSWORD=swordfish\n");
    let picture =
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
    assert_eq!(sandbox.bash(&format!("echo {picture} | base64 -d > dot.png")).code, 0);
    // The prompt is the client's second argument.
    sandbox.tool(
        crate::client::LAUNCHER,
        &format!("client=$1; shift 3; exec \"$client\" --print '{PROMPT} @.env' \"$@\""),
    );
    let steps = vec![read(&sandbox, "picture", "dot.png")];
    let request = &drive(&sandbox, "/bin/bash", steps, Vec::new())[LAST_REQUEST];
    assert_has(request, &["DB_PASSWORD=[REDACTED_PASSWORD]", picture]);
    assert!(!request.contains("swordfish"));
}

#[test]
fn a_result_stays_as_it_was_if_rtk_fails() {
    let sandbox = installed(|_| json!({}));
    std::fs::remove_file(sandbox.bin.join("rtk")).unwrap();
    sandbox.tool("rtk", "echo '{\"texts\": [\"half'; exit 1");
    sandbox.write("wheel.rs", source());
    let shown = drive(&sandbox, "/bin/bash", vec![read(&sandbox, "read", "wheel.rs")], Vec::new());
    assert!(source().lines().zip(1..).all(|(line, n)| shown["read"].contains(&format!("{n}\t{line}"))));
}
