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
