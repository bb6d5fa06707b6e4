//! The hooks that fold and redact, given payloads shaped as Claude Code 2.1.358 sends them.

use std::fmt::Write;
use std::fs;

use serde_json::{Value, json};

use crate::claude_session::{Session, source};
use crate::sandbox::{assert_has, fake_token};

const FOLD: &str = "shown earlier";

fn having_read() -> (Session, String) {
    let (session, text) = (Session::new(), source(0..60));
    assert!(!session.read(&text, 1).contains(FOLD));
    (session, text)
}

#[test]
fn a_command_is_folded_recalled_and_given_in_full_when_asked_again() {
    let (session, text) = (Session::new(), source(0..60).trim_end().to_owned());
    assert_eq!(session.bash("cat a.rs", &text), text);
    let folded = session.bash("cat a.rs", &text);
    assert!(folded.contains(FOLD) && folded.len() < 400, "{folded}");
    let recall = &folded[folded.rfind("rtk show-log").unwrap()..];
    assert_eq!(session.sandbox.bash(recall).stdout.trim_end(), text);
    assert_eq!(session.bash(recall, &text), text);
    assert_eq!(session.bash("cat a.rs", &text), text);
}

#[test]
fn a_wrapped_commands_fold_names_the_log_of_its_run() {
    let session = Session::new();
    let words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"];
    let facts: String =
        words.iter().flat_map(|a| words.map(|b| format!("the {a} wheel meets the {b} axle\n"))).collect();
    let chatter: String = (0..3000).map(|n| format!("processing unit {n} ... ok\n")).collect();
    let raw = format!("{facts}{chatter}all is well\n");
    session.sandbox.write("printed", &raw);
    session.sandbox.write("check.sh", "cat printed");
    let run = || {
        let script = rtk_sh::quote(&rtk_agents::claude::script_for("sh check.sh")).to_string();
        let wrapped = format!("CLAUDE_CODE_SESSION_ID=s1 rtk claude-shell bash -c {script} 2>&1");
        let view = session.sandbox.bash(&wrapped).stdout;
        assert!(view.len() < raw.len() / 4 && !view.contains(FOLD), "{view}");
        session.bash("sh check.sh", view.trim_end())
    };
    assert!(!run().contains(FOLD));
    let folded = run();
    assert!(folded.contains(FOLD) && folded.contains("all is well"), "{folded}");
    assert!(folded.ends_with("rtk show-log 2") && folded.matches("left out]").count() == 1, "{folded}");
    assert_eq!(session.sandbox.rtk(&["show-log", "2"]).stdout, raw);
    assert!(session.sandbox.rtk(&["show-log", "3"]).stderr.contains("unknown log id"));
}

#[test]
fn a_views_own_last_line_and_its_failures_stay() {
    let session = Session::new();
    let view =
        format!("{}TIMEOUT wheels::turn\n{}[9 lines left out] rtk show-log 7", source(0..20), source(20..40));
    session.bash("./check | tail -99", &view);
    let folded = session.bash("./check | tail -99", &view);
    assert_has(&folded, &[FOLD, "TIMEOUT wheels::turn\n", "[9 lines left out] rtk show-log 7\n"]);
}

#[test]
fn a_read_keeps_true_line_numbers_wherever_the_edits_are() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut folds = 0;
    for _ in 0..25 {
        let (session, text) = having_read();
        let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
        for edit in 0..rng.usize(0..4) {
            lines.insert(rng.usize(..lines.len()), format!("edited({edit});"));
        }
        let skipped = rng.usize(0..10);
        let shown = session.read(&lines[skipped..].join("\n"), skipped + 1);
        let mut covered = Vec::new();
        for (number, line) in shown.lines().map(|line| line.split_once('\t').unwrap()) {
            let number: usize = number.parse().unwrap();
            let Some(note) = line.strip_prefix("[rtk: lines ") else {
                assert_eq!(line, lines[number - 1], "{shown}");
                covered.extend((!line.is_empty()).then_some(number));
                continue;
            };
            let (from, to) = note.split(' ').next().unwrap().split_once('-').unwrap();
            let range = from.parse().unwrap()..=to.parse().unwrap();
            assert!(range.contains(&number), "{shown}");
            let is_told = |n: usize| !lines[n - 1].starts_with("edited");
            assert!(range.clone().all(is_told), "{shown}");
            covered.extend(range);
            folds += 1;
        }
        assert_eq!(covered, (skipped + 1..lines.len()).collect::<Vec<_>>(), "{shown}");
    }
    assert!(folds > 20, "{folds}");
}

