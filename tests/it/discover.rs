//! `rtk discover`, on transcripts that real clients wrote.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fake_token};
use crate::transcripts::{install, path_for, recorded};

const AGENTS: [&str; 6] = ["claude-code", "codex", "copilot", "gemini", "opencode", "pi"];
const TESTS: &str = "python3 -B -m unittest -v";

fn discover(sandbox: &Sandbox, args: &[&str]) -> Value {
    crate::costs::json_of(sandbox, &[&["discover"], args].concat())
}

fn rows<'r>(table: &'r Value, example: &str) -> Vec<&'r Value> {
    table.as_array().unwrap().iter().filter(|row| row["example"] == example).collect()
}

fn tokens(text: &str) -> usize {
    rtk_tokens::count(text.trim_end())
}

/// What Pi's model received, in the order of the commands.
fn received_by_pi(sandbox: &Sandbox, set: &str) -> Vec<String> {
    let records = recorded(sandbox, set, "pi.jsonl");
    let records = records.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let results = records.filter(|record| record["message"]["role"] == "toolResult");
    let text = |record: Value| record["message"]["content"][0]["text"].as_str().unwrap().to_owned();
    results.map(|record| text(record).replace("Command exited with code 1", "")).collect()
}

fn claude_call(sandbox: &Sandbox, id: &str, time: &str, line: &str, output: &str) -> String {
    let record = |kind: &str, block: Value| json!({ "type": kind, "cwd": sandbox.project, "timestamp": time, "message": { "content": [block] } });
    let call = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": line } });
    let result = json!({ "type": "tool_result", "tool_use_id": id, "content": output });
    format!("{}\n{}\n", record("assistant", call), record("user", result))
}

#[test]
fn the_saving_is_what_was_received_less_the_real_views_and_the_instructions() {
    let sandbox = Sandbox::new();
    install(&sandbox, "plain");
    let files = || sandbox.bash("find \"$HOME\" . -type f -exec cksum {} + | sort").stdout;
    let before = files();
    let report = discover(&sandbox, &[]);
    assert_eq!(files(), before, "nothing is stored or changed");

    // Codex and Gemini record a cut output whole; the others' files with it are not here.
    let commands = json!({
        "total": 37, "replayed": 27, "through_rtk": 0, "opted_out": 6, "cut_by_agent": 4, "unfinished": 0,
    });
    assert_eq!(report["commands"], commands);
    assert_eq!(report["skipped_records"], json!({ "unknown": 0, "damaged": 0, "oversized": 0 }));
    assert_eq!([&report["conversations"], &report["subagents"], &report["subagents_without_map"]], [7, 1, 1]);

    let raw = &received_by_pi(&sandbox, "plain")[1];
    let view = Sandbox::new().rtk_with_input(&["pipe", "--command", TESTS, "--exit", "1"], raw).stdout;
    let row = rows(&report["missed"], TESTS)[0];
    assert_eq!([&row["received_tokens"], &row["view_tokens"]], [6 * tokens(raw), 6 * tokens(&view)]);
    assert_eq!(rows(&report["opted_out"], "RTK_DISABLED=1 git log")[0]["commands"], 6);
    assert_eq!(report["unfiltered"][0]["command"], "seq");

    let saved: i64 =
        report["missed"].as_array().unwrap().iter().map(|row| row["saved_tokens"].as_i64().unwrap()).sum();
    let instructions = 7 * rtk_tokens::count(rtk_install::guidance::ESSENTIALS) as i64;
    assert_eq!(report["tokens"]["saved"], saved - instructions);
}

