//! Commands' output that gets no view: a script's, a running command's, a killed one's. Its secrets are still hidden.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fake_token};

fn payloads(text: &str) -> [(&'static str, Value); 9] {
    let line = json!({ "command": "serve" });
    let after_tool = |tool| json!({ "hook_event_name": "AfterTool", "tool_name": tool, "tool_input": line, "tool_response": { "llmContent": text } });
    let codex = |id| json!({ "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": line, "tool_use_id": id, "transcript_path": null, "tool_response": text });
    let call = json!({ "name": "run_commands", "input": { "commands": ["serve"] } });
    [
        ("codex", codex("call_1")),
        ("codex", codex("exec-1")),
        ("gemini", after_tool("run_shell_command")),
        ("gemini", after_tool("read_background_output")),
        (
            "copilot",
            json!({ "toolName": "read_bash", "toolArgs": {}, "toolResult": { "textResultForLlm": text } }),
        ),
        (
            "cline",
            json!({ "hookName": "afterTool", "tool_call": call, "index": 0, "ran": { "result": text, "success": false } }),
        ),
        (
            "vibe",
            json!({ "hook_event_name": "post_tool", "tool_name": "process.output", "tool_output": { "output": text } }),
        ),
        (
            "hermes",
            json!({ "event": "transform_tool_result", "tool_name": "process", "result": json!({ "output": text }).to_string() }),
        ),
        ("pi", json!({ "event": "redact", "content": [text, null] })),
    ]
}

fn reply(agent: &str, payload: &Value) -> String {
    Sandbox::new().rtk_with_input(&["hook", agent], payload.to_string()).stdout
}

#[test]
fn only_secrets_are_taken_out_even_where_a_script_printed_them_as_json() {
    let plain =
        format!("{}{}\nDB_PASSWORD=hunter2hunter2\nthe end", "the same line\n".repeat(900), fake_token());
    for text in [&plain, &json!({ "output": plain }).to_string()] {
        for (agent, payload) in payloads(text) {
            let reply = reply(agent, &payload);
            assert!(!reply.contains(&fake_token()) && !reply.contains("hunter2"), "{agent}");
            assert!(reply.matches("the same line").count() == 900 && reply.contains("the end"), "{agent}");
        }
    }
}

#[test]
fn output_without_a_secret_is_left_alone() {
    for (agent, payload) in payloads(&"the same line\n".repeat(900)) {
        assert!(["", "{}"].contains(&reply(agent, &payload).trim()), "{agent}");
    }
}

#[test]
fn pictures_and_structured_content_are_replaced_only_for_a_secret() {
    let sandbox = Sandbox::new();
    let rows = json!((1..=60).map(|id| json!({ "id": id, "state": "late" })).collect::<Vec<_>>());
    for (word, is_secret) in [("plain".into(), false), (fake_token(), true)] {
        let text = json!({ "type": "text", "text": format!("{:#}", json!({ "token": word, "rows": rows })) });
        let picture = json!({ "type": "image", "data": "AAAA" });
        let codex = |result| json!({ "hook_event_name": "PostToolUse", "tool_name": "mcp__shop__orders", "tool_response": result });
        let hermes = json!({ "result": text["text"], "structuredContent": { "token": word } }).to_string();
        for (agent, payload) in [
            ("codex", codex(json!({ "content": [text, picture] }))),
            ("codex", codex(json!({ "content": [text], "structuredContent": { "token": word } }))),
            ("codex", codex(json!({ "content": [text], "isError": true }))),
            (
                "gemini",
                json!({ "hook_event_name": "AfterTool", "tool_name": "mcp_shop_orders", "tool_response": { "llmContent": [text, picture] } }),
            ),
            (
                "hermes",
                json!({ "event": "transform_tool_result", "tool_name": "mcp__shop__orders", "result": hermes }),
            ),
        ] {
            let reply = sandbox.hook(&[agent], &payload).to_string();
            let is_left_alone = reply == "null" || reply == "{}";
            assert_eq!(
                (is_left_alone, reply.contains("[REDACTED_API_KEY]")),
                (!is_secret, is_secret),
                "{agent}: {reply}"
            );
            assert!(!reply.contains(&fake_token()));
        }
    }
}

#[test]
fn vibe_folds_only_until_a_compaction_and_not_beside_another_hook() {
    let sandbox = Sandbox::new();
    let (session, mut records) = (sandbox.home.join("session"), String::new());
    let text: String = (1..=60).map(|n| format!("let wheel_{n} = turn(axle, {n});\n")).collect();
    let payload = json!({
        "hook_event_name": "post_tool", "session_id": "s", "transcript_path": session, "cwd": sandbox.project,
        "tool_name": "bash", "tool_input": { "command": "cat a.rs" }, "tool_output": { "stdout": text, "returncode": 0 },
    });
    let mut folds_after = |record: Value| {
        records += &format!("{record}\n");
        sandbox.write(session.join("journal/1.jsonl"), &records);
        sandbox.hook(&["vibe"], &payload).to_string().contains("shown earlier")
    };
    let [prompt, summary, step] =
        [json!({ "method": "turn/start" }), json!({ "purpose": "compaction" }), json!({})];
    let folds = [&prompt, &summary, &step, &prompt].map(|record| folds_after(record.clone()));
    assert_eq!(folds, [false, false, true, false]);
    sandbox.write(sandbox.home.join(".vibe/hooks.toml"), "[[hooks]]\nname = 'mine'\ntype = 'post_tool'\n");
    assert!(!folds_after(step));
}
