//! The traps in each client's usage records. The tests in `tests/clients` check the plain cases on the real clients.

use std::fs;

use jiff::Timestamp;
use rtk_transcripts::usage::{self, Context, Entry, Listener, Place, READERS, RequestKind, Skipped};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A line for each context and each entry.
#[derive(Default)]
struct Lines(Vec<String>);

impl Listener for Lines {
    fn start(&mut self, Context { id, parent, .. }: Context) {
        self.0.push(parent.map_or(format!("# {id}"), |parent| format!("# {id} of {parent}")));
    }

    fn entry(&mut self, entry: Entry) {
        self.0.push(match entry {
            Entry::Request(it) => {
                let kind =
                    if it.kind == RequestKind::Turn { String::new() } else { format!(" {:?}", it.kind) };
                let figures = [it.input, it.cache_read, it.cache_write_5m, it.cache_write_1h, it.output];
                format!("{} {figures:?}{kind}", it.model)
            }
            Entry::Result { tool, command, .. } => format!("{tool}: {}", command.unwrap_or_default()),
            other => format!("{other:?}"),
        });
    }
}

/// The files must come in the order of their names.
fn folder(files: &[(&str, Vec<Value>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, records) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, records.iter().map(|record| format!("{record}\n")).collect::<String>()).unwrap();
    }
    folder
}

fn scan(client: &str, folder: &TempDir, place: &str, since: Option<Timestamp>) -> (Vec<String>, Skipped) {
    let reader = READERS.iter().find(|reader| reader.agent().name.starts_with(client)).unwrap();
    let mut lines = Lines::default();
    let skipped = usage::scan(&[Place { reader, path: folder.path().join(place) }], since, &mut lines);
    (lines.0, skipped)
}

#[track_caller]
fn read(client: &str, files: &[(&str, Vec<Value>)]) -> Vec<String> {
    let (lines, skipped) = scan(client, &folder(files), "sessions", None);
    assert_eq!((skipped.torn, skipped.unknown, skipped.unreadable.len()), (0, 0, 0));
    lines
}

fn reply(id: &str, output: u64) -> Value {
    let usage = json!({
        "input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 7, "output_tokens": output,
        "cache_creation": { "ephemeral_5m_input_tokens": 3, "ephemeral_1h_input_tokens": 4 },
    });
    let call = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": "ls" } });
    json!({ "type": "assistant", "message": { "id": id, "model": "big", "usage": usage, "content": [call] } })
}

fn totals(model: &str, input: u64, output: u64) -> Value {
    json!({ "type": "cost-state", "startTime": 1000, "modelUsage": { model: { "inputTokens": input, "outputTokens": output } } })
}

#[test]
fn claude_counts_a_message_once_with_its_largest_figures() {
    let block = json!({ "type": "tool_result", "tool_use_id": "one", "content": "file" });
    let usage = reply("sub", 9)["message"]["usage"].clone();
    let result =
        json!({ "type": "user", "message": { "content": [block] }, "toolUseResult": { "usage": usage } });
    let lines = read(
        "claude",
        &[
            ("sessions/a.jsonl", vec![reply("one", 1), result, reply("one", 50), reply("two", 5)]),
            ("sessions/b.jsonl", vec![reply("one", 50), reply("two", 8), reply("three", 6)]),
            ("sessions/c/subagents/workflows/run/agent-1.jsonl", vec![reply("sub", 9)]),
        ],
    );
    #[rustfmt::skip]
    assert_eq!(lines, [
        "# a", "big [1, 20, 3, 4, 50]", "Bash: ls", "big [1, 20, 3, 4, 5]",
        "# b", "big [0, 0, 0, 0, 3] Remainder", "big [1, 20, 3, 4, 6]",
        "# agent-1 of c", "big [1, 20, 3, 4, 9]",
    ]);
}