#[test]
fn cline_hermes_and_vibe_are_read() {
    let sandbox = Sandbox::new();
    let files: Value = serde_json::from_str(&recorded(&sandbox, "plain", "cline-and-vibe.json")).unwrap();
    for (path, content) in files.as_object().unwrap() {
        sandbox.write(sandbox.home.join(path), content.to_string());
    }
    sandbox.write(sandbox.home.join(".hermes/state.db"), "");
    let database = rusqlite::Connection::open(sandbox.home.join(".hermes/state.db")).unwrap();
    database.execute_batch(&recorded(&sandbox, "plain", "hermes.sql")).unwrap();
    // Only Vibe keeps the whole of an output that it cut.
    for (agent, expected) in [("cline", [5, 4, 1]), ("hermes", [3, 2, 1]), ("vibe", [3, 3, 0])] {
        let report = discover(&sandbox, &["--agent", agent]);
        assert_eq!(
            ["total", "replayed", "cut_by_agent"].map(|part| &report["commands"][part]),
            expected,
            "{agent}"
        );
        assert_eq!(report["conversations"], 1, "{agent}");
        assert_eq!(report["skipped_records"], json!({ "unknown": 0, "damaged": 0, "oversized": 0 }));
    }
    sandbox.write(sandbox.home.join(".cline/data/sessions/torn/torn.messages.json"), r#"{"messages": [{"#);
    assert_eq!(discover(&sandbox, &[])["skipped_records"]["damaged"], 1);
}

#[test]
fn reads_searches_and_mcp_results_count_as_in_gain() {
    let sandbox = Sandbox::new();
    let read: String = (1..=900).map(|n| format!("{n}\t    let wheel_{n} = turn(axle, {n});\n")).collect();
    let matches: String = (1..=60).map(|n| format!("src/shop/cart/wheel.rs:{n}:turn({n});\n")).collect();
    let orders = format!("{:#}", Value::from_iter((1..=60).map(|n| json!({ "id": n, "state": "late" }))));
    let calls = [
        ("Read", "Read", json!({ "file_path": "it's here.rs" }), &read),
        ("grep", "Grep", json!({ "pattern": "turn" }), &matches),
        ("mcp__shop__orders", "mcp__shop__orders", json!({}), &orders),
    ];
    let record = |kind: &str, block: Value| json!({ "type": kind, "cwd": sandbox.project, "message": { "content": [block] } });
    let mut transcript = String::new();
    for (tool, _, input, text) in &calls {
        for (id, is_error) in [(format!("{tool} 1"), false), (format!("{tool} 2"), true)] {
            let call = json!({ "type": "tool_use", "id": id, "name": tool, "input": input });
            let result =
                json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error });
            transcript += &format!("{}\n{}\n", record("assistant", call), record("user", result));
        }
    }
    sandbox.write(path_for(&sandbox, "claude-code", "tools"), transcript);
    let report = discover(&sandbox, &[]);
    assert_eq!([&report["tool_results"], &report["commands"]["total"]], [3, 0]);

    for (tool, name, input, text) in calls {
        let view =
            sandbox.rtk_with_input(&["pipe", "--tool", tool, "--input", &input.to_string()], text).stdout;
        let row = report["missed"].as_array().unwrap().iter().find(|row| row["command"] == name);
        assert_eq!(row.expect(name)["saved_tokens"], rtk_tokens::count(text) - rtk_tokens::count(&view));
        let gain = crate::gain::gain(&sandbox, &[]);
        let row = gain["commands"].as_array().unwrap().iter().find(|row| row["name"] == name);
        assert!(row.unwrap_or_else(|| panic!("no {name} in {gain:#}"))["saved_tokens"].as_i64() > Some(0));
    }
}

#[test]
fn output_that_went_through_rtk_is_not_credited_again() {
    let sandbox = Sandbox::new();
    install(&sandbox, "with-rtk");
    let report = discover(&sandbox, &[]);
    assert_eq!(report["tokens"], json!({ "received": 0, "views": 0, "instructions": 0, "saved": 0 }));
    assert_eq!([&report["commands"]["through_rtk"], &report["commands"]["opted_out"]], [31, 6]);
    assert_eq!(
        [&report["conversations_with_rtk"], &report["subagents"], &report["subagents_without_map"]],
        [7, 1, 0]
    );
    assert_eq!(report["skipped_records"]["unknown"], 0);
    assert_eq!(report["missed"], json!([]));
    assert_eq!(rows(&report["unfiltered"], "seq 1 12000")[0]["commands"], 6);
}

#[test]
fn a_codex_subagent_is_counted_unless_it_got_the_map() {
    let sandbox = Sandbox::new();
    for (set, subagents) in [("with-rtk", [1, 0]), ("plain", [2, 1])] {
        sandbox.write(path_for(&sandbox, "codex", set), recorded(&sandbox, set, "codex-subagent.jsonl"));
        let report = discover(&sandbox, &[]);
        assert_eq!([&report["subagents"], &report["subagents_without_map"]], subagents);
    }
}

