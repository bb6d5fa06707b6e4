//! Cursor, Windsurf and Antigravity, on payloads as their documentation gives them.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn cursors_hook_only_refuses() {
    let sandbox = Sandbox::new();
    let rules = json!({ "permissions": { "deny": ["Shell(rm)", "Shell(git:push*)", "Shell(curl:*)"] } });
    sandbox.write(sandbox.home.join(".cursor/cli-config.json"), rules.to_string());
    let reply = |line| {
        let payload = json!({ "hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": { "command": line } });
        sandbox.hook(&["cursor"], &payload)
    };
    for line in ["git status", "rtk git status", "git push", ""] {
        assert_eq!(reply(line), json!({}), "{line}");
    }
    for line in ["rtk rm x", "rtk git push origin", "rtk curl", "git reset --hard"] {
        assert_eq!(reply(line)["permission"], "deny", "{line}");
    }
}

#[test]
fn cursors_hooks_file_gets_a_version_only_if_it_has_none() {
    for before in ["{}\n", "{\"version\": 1}\n"] {
        let sandbox = Sandbox::new();
        sandbox.write(".cursor/hooks.json", before);
        assert_eq!(sandbox.rtk(&["init", "--agent", "cursor", "--auto-patch"]).code, 0);
        let installed: Value = serde_json::from_str(&sandbox.read(".cursor/hooks.json")).unwrap();
        assert_eq!(
            (&installed["version"], &installed["hooks"]["preToolUse"][0]["matcher"]),
            (&json!(1), &json!("Shell|Write"))
        );
        assert_eq!(sandbox.rtk(&["init", "--agent", "cursor", "--uninstall"]).code, 0);
        assert_eq!(sandbox.read(".cursor/hooks.json"), before);
    }
}

#[test]
fn windsurf_is_refused_by_status() {
    let sandbox = Sandbox::new();
    let settings = "{ // mine\n\"windsurf.cascadeCommandsDenyList\": [\"git push\"] }";
    sandbox.write(sandbox.home.join(".config/Windsurf/User/settings.json"), settings);
    for (line, code) in [("git status", 0), ("git push", 0), ("rtk git push", 2), ("git reset --hard", 2)] {
        let payload =
            json!({ "agent_action_name": "pre_run_command", "tool_info": { "command_line": line } });
        let ran = sandbox.rtk_with_input(&["hook", "windsurf"], payload.to_string());
        assert_eq!(
            (ran.code, ran.stdout.is_empty(), ran.stderr.is_empty()),
            (code, true, code == 0),
            "{ran:?}"
        );
    }
}

#[test]
fn antigravity_gets_no_hook_and_is_never_told_to_allow() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.rtk(&["init", "--agent", "antigravity", "--auto-patch"]).code, 0);
    assert!(sandbox.read(".agents/rules/rtk.md").starts_with("---\ntrigger: always_on\n"));
    assert!(!sandbox.project.join(".agents/hooks.json").exists());

    let rules = json!({ "permissions": { "deny": ["command(git push)"], "ask": ["command(npm)"] } });
    sandbox.write(sandbox.home.join(".gemini/antigravity-cli/settings.json"), rules.to_string());
    for (line, decision) in
        [("ls", "ask"), ("rtk npm i", "force_ask"), ("rtk git push", "deny"), ("git push -f", "deny")]
    {
        let payload = json!({ "toolCall": { "name": "run_command", "args": { "CommandLine": line } } });
        assert_eq!(sandbox.hook(&["antigravity"], &payload)["decision"], decision, "{line}");
    }
    assert_eq!(sandbox.hook(&["antigravity"], &Value::Null), json!({ "decision": "ask" }));
}