#[test]
fn claude_bills_an_advisor_once_as_its_own_model() {
    let mut advised = reply("one", 5);
    advised["message"]["usage"]["iterations"] = json!([
        { "type": "message", "input_tokens": 1, "output_tokens": 5 },
        { "type": "advisor_message", "model": "wise", "input_tokens": 70, "output_tokens": 30 },
    ]);
    let lines = read("claude", &[("sessions/a.jsonl", vec![advised.clone(), advised])]);
    assert_eq!(lines, ["# a", "big [1, 20, 3, 4, 5]", "wise [70, 0, 0, 0, 30] Aside"]);
}

#[test]
fn claudes_totals_add_only_what_no_record_holds() {
    let files = |model| {
        folder(&[
            ("a.jsonl", vec![reply("one", 5), totals(model, 1, 5), totals(model, 100, 40)]),
            ("b/a/subagents/agent-1.jsonl", vec![reply("sub", 9)]),
            ("c.jsonl", vec![reply("fork", 6), totals(model, 101, 46)]),
        ])
    };
    let remainders = |model, since| {
        let (lines, _) = scan("claude", &files(model), "", since);
        lines.into_iter().filter(|line| line.ends_with("Remainder")).collect::<Vec<_>>()
    };
    assert_eq!(remainders("big[1m]", None), ["big [98, 0, 0, 0, 26] Remainder"]);
    assert_eq!(remainders("big-by-another-name", None), [""; 0]);
    assert_eq!(remainders("big", Timestamp::from_second(2).ok()), [""; 0]);
}

#[test]
fn torn_and_unknown_records_are_counted_and_skipped() {
    let folder = folder(&[]);
    let long = "x".repeat(rtk_transcripts::MAX_RECORD_BYTES);
    let (first, last) = (reply("one", 5), reply("two", 6));
    let text =
        format!("\u{feff}{first}\r\n\r\n{{\"type\":\"new\"}}\n[]\n\"{long}\"\n{last}\n{{\"type\":\"assi");
    fs::write(folder.path().join("a.jsonl"), text).unwrap();
    let (lines, skipped) = scan("claude", &folder, "", None);
    assert_eq!(lines, ["# a", "big [1, 20, 3, 4, 5]", "big [1, 20, 3, 4, 6]"]);
    assert_eq!((skipped.torn, skipped.unknown), (2, 2));
}

