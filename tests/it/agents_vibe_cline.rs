//! Vibe's and Cline's hooks, on payloads of the shape that the real clients send.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

fn noise() -> String {
    (1..400).map(|n| format!("   Compiling crate-{n} v0.1.{n}\n")).collect()
}

const ERROR: &str = "error: could not compile `app` (bin \"app\") due to 1 previous error\n";

fn pre_tool(line: &str) -> Value {
    json!({
        "session_id": "697cc468", "parent_session_id": null, "hook_event_name": "pre_tool",
        "tool_name": "file_system.bash", "tool_call_id": "call22b1", "tool_input": { "timeout": 30, "command": line },
    })
}

fn with(mut payload: Value, key: &str, value: impl Into<Value>) -> Value {
    payload[key] = value.into();
    payload
}

fn post_tool(line: &str, timed_out: bool) -> Value {
    let output = json!({
        "command": line, "returncode": 101, "stderr": ERROR, "stdout": noise(),
        "timed_out": timed_out, "was_truncated": false,
    });
    with(with(pre_tool(line), "hook_event_name", "post_tool"), "tool_output", output)
}

#[test]
fn vibes_lone_pre_tool_hook_rewrites_under_both_tool_names() {
    let sandbox = Sandbox::new();
    for name in ["bash", "file_system.bash"] {
        let reply = sandbox.hook(&["vibe"], &with(pre_tool("cargo test"), "tool_name", name));
        assert_eq!(
            reply["hook_specific_output"]["tool_input"],
            json!({ "command": "rtk cargo test", "timeout": 30 })
        );
        assert!(reply["system_message"].is_string() && reply["decision"].is_null());
    }
    assert_eq!(sandbox.hook(&["vibe", "--no-rewrite"], &pre_tool("cargo test")), Value::Null);
    assert_eq!(sandbox.hook(&["vibe"], &with(pre_tool("cargo test"), "tool_name", "read_file")), Value::Null);
}

#[test]
fn vibes_lists_hold() {
    let sandbox = Sandbox::new();
    let reply = |line| sandbox.hook(&["vibe"], &pre_tool(line));
    assert_eq!(reply("git status"), Value::Null, "allowed by Vibe's own list, which a rewrite would miss");
    let settings = "[tools.bash]\nallowlist = ['rtk npm']\ndenylist = ['git push']\n";
    sandbox.write(sandbox.home.join(".vibe/config.toml"), settings);
    assert_eq!(reply("git status")["hook_specific_output"]["tool_input"]["command"], "rtk git status");
    for line in ["", "git push", "npm install", "sudo make", "rtk python3 build.py"] {
        assert_eq!(reply(line), Value::Null, "{line}");
    }
    for line in
        ["rtk git push", "rtk proxy git push origin", "rtk sudo make", "rtk python3", "git reset --hard"]
    {
        assert_eq!(reply(line)["decision"], "deny", "{line}");
    }
}

#[test]
fn vibes_view_states_how_the_command_ended() {
    let reply = Sandbox::new().hook(&["vibe"], &post_tool("cargo build", true));
    let view = reply["reason"].as_str().unwrap();
    assert_has(view, &["could not compile"]);
    assert!(view.starts_with("returncode: 101\ntimed_out: true\n"), "{view}");
    assert!(view.len() < 500 && reply["decision"] == "deny");
}

#[test]
fn vibes_programs_get_raw_results_and_guardrails() {
    let sandbox = Sandbox::new();
    let reply =
        |payload| sandbox.hook(&["vibe"], &with(payload, "tool_call_id", "typescript:5:call56e5:0:tool:0"));
    assert_eq!(reply(pre_tool("cargo build")), Value::Null);
    assert_eq!(reply(post_tool("cargo build", false)), Value::Null);
    assert_eq!(reply(pre_tool("git reset --hard"))["decision"], "deny");
}

#[test]
fn vibes_fallback_prompt_is_installed_and_named_unless_hook_only() {
    for (flags, has_prompt) in [(&[][..], true), (&["--hook-only"], false)] {
        let sandbox = Sandbox::new();
        assert_eq!(
            sandbox.rtk(&[&["init", "-g", "--agent", "vibe", "--auto-patch"], flags].concat()).code,
            0
        );
        let folder = sandbox.home.join(".vibe");
        assert_has(&sandbox.read(folder.join("hooks.toml")), &["match = \"bash\"", "strict = false"]);
        let instructions = std::fs::read_to_string(folder.join("AGENTS.md")).unwrap_or_default();
        assert_eq!(
            (folder.join("prompts/rtk.md").exists(), instructions.contains("prompts/rtk.md")),
            (has_prompt, has_prompt)
        );
    }
}

fn call(event: &str, input: Value) -> Value {
    json!({ "hookName": event, "tool_call": { "name": "run_commands", "input": input } })
}

#[test]
fn clines_plugin_is_guarded_in_every_shape_of_input() {
    let sandbox = Sandbox::new();
    let reset = "git reset --hard";
    for input in [
        json!({ "commands": ["ls", reset] }),
        json!({ "commands": reset }),
        json!({ "commands": [{ "command": "git", "args": ["reset", "--hard"] }] }),
        json!({ "command": reset }),
        json!({ "cmd": reset }),
        json!([reset]),
        json!(reset),
    ] {
        assert_eq!(sandbox.hook(&["cline"], &call("beforeTool", input.clone()))["skip"], true, "{input}");
    }
    assert_eq!(sandbox.hook(&["roo-code"], &call("beforeTool", json!({ "commands": ["ls"] }))), json!({}));
}

#[test]
fn clines_view_keeps_its_status_line() {
    let sandbox = Sandbox::new();
    let after = |result: String| {
        let payload = with(call("afterTool", json!({ "commands": ["true", "cargo build"] })), "index", 1);
        sandbox.hook(&["cline"], &with(payload, "ran", json!({ "result": result, "success": false })))
    };
    let reply = after(format!("[Command exited with code 101]\n{}\n[stderr]\n{ERROR}", noise()));
    let view = reply["result"].as_str().unwrap();
    assert_has(view, &["could not compile"]);
    assert!(view.starts_with("[Command exited with code 101]\n"), "{view}");
    assert!(view.len() < 500);
    assert_eq!(after(noise()), json!({}), "a failure with no status");
}

#[test]
fn clines_hook_file_rewrites_or_cancels() {
    let sandbox = Sandbox::new();
    let reply =
        |commands: Value| sandbox.hook(&["cline"], &call("tool_call", json!({ "commands": commands })));
    assert_eq!(
        reply(json!(["git status", "echo hi"])),
        json!({ "overrideInput": { "commands": ["rtk git status", "echo hi"] } })
    );
    assert_eq!(reply(json!([{ "command": "git", "args": ["status"] }])), json!({}));
    assert_eq!(reply(json!(["git reset --hard"]))["cancel"], true);
}

#[test]
fn what_clines_plan_mode_blocks_is_not_hidden_from_it() {
    let sandbox = Sandbox::new();
    let reply = |event, line: &str| sandbox.hook(&["cline"], &call(event, json!({ "commands": [line] })));
    for line in
        ["git commit -m a", "git -C web push", "npm ci", "python3 -m pip install x", "curl -sO example.test"]
    {
        assert_eq!(reply("tool_call", line), json!({}), "{line}");
        assert_eq!(reply("beforeTool", &format!("rtk {line}"))["skip"], true, "{line}");
    }
    assert_eq!(reply("tool_call", "cargo test")["overrideInput"]["commands"][0], "rtk cargo test");
}
