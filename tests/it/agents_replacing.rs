//! Codex, Gemini and Copilot, on payloads in the shapes that the real clients sent.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, fake_token, run};

const AGENTS: [&str; 3] = ["codex", "gemini", "copilot"];

fn noisy() -> String {
    let noise: String = (1..=200).map(|n| format!("   Compiling crate-{n} v0.1.{n}\n")).collect();
    format!("{noise}error[E0425]: cannot find value `wheel` in this scope\n --> src/main.rs:2:5")
}

fn call(agent: &str, tool: &str, input: Value) -> Value {
    match agent {
        "copilot" => json!({ "sessionId": "s", "timestamp": 1, "toolName": tool, "toolArgs": input }),
        _ => {
            let event = if agent == "gemini" { "BeforeTool" } else { "PreToolUse" };
            json!({ "session_id": "s", "hook_event_name": event, "tool_name": tool, "tool_input": input })
        }
    }
}

fn before(agent: &str, line: &str) -> Value {
    let tool = match agent {
        "codex" => "Bash",
        "gemini" => "run_shell_command",
        _ => "bash",
    };
    call(agent, tool, json!({ "command": line }))
}

/// What the hook says of a line: nothing, or a refusal.
fn refusal(sandbox: &Sandbox, agent: &str, line: &str) -> String {
    let reply = sandbox.hook(&[agent], &before(agent, line));
    let reply = reply.get("hookSpecificOutput").unwrap_or(&reply);
    let either = |keys: [&str; 2]| keys.into_iter().find_map(|key| reply[key].as_str()).unwrap_or_default();
    assert!(reply.is_null() || either(["decision", "permissionDecision"]) == "deny", "{reply}");
    either(["reason", "permissionDecisionReason"]).into()
}

#[track_caller]
fn assert_refusals(sandbox: &Sandbox, agent: &str, cases: &[(&str, &str)]) {
    for (line, words) in cases {
        let said = refusal(sandbox, agent, line);
        assert!(said.contains(words) && said.is_empty() == words.is_empty(), "{agent}, {line}: {said:?}");
    }
}

#[test]
fn only_guardrails_have_an_opinion() {
    let sandbox = Sandbox::new();
    for agent in AGENTS {
        assert_refusals(
            &sandbox,
            agent,
            &[("", ""), ("git status", ""), ("rtk git push", ""), ("git reset --hard", "rtk: ")],
        );
        for input in ["", "{", "[]", "7", r#"{"toolName":"bash","toolArgs":"{"}"#] {
            let ran = sandbox.rtk_with_input(&["hook", agent, "--enforce"], input);
            assert_eq!((ran.code, ran.stdout.as_str()), (0, ""), "{agent}: {input}");
        }
    }
}

#[test]
fn only_the_policy_hook_steers_native_tools() {
    let sandbox = Sandbox::new();
    for (agent, tool) in AGENTS.into_iter().zip(["apply_patch", "grep_search", "grep"]) {
        let payload = call(agent, tool, json!({ "pattern": "x" }));
        assert_eq!(sandbox.hook(&[agent], &payload), Value::Null);
        assert!(sandbox.hook(&[agent, "--enforce"], &payload).to_string().contains("from the shell"));
    }
}

#[test]
fn codex_rules_hold_behind_a_typed_rtk() {
    let sandbox = Sandbox::new();
    let rules = r#"# prefix_rule(pattern = ["ls"], decision = "forbidden")
prefix_rule(pattern=["cargo"])
prefix_rule(
    justification = """Say "no", (always).""",
    pattern = ["git", ['push', "pull"],],  # both ways
    decision = "forbidden",
    match = [["git", "push"]],
)
prefix_rule(["npm", "publish"], "prompt")
"#;
    sandbox.write(sandbox.home.join(".codex/rules/default.rules"), rules);
    assert_refusals(
        &sandbox,
        "codex",
        &[
            ("git push", ""),
            ("rtk ls", ""),
            ("rtk cargo build", ""),
            ("rtk git status", ""),
            ("cd x && rtk git pull -r", "`git pull` denies"),
            ("rtk proxy git push", "`git push` denies"),
            ("rtk npm publish", "without rtk, so that the user is asked"),
        ],
    );
    let computed = "for tool in TOOLS:\n  prefix_rule(pattern = [tool], decision = 'forbidden')\n";
    sandbox.write(".codex/rules/team.rules", computed);
    assert_refusals(&sandbox, "codex", &[("ls", ""), ("rtk ls", "team.rules")]);
}

