//! `hooks/rtk-rewrite.sh`, and through it the audit log and `hooks.mutating`.

use serde_json::{Value, json};

use crate::sandbox::{RTK, Ran, Sandbox, fake_token, run};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/hooks/rtk-rewrite.sh");

fn script(sandbox: &Sandbox, args: &[&str], variables: &[(&str, &str)], input: &str) -> Ran {
    run(sandbox.command(SCRIPT).args(args).envs(variables.iter().copied()), input.as_bytes())
}

fn payload(line: &str) -> String {
    json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": { "command": line, "timeout": 9 } })
        .to_string()
}

/// `Null` for no opinion.
fn answer(sandbox: &Sandbox, line: &str) -> Value {
    script(sandbox, &[], &[], &payload(line)).reply()["hookSpecificOutput"].take()
}

fn audit(sandbox: &Sandbox) -> Vec<Value> {
    let log = sandbox.read(sandbox.data().join("hook-audit.log"));
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn rewrites_without_approving() {
    let input = json!({ "command": r#"rtk git log --grep 'a\n"é"'"#, "timeout": 9 });
    let expected = json!({ "hookEventName": "PreToolUse", "updatedInput": input });
    assert_eq!(answer(&Sandbox::new(), r#"git log --grep 'a\n"é"'"#), expected);
}

#[test]
fn keeps_the_users_rules() {
    let sandbox = Sandbox::new();
    let rules = json!({
        "deny": ["Bash(git push:*)", "Read(./secret.txt)"],
        "ask": ["Bash(git commit:*)"],
        "allow": ["Bash(cargo test:*)", "Bash(rtk npm:*)"],
    });
    sandbox.write(".claude/settings.json", json!({ "permissions": rules }).to_string());
    for line in
        ["git push", "git log && git push", "git commit", "cargo test", "npm install", "cat secret.txt"]
    {
        assert_eq!(answer(&sandbox, line), Value::Null, "{line}");
    }
    for (line, decision) in
        [("rtk git push", "deny"), ("rtk git commit", "ask"), ("git reset --hard", "deny")]
    {
        assert_eq!(answer(&sandbox, line)["permissionDecision"], decision, "{line}");
    }
    assert_eq!(answer(&sandbox, "cargo build")["updatedInput"]["command"], "rtk cargo build");
}

#[test]
fn is_neutral_with_nothing_to_do_or_no_working_rtk() {
    let sandbox = Sandbox::new();
    let neutral = |stdout: &str| Ran { code: 0, stdout: stdout.into(), stderr: String::new() };
    for input in ["", "{", "[]", &payload(""), &payload("echo hi"), &payload("ls").replace("Bash", "Task")] {
        assert_eq!(script(&sandbox, &[], &[], input), neutral(""), "{input}");
    }
    sandbox.tool("broken", "echo half a reply; exit 2");
    for rtk in ["no-such-rtk", "broken"] {
        for agent in ["claude", "vibe", "cline", "cursor", "antigravity"] {
            let expected = sandbox.rtk(&["hook", agent]).stdout;
            assert_eq!(script(&sandbox, &[agent], &[("RTK_BIN", rtk)], &payload("ls")), neutral(&expected));
        }
    }
}

#[test]
fn answers_the_agent_that_is_named() {
    let sandbox = Sandbox::new();
    let reply = |agent, payload: Value| -> Value {
        serde_json::from_str(&script(&sandbox, &[agent], &[("RTK_BIN", RTK)], &payload.to_string()).stdout)
            .unwrap()
    };
    assert_eq!(
        reply("cursor", json!({ "tool_name": "Shell", "tool_input": { "command": "ls" } })),
        json!({ "updated_input": { "command": "rtk ls" } })
    );
    assert_eq!(
        reply(
            "antigravity",
            json!({ "toolCall": { "name": "run_command", "args": { "CommandLine": "ls" } } })
        ),
        json!({ "decision": "ask", "overwrite": { "CommandLine": "rtk ls" } })
    );
    let guarded = json!({ "tool_info": { "command_line": "git reset --hard" } }).to_string();
    assert_eq!(script(&sandbox, &["windsurf"], &[], &guarded).code, 2);
}

#[test]
fn tries_a_line() {
    let sandbox = Sandbox::new();
    for (line, code, stdout) in
        [("git status", 0, "rtk git status\n"), ("echo hi", 0, "echo hi\n"), ("git reset --hard", 2, "")]
    {
        let ran = script(&sandbox, &[], &[("RTK_REWRITE_CMD", line)], "");
        assert_eq!((ran.code, ran.stdout.as_str()), (code, stdout), "{ran:?}");
    }
}

#[test]
fn the_policy_is_for_mutating_lines_alone() {
    let sandbox = Sandbox::new();
    for (policy, new, decision) in
        [("wrap", Some("rtk git push"), None), ("leave", None, None), ("ask", None, Some("ask"))]
    {
        sandbox.global_settings(&format!("[hooks]\nmutating = '{policy}'\n"));
        let reply = answer(&sandbox, "git push");
        assert_eq!(
            (reply["updatedInput"]["command"].as_str(), reply["permissionDecision"].as_str()),
            (new, decision)
        );
        assert_eq!(answer(&sandbox, "git status")["updatedInput"]["command"], "rtk git status");
        assert_eq!(answer(&sandbox, "git push -f")["permissionDecision"], "deny");
    }
    let push = json!({ "tool_name": "bash", "tool_input": { "command": "git push" } }).to_string();
    assert_eq!(script(&sandbox, &["vibe"], &[], &push).stdout, "", "Vibe cannot ask");
}

#[test]
fn the_audit_log_has_each_decision_and_no_secret() {
    let sandbox = Sandbox::new();
    let token = fake_token();
    for line in ["git status", &format!("GH_TOKEN={token} git push"), "git reset --hard", "./deploy"] {
        answer(&sandbox, line);
    }
    let records = audit(&sandbox);
    let field = |name: &str| records.iter().map(|record| record[name].as_str().unwrap()).collect::<Vec<_>>();
    assert_eq!(field("action"), ["rewrite", "rewrite", "deny", "leave"]);
    assert_eq!(field("class"), ["read_only", "mutating", "mutating", "mutating"]);
    assert_eq!((field("original")[0], field("result")[0]), ("git status", "rtk git status"));
    assert!(field("time")[0].parse::<jiff::Timestamp>().is_ok());
    assert!(field("result")[1].ends_with(" rtk git push") && !json!(records).to_string().contains(&token));
}

#[test]
fn the_audit_log_is_rotated() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.data().join("hook-audit.log"), "{}\n".repeat(1 << 20));
    for line in ["git status", "git log"] {
        answer(&sandbox, line);
    }
    assert!(sandbox.read(sandbox.data().join("hook-audit.log.1")).contains("git status"));
    assert_eq!(audit(&sandbox).iter().map(|record| &record["original"]).collect::<Vec<_>>(), ["git log"]);
}
