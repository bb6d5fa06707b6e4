//! `rtk tune`, on transcripts in Claude Code's format.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const APPLY: &[&str] = &["tune", "--apply", "--yes"];
const UNDO: &[&str] = &["tune", "--undo"];
const INIT: &[&str] = &["init", "-g", "--auto-patch"];
const UNINSTALL: &[&str] = &["init", "-g", "--uninstall"];

/// Ten requests of this many cached tokens, the first of which makes the calls.
fn converse(sandbox: &Sandbox, id: usize, tokens: u64, calls: &[&str]) {
    let tools = ["Bash", "Write", "ToolSearch", "Workflow", "Rare", "mcp__shop__orders"]
        .map(|name| json!({ "name": name, "description": "word ".repeat(1000) }));
    let rules = json!([{ "path": "/shop/CLAUDE.md", "content": "rule ".repeat(3000) }]);
    let mut records = vec![
        json!({ "type": "attachment", "attachment": { "type": "instructions", "files": rules } }),
        json!({ "type": "api-request-shape", "shape": { "system": [{ "text": "Work." }], "tools": tools } }),
    ];
    records.extend((0..10).map(|n| {
        let calls = calls.iter().filter(|_| n == 0).map(|name| json!({ "type": "tool_use", "name": name }));
        json!({ "type": "assistant", "message": {
            "id": format!("{id}-{n}"), "model": "claude-opus-5-6", "content": calls.collect::<Vec<_>>(),
            "usage": { "cache_read_input_tokens": tokens },
        } })
    }));
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    sandbox.write(sandbox.home.join(format!(".claude/projects/shop/{id}.jsonl")), lines + "{\"torn");
}

fn report(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.rtk(&["tune", "--json"]).succeeded()).unwrap()
}

fn defers(sandbox: &Sandbox, tool: &str) -> bool {
    report(sandbox)["plan"]["deferred"].as_array().unwrap().contains(&json!(tool))
}

#[test]
fn the_report_prices_each_part_gives_advice_and_changes_nothing() {
    let sandbox = Sandbox::new();
    converse(&sandbox, 0, 20_000, &["Bash"]);
    let before = sandbox.snapshot();
    let report = report(&sandbox);
    let bash = report["parts"].as_array().unwrap().iter().find(|part| part["name"] == "Bash").unwrap();
    let tokens = bash["tokens"].as_f64().unwrap();
    assert!((1000.0..1020.0).contains(&tokens));
    assert!((bash["usd"].as_f64().unwrap() - tokens * 10.0 * 0.2 / 1e6).abs() < 1e-9);
    assert_eq!(bash["used_in_conversations"], 1);
    let facts = ["MCP server shop was never called", "/shop/CLAUDE.md takes 3,00", "1 damaged record"];
    assert_has(&sandbox.rtk(&["tune"]).succeeded(), &facts);
    assert_ne!(sandbox.rtk(&["tune", "--apply"]).code, 0);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn a_tool_is_deferred_only_if_that_pays_for_its_turns() {
    let sandbox = Sandbox::new();
    assert!(defers(&sandbox, "Workflow"));
    converse(&sandbox, 0, 20_000, &["Workflow"]);
    assert!(!defers(&sandbox, "Workflow") && !defers(&sandbox, "Rare"));
    (1..20).for_each(|id| converse(&sandbox, id, 20_000, &[]));
    let all = json!(["ListAgents", "Rare", "ReportFindings", "ScheduleWakeup", "Workflow"]);
    assert_eq!(report(&sandbox)["plan"]["deferred"], all);
    // One more turn in so long a context costs more than the definition did in all the others.
    converse(&sandbox, 20, 900_000, &["Rare"]);
    assert!(defers(&sandbox, "Workflow") && !defers(&sandbox, "Rare"));
}

#[test]
fn undoing_and_uninstalling_restore_every_byte_in_any_order() {
    let orders: [&[&[&str]]; 6] = [
        &[APPLY, APPLY, UNDO],
        &[APPLY, UNINSTALL],
        &[INIT, APPLY, UNDO, UNINSTALL],
        &[INIT, APPLY, INIT, UNINSTALL],
        &[APPLY, INIT, UNINSTALL],
        &[APPLY, INIT, UNDO, UNINSTALL],
    ];
    let theirs = "{\r\n\t\"env\": { \"CLAUDE_CODE_PLUGIN_DIRS\": \"/mine\" }\r\n}";
    for settings in [None, Some("{ \"model\": \"opus\" }\n"), Some(theirs)] {
        for order in orders {
            let sandbox = Sandbox::new();
            if let Some(settings) = settings {
                sandbox.write(sandbox.home.join(".claude/settings.json"), settings);
            }
            let before = sandbox.snapshot();
            for args in order {
                sandbox.rtk(args).succeeded();
            }
            assert_eq!(sandbox.snapshot(), before, "{settings:?} {order:?}");
        }
    }
}