#[test]
fn a_view_longer_than_the_agents_own_preview_is_a_loss() {
    let sandbox = Sandbox::new();
    install(&sandbox, "plain");
    let whole: String = (1..=12_000).map(|number| format!("{number}\n")).collect();
    for file in ["claude-code.jsonl", "copilot.jsonl", "opencode.sql", "pi.jsonl"] {
        let text = recorded(&sandbox, "plain", file);
        let mut words = text.split([' ', '"', '\\', ']']);
        let is_saved =
            |word: &&str| word.starts_with('/') && (word.contains("tool-") || word.contains("pi-bash"));
        sandbox.write(words.find(is_saved).unwrap(), &whole);
    }
    let view = Sandbox::new().rtk_with_input(&["pipe", "--command", "seq 1 12000"], &whole).stdout;
    for agent in AGENTS {
        let report = discover(&sandbox, &["--agent", agent]);
        let row = rows(&report["missed"], "seq 1 12000")[0];
        assert_eq!(row["commands"], 1, "{agent}");
        // The ids in the last lines differ.
        assert!(row["view_tokens"].as_u64().unwrap().abs_diff(tokens(&view) as u64) <= 1, "{agent}: {row}");
        let shows_preview = matches!(agent, "claude-code" | "copilot");
        assert_eq!(row["saved_tokens"].as_i64().unwrap() < 0, shows_preview, "{agent}: {row}");
    }
    assert!(sandbox.rtk(&["discover", "--agent", "copilot"]).stdout.contains("a loss"));
}

#[test]
fn projects_and_days_are_chosen_and_copied_history_counts_once() {
    let sandbox = Sandbox::new();
    let now = jiff::Timestamp::now().to_string();
    let [old, new] = [("a", "2020-01-01T00:00:00Z"), ("b", &now)]
        .map(|(id, time)| claude_call(&sandbox, id, time, "ls", "x"));
    sandbox.write(path_for(&sandbox, "claude-code", "first"), &old);
    sandbox.write(path_for(&sandbox, "claude-code", "resumed"), old + &new);
    let beside = claude_call(&sandbox, "c", &now, "ls", "x").replace("/project\"", "/project-two\"");
    sandbox.write(path_for(&sandbox, "claude-code", "beside"), beside);

    let counts = |args| {
        let report = discover(&sandbox, args);
        [&report["commands"]["total"], &report["conversations_in_other_projects"]]
            .map(|count| count.as_u64().unwrap())
    };
    assert_eq!(counts(&[]), [2, 1]);
    assert_eq!(counts(&["--all"]), [3, 0]);
    assert_eq!(counts(&["--since", "7"]), [1, 1]);
}

#[test]
fn odd_records_are_counted_and_what_is_printed_is_safe() {
    let sandbox = Sandbox::new();
    let line = format!("deploy {} '\x1b[2J'; touch ran", fake_token());
    let call = claude_call(&sandbox, "a", "soon", &line, "deployed");
    let huge = json!({ "type": "user", "text": "x".repeat(9 << 20) });
    let text = format!("{{\"type\":\"hologram\"}}\n{huge}\n\u{0}\n{call}{}", &call[..40]);
    sandbox.write(path_for(&sandbox, "claude-code", "odd"), text);
    sandbox.write(sandbox.home.join(crate::transcripts::DATABASE), "no database");

    let report = discover(&sandbox, &[]);
    assert_eq!(report["skipped_records"], json!({ "unknown": 1, "damaged": 2, "oversized": 1 }));
    assert!(report["unreadable"][0].as_str().unwrap().contains("opencode.db"));
    let example = report["unfiltered"][0]["example"].as_str().unwrap();
    assert!(example.starts_with("deploy [REDACTED") && !example.contains('\x1b'), "{example}");
    assert!(!report.to_string().contains(&fake_token()) && !sandbox.project.join("ran").exists());
}

#[test]
fn with_no_transcripts_it_says_where_it_looked() {
    let ran = Sandbox::new().rtk(&["discover"]);
    assert_eq!(ran.code, 0);
    for place in
        ["~/.claude/projects", "~/.codex/sessions", "~/.gemini/tmp", "opencode.db", "~/.pi/agent/sessions"]
    {
        assert!(ran.stdout.contains(place), "{ran:?}");
    }
}