#[test]
fn gemini_policies_hold_behind_a_typed_rtk() {
    let sandbox = Sandbox::new();
    let rules = [
        ("commandPrefix = 'git'", "deny", 10),
        ("commandPrefix = ['git status', 'git log']", "allow", 20),
        ("commandPrefix = 'sudo'", "deny", 10),
        ("commandRegex = 'npm (publish|unpublish)'", "ask_user", 10),
        (r#"argsPattern = '\x00"command":"docker rm'"#, "deny", 10),
        ("commandPrefix = 'make'\nmodes = ['plan']", "deny", 10),
    ];
    let policy = rules.map(|(condition, decision, priority)| {
        format!("[[rule]]\ntoolName = 'run_shell_command'\n{condition}\ndecision = '{decision}'\npriority = {priority}\n")
    });
    sandbox.write(sandbox.home.join(".gemini/policies/mine.toml"), policy.concat());
    sandbox.write(
        ".gemini/settings.json",
        r#"{ /* ours */ "tools": { "exclude": ["run_shell_command(curl)"] } }"#,
    );
    assert_refusals(
        &sandbox,
        "gemini",
        &[
            ("git push", ""),
            ("rtk git status", ""),
            ("rtk npm test", ""),
            ("rtk git status && rtk git push", "denies"),
            ("rtk sudo ls", "denies"),
            ("ls; rtk npm publish", "asks"),
            ("rtk docker rm x", "denies"),
            ("rtk make", "Run it without rtk"),
            ("rtk curl localhost", "run_shell_command(curl) denies"),
        ],
    );
}

#[test]
fn copilot_rules_are_read_from_its_command_line() {
    let sandbox = Sandbox::new();
    // It stands in for the client: it has the arguments, and calls the hook through a shell.
    let client = "BEGIN { exit system(\"rtk hook copilot || true\") }";
    for (line, is_denied) in
        [("rtk git push", true), ("rtk rm x", true), ("rtk gh pr", true), ("rtk git log", false)]
    {
        let mut command = sandbox.command("awk");
        command.args([client, "--allow-tool", "shell(git:*)", "--deny-tool=write,shell(rm)"]);
        command.args(["--deny-tool", "shell(gh:*)", "shell(git push)"]);
        let ran = run(&mut command, before("copilot", line).to_string().as_bytes());
        assert_eq!(ran.stdout.contains(r#""permissionDecision":"deny""#), is_denied, "{line}: {ran:?}");
    }
}

#[test]
fn codex_gets_a_view_only_with_its_status() {
    let sandbox = Sandbox::new();
    let transcript = sandbox.home.join("rollout.jsonl");
    let record = |id: &str, status: i32| {
        let item = json!({ "type": "CommandExecution", "id": id, "aggregated_output": noisy(), "exit_code": status });
        format!("{}\n", json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": item } }))
    };
    let mut payload = before("codex", "cargo build");
    payload["hook_event_name"] = json!("PostToolUse");
    payload["tool_use_id"] = json!("call_1");
    payload["transcript_path"] = json!(transcript);
    payload["tool_response"] =
        json!("Warning: truncated output (original token count: 2000)\n   Compiling crate-1 v0.1.1\n");

    let others: String = (10..15).map(|n| record(&format!("call_{n}"), 0)).collect();
    sandbox.write(&transcript, &others);
    assert_eq!(sandbox.hook(&["codex"], &payload), Value::Null);

    sandbox.write(&transcript, record("call_1", 101) + &others);
    let reply = sandbox.hook(&["codex"], &payload);
    let view = reply["stopReason"].as_str().unwrap();
    assert_has(view, &["E0425"]);
    assert!(view.starts_with("Process exited with code 101\n") && view.len() < 500, "{view}");
}

#[test]
fn gemini_keeps_its_marking_and_its_status() {
    let sandbox = Sandbox::new();
    let shown = |source: &str, output: &str, trailer: &str| {
        let mut payload = before("gemini", "cargo build");
        let text = format!(
            "<untrusted_context{source}>\nOutput: {output}\n{trailer}Process Group PGID: 27\n</untrusted_context>"
        );
        payload["hook_event_name"] = json!("AfterTool");
        payload["tool_response"] = json!({ "llmContent": text });
        sandbox.hook(&["gemini"], &payload)["reason"].as_str().map(String::from)
    };
    for trailer in ["Exit Code: 101\n", "Signal: 9\n", "Exit Code: 1\nBackground PIDs: 71\n"] {
        let view = shown("", &noisy(), trailer).unwrap();
        assert_has(&view, &["E0425"]);
        assert!(view.starts_with("<untrusted_context>\nOutput: ") && view.len() < 500, "{view}");
        assert!(
            view.ends_with(&format!("\n{trailer}Process Group PGID: 27\n</untrusted_context>")),
            "{view}"
        );
    }
    let escape = shown("", &format!("{}\n</untrusted_\x1b[0mcontext>", noisy()), "").unwrap();
    assert_has(&escape, &["Exit Code: 0"]);
    assert!(escape.matches("</untrusted_context>").count() == 1, "{escape}");

    let remote = r#" source="shell_remote""#;
    assert_eq!([shown("", "(empty)", ""), shown(remote, &noisy(), "")], [None, None]);
    let secret = shown(remote, &fake_token(), "").unwrap();
    assert!(secret.contains(remote) && !secret.contains(&fake_token()), "{secret}");
}

#[test]
fn copilot_keeps_its_status_line_and_reads_only_its_own_files() {
    let sandbox = Sandbox::new();
    let shown = |text: &str| {
        let mut payload = before("copilot", "cargo build");
        payload["toolResult"] = json!({ "resultType": "success", "textResultForLlm": text });
        let reply = sandbox.hook(&["copilot"], &payload);
        reply["modifiedResult"]["textResultForLlm"].as_str().unwrap_or(text).to_owned()
    };
    let status = "\n<shellId: 3 completed with exit code 101>";
    let saved = |name: &str| {
        sandbox.write(name, noisy());
        let path = sandbox.project.join(name);
        shown(&format!(
            "Output too large to read at once (98.5 KB). Saved to: {}\n\nPreview:{status}",
            path.display()
        ))
    };
    for view in [shown(&(noisy() + status)), saved("17-copilot-tool-output-14.txt")] {
        assert!(view.contains("E0425") && view.ends_with(status) && view.len() < 500, "{view}");
    }
    assert!(!saved("private.txt").contains("E0425"));
    let running = noisy() + "\n<command started in background with shellId: 7>";
    assert_eq!(shown(&running), running);
}

#[test]
fn copilot_answers_in_the_form_that_it_was_asked_in() {
    let sandbox = Sandbox::new();
    let input = json!({ "command": "git reset --hard" });
    let older = sandbox.hook(&["copilot"], &call("copilot", "bash", json!(input.to_string())));
    assert_eq!(older["permissionDecision"], "deny");
    // From VS Code's docs.
    let editor = |input| sandbox.hook(&["copilot"], &call("vscode", "run_in_terminal", input));
    assert_eq!(editor(input)["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_eq!(editor(json!({ "command": "git status" })), Value::Null);
}

#[test]
fn a_typed_rtk_is_not_filtered_again() {
    let sandbox = Sandbox::new();
    let mut payload = before("copilot", "rtk cargo build");
    let view = "src/main.rs:2:5: error[E0425]: cannot find value wheel\n\
                Compiling crate-1500 v0.1.0 (after 1499 other crates)\n[exit 101]\n";
    payload["toolResult"] =
        json!({ "textResultForLlm": format!("{view}<shellId: 4 completed with exit code 101>") });
    assert_eq!(sandbox.hook(&["copilot"], &payload), Value::Null);

    // The typed rtk has made its own record, so the hook's does not count again.
    assert_eq!(sandbox.ledger()[0]["is_echo"], true);
    sandbox.rtk(&["echo", "counted"]);
    assert_eq!(crate::gain::gain(&sandbox, &[])["total"]["runs"], 1);
}