#[test]
fn codex_counts_running_totals_once_across_forks_and_the_archive() {
    let record = |kind: &str, payload: Value| json!({ "type": kind, "payload": payload });
    let meta =
        |id: &str, from: Option<&str>| record("session_meta", json!({ "id": id, "forked_from_id": from }));
    let usage = |times: u64| json!({ "input_tokens": 100 * times, "cached_input_tokens": 60 * times, "output_tokens": 10 * times });
    let total = |times| {
        let info = json!({ "total_token_usage": usage(times), "last_token_usage": usage(1) });
        record("event_msg", json!({ "type": "token_count", "info": info }))
    };
    let model = || record("turn_context", json!({ "model": "big" }));
    let call = json!({ "type": "function_call", "call_id": "1", "name": "exec_command", "arguments": r#"{"cmd":"ls"}"# });
    let output = json!({ "type": "function_call_output", "call_id": "1", "output": "file" });
    let [call, output] = [call, output].map(|item| record("response_item", item));
    let response = record("token_usage_record", json!({ "response_id": "new", "usage": usage(1) }));
    let lines = read(
        "codex",
        &[
            ("archived_sessions/a.jsonl", vec![meta("a", None), model(), call, output, total(1), total(1)]),
            ("sessions/b.jsonl", vec![meta("b", Some("a")), model(), total(1), response, total(2)]),
            ("sessions/c.jsonl", vec![meta("c", Some("b")), model(), total(1), total(2), total(3)]),
            ("sessions/d.jsonl", vec![meta("unrelated", None), model(), total(1)]),
        ],
    );
    let one = "big [40, 60, 0, 0, 10]";
    assert_eq!(lines, ["# a", one, "exec_command: ls", "# b", one, "# c", one, "# unrelated", one]);
    assert_eq!(scan("codex", &folder(&[("a.jsonl.zst", vec![])]), "", None).1.unreadable.len(), 1);
}

#[test]
fn gemini_counts_a_message_once_with_its_thoughts() {
    let tokens = json!({ "input": 100, "cached": 60, "tool": 2, "output": 10, "thoughts": 5 });
    let message = |id: &str| json!({ "type": "gemini", "id": id, "model": "big", "tokens": tokens });
    let lines = read(
        "gemini",
        &[
            ("sessions/p/chats/a.json", vec![json!({ "sessionId": "a", "messages": [message("one")] })]),
            (
                "sessions/p/chats/b.jsonl",
                vec![json!({ "sessionId": "b" }), message("one"), message("two"), message("two")],
            ),
        ],
    );
    assert_eq!(lines, ["# a", "big [42, 60, 0, 0, 15]", "# b", "big [42, 60, 0, 0, 15]"]);
}

#[test]
fn copilots_old_totals_are_cumulative() {
    let shutdown = |input: u64| {
        let usage =
            json!({ "inputTokens": input, "cacheReadTokens": 60, "cacheWriteTokens": 5, "outputTokens": 10 });
        json!({ "type": "session.shutdown", "data": { "modelMetrics": { "big": { "usage": usage } } } })
    };
    let lines = read("copilot", &[("sessions/a/events.jsonl", vec![shutdown(100), shutdown(300)])]);
    assert_eq!(lines, ["# a", "big [235, 60, 5, 0, 10] Remainder"]);
}

#[test]
fn pi_counts_its_own_requests_and_no_copy() {
    let usage = json!({ "input": 1, "cacheRead": 20, "cacheWrite": 7, "cacheWrite1h": 4, "output": 5 });
    let session = |id: &str| json!({ "type": "session", "id": id });
    let reply = json!({ "type": "message", "id": "1", "message": { "role": "assistant", "model": "big", "usage": usage } });
    let summary = json!({ "type": "branch_summary", "id": "2", "usage": usage });
    let warming = json!({ "type": "usage", "id": "3", "model": "small", "usage": usage });
    let lines = read(
        "pi",
        &[
            ("sessions/a.jsonl", vec![session("a"), reply.clone()]),
            ("sessions/b.jsonl", vec![session("b"), reply, summary, warming]),
        ],
    );
    assert_eq!(
        lines,
        ["# a", "big [1, 20, 3, 4, 5]", "# b", "big [1, 20, 3, 4, 5] Aside", "small [1, 20, 3, 4, 5] Aside"]
    );
}

#[test]
fn opencode_counts_neither_a_forks_rows_nor_migrated_ones_again() {
    let folder = folder(&[]);
    let tokens = json!({ "input": 1, "output": 5, "reasoning": 2, "cache": { "read": 20, "write": 3 } });
    let message = |at: u64| json!({ "time": { "created": at }, "modelID": "big", "model": { "id": "big" }, "tokens": tokens });
    let (first, second, third) = (message(1), message(2), message(3));
    let step = json!({ "type": "step-finish", "tokens": tokens });
    let rows = format!(
        "CREATE TABLE session (id, time_created);
         CREATE TABLE message (id, session_id, time_created, data);
         CREATE TABLE part (id, message_id, time_created, data);
         CREATE TABLE session_v2 (id, time_created, tokens_input);
         CREATE TABLE session_message (session_id, type, seq, time_created, data);
         INSERT INTO session VALUES ('old', 1), ('fork', 2), ('moved', 3);
         INSERT INTO message VALUES (1, 'old', 1, '{first}'), (2, 'fork', 9, '{first}'), (3, 'fork', 10, '{second}'),
                                    (4, 'moved', 3, '{third}');
         INSERT INTO part SELECT id, id, time_created, '{step}' FROM message;
         INSERT INTO session_v2 VALUES ('moved', 3, 31);
         INSERT INTO session_message VALUES ('moved', 'assistant', 1, 3, '{third}');"
    );
    rusqlite::Connection::open(folder.path().join("a.db")).unwrap().execute_batch(&rows).unwrap();
    let one = "big [1, 20, 3, 0, 7]";
    let expected = ["# old", one, "# fork", one, "# moved", one, "unknown [30, 0, 0, 0, 0] Remainder"];
    assert_eq!(scan("opencode", &folder, "a.db", None).0, expected);
}