#[test]
fn only_an_edit_ends_asking_again() {
    let (session, text) = having_read();
    assert!(session.read(&text, 1).contains(FOLD));
    session.deliver("Edit", &json!({}), "updated");
    let mut with_edit = text.clone();
    with_edit.push_str("more();\n");
    assert!(session.read(&with_edit, 2).contains(FOLD));
    session.deliver("Glob", &json!({}), "a.rs");
    assert!(!session.read(&with_edit, 2).contains(FOLD));
}

#[test]
fn nothing_is_folded_past_a_doubt() {
    fn usage(session: &Session, prompt: u32, output: u32) {
        let usage = json!({ "input_tokens": 3, "cache_read_input_tokens": prompt, "output_tokens": output });
        session.transcribe(&json!({ "type": "assistant", "message": { "usage": usage } }));
    }
    fn other_hook(session: &Session, matcher: &str) {
        let group = json!({ "matcher": matcher, "hooks": [{ "type": "command", "command": "mine" }] });
        session
            .sandbox
            .write(".claude/settings.json", json!({ "hooks": { "PostToolUse": [group] } }).to_string());
    }
    fn plugin_with_hook(Session { sandbox, .. }: &mut Session) {
        let installed =
            json!({ "plugins": { "mine@shop": [{ "installPath": sandbox.project.join("mine") }] } });
        sandbox.write(sandbox.home.join(".claude/plugins/installed_plugins.json"), installed.to_string());
        sandbox.write(".claude/settings.json", r#"{"enabledPlugins": {"mine@shop": true}}"#);
        sandbox.write(
            "mine/hooks/hooks.json",
            r#"{"hooks": {"PostToolUse": [{"hooks": [{"command": "hide"}]}]}}"#,
        );
    }
    type Happening = fn(&mut Session);
    let doubts: [(&str, Happening); 16] = [
        ("another session", |session| session.common["session_id"] = json!("s2")),
        ("a subagent", |session| session.common["agent_id"] = json!("a1")),
        ("a new prompt, as after a rewind", |session| session.common["prompt_id"] = json!("p2")),
        ("a client that names no prompt", |session| session.common["prompt_id"] = Value::Null),
        ("resumed", |session| _ = session.hook("SessionStart", json!({ "source": "resume" }))),
        ("compacting", |session| _ = session.hook("PreCompact", json!({ "trigger": "auto" }))),
        ("compacted", |session| _ = session.hook("PostCompact", json!({ "trigger": "auto" }))),
        ("cleared", |session| {
            session.transcribe(&json!({ "type": "system", "subtype": "microcompact_boundary" }))
        }),
        ("shrunk", |session| [9000, 4000].into_iter().for_each(|size| usage(session, size, 1))),
        ("much written", |session| usage(session, 9000, 60_000)),
        ("much fetched", |session| session.deliver("WebFetch", &json!({}), &source(100..9000))),
        ("no transcript", |session| fs::remove_file(session.transcript()).unwrap()),
        ("another hook", |session| other_hook(session, "Edit|Read")),
        ("another hook's pattern", |session| other_hook(session, "R.*")),
        ("a plugin's hook", plugin_with_hook),
        ("turned off", |session| session.sandbox.global_settings("repeats.enabled = false")),
    ];
    for (name, happen) in doubts {
        let (mut session, text) = having_read();
        happen(&mut session);
        assert!(!session.read(&text, 1).contains(FOLD), "{name}");
    }

    let (session, text) = having_read();
    other_hook(&session, "Edit|Write");
    [4000, 9000].into_iter().for_each(|size| usage(&session, size, 100));
    assert!(session.read(&text, 1).contains(FOLD));
}

#[test]
fn only_what_was_delivered_counts_as_shown() {
    let (text, input) = (source(0..60), json!({ "command": "cat a.rs" }));
    let session = Session::new();
    session.deliver("Bash", &input, &format!("<persisted-output>\n{}</persisted-output>", source(0..2)));
    assert!(!session.bash("cat a.rs", &text).contains(FOLD));
    assert_eq!(session.finish("Bash", &input, json!({ "stdout": text, "persistedOutputPath": "/x" })), None);
    assert_eq!(session.finish("Bash", &input, json!({ "stdout": text, "backgroundTaskId": "b1" })), None);

    // Something else replaced a folded result.
    let longer = source(0..120);
    assert!(session.finish("Bash", &input, json!({ "stdout": longer })).is_some());
    session.deliver("Bash", &input, "withheld");
    assert!(!session.bash("tail -60 a.rs", &source(60..120)).contains(FOLD));

    let failed = Session::new();
    failed.deliver("Bash", &json!({ "command": "cat a.rs; false" }), &format!("Exit code 1\n{text}"));
    assert!(failed.bash("cat a.rs", &text).contains(FOLD));
}

#[test]
fn native_reads_and_searches_are_redacted() {
    let session = Session::new();
    let line = format!("token = \"{}\"", fake_token());
    assert_eq!(session.read(&format!("a\n{line}\nb"), 7), "7\ta\n8\ttoken = \"[REDACTED_API_KEY]\"\n9\tb");
    let found =
        session.finish("Grep", &json!({}), json!({ "mode": "content", "content": format!("a:8:{line}") }));
    assert_eq!(found, Some(json!({ "mode": "content", "content": "a:8:token = \"[REDACTED_API_KEY]\"" })));

    let mut rng = fastrand::Rng::with_seed(1);
    let body: Vec<String> = (0..8).map(|_| (0..64).map(|_| rng.alphanumeric()).collect()).collect();
    let mut key = format!("-----BEGIN {} KEY-----\n", "PRIVATE");
    write!(key, "{}\n-----END PRIVATE KEY-----\n", body.join("\n")).unwrap();
    session.sandbox.write("a.rs", key);
    let shown = session.read(&body[3..6].join("\n"), 5);
    assert!(shown.lines().count() == 3 && body.iter().all(|line| !shown.contains(line)), "{shown}");
}

#[test]
fn a_marker_never_overwrites_its_secret() {
    let session = Session::new();
    session.sandbox.write("secret.py", format!("debug = 1\r\ntoken = \"{}\"\r\n", fake_token()));
    session.sandbox.write("notes.md", "Markers\n");
    let marked = "token = \"[REDACTED_API_KEY]\"";
    for (file, old, new, is_refused) in [
        ("secret.py", None, marked, true),
        ("secret.py", Some(marked), "key = \"[REDACTED_API_KEY]\"", true),
        ("secret.py", Some("debug = 1"), "debug = 2", false),
        ("secret.py", Some("debug = 1"), "# rtk shows [REDACTED_API_KEY]", false),
        ("secret.py", None, "token = None", false),
        ("notes.md", None, marked, false),
        ("new.md", None, marked, false),
    ] {
        let path = session.sandbox.project.join(file);
        let call = match old {
            Some(old) => {
                json!({ "tool_name": "Edit", "tool_input": { "file_path": path, "old_string": old, "new_string": new } })
            }
            None => json!({ "tool_name": "Write", "tool_input": { "file_path": path, "content": new } }),
        };
        let reply = session.hook("PreToolUse", call);
        assert_eq!(
            reply["permissionDecision"],
            if is_refused { json!("deny") } else { Value::Null },
            "{file} {new}"
        );
        assert!(!is_refused || reply["permissionDecisionReason"].as_str().unwrap().contains("line 2 of"));
    }
}

#[test]
fn the_read_tool_and_the_shell_read_the_same_file() {
    let (session, text) = having_read();
    assert!(!session.bash("cat b.rs", &text).contains(FOLD));
    assert!(session.bash("cat ./a.rs", &text).contains("of a.rs, same as shown earlier"));

    let session = Session::new();
    session.bash(
        "cat -n b.rs",
        &text.lines().zip(1..).map(|(line, n)| format!("{n:>6}\t{line}\n")).collect::<String>(),
    );
    assert!(!session.read(&text, 1).contains(FOLD));
}

#[test]
fn paths_are_relative_to_where_a_command_started() {
    // The hooks after a command name the folder that it has changed to.
    let changing_to = |session: &mut Session, folder: &str, line: &str, text: &str| {
        session.hook("PreToolUse", session.call("Bash", &json!({ "command": line }), Value::Null));
        session.common["cwd"] = json!(session.sandbox.project.join(folder));
        session.bash(line, text)
    };
    let (mut session, text) = having_read();
    assert!(!changing_to(&mut session, "sub", "cd sub && cat a.rs", &text).contains(FOLD));
    assert!(changing_to(&mut session, "", "cd .. && cat sub/a.rs", &text).contains(FOLD));
}
