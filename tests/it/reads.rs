//! Views of file reads: thin line numbers, and folds in mid-read and across tools.

use serde_json::{Value, json};

use crate::repeats::MARK;
use crate::sandbox::{Sandbox, assert_has};

fn source(name: &str) -> String {
    (1..=200).map(|n| format!("    {name}_{n} = turn(axle, \"{name}\")\n")).collect()
}

fn numbered(text: &str, from: usize, gutter: fn(usize) -> String) -> String {
    text.lines().zip(from..).map(|(line, number)| format!("{}{line}\n", gutter(number))).collect()
}

fn by_claude(text: &str) -> String {
    numbered(text, 1, |number| format!("{number}\t"))
}

fn by_nl(text: &str) -> String {
    numbered(text, 1, |number| format!("{number:>6}\t"))
}

impl Sandbox {
    fn piped(&self, tool: &str, input: &Value, text: &str) -> String {
        let args = ["pipe", "--tool", tool, "--input", &input.to_string(), "--session", "main"];
        self.rtk_with_input(&args, text).succeeded()
    }

    fn claude_reads(&self, path: &str, text: &str) -> String {
        self.piped("Read", &json!({ "file_path": path }), &by_claude(text))
    }
}

#[test]
fn each_clients_read_keeps_its_text_its_notes_and_a_tenth_of_its_numbers() {
    let (sandbox, file) = (Sandbox::new(), source("a"));
    let reminder = "\n<system-reminder>\n1. Be careful.\n</system-reminder>";
    let view = sandbox.piped("Read", &json!({ "file_path": "a" }), &(by_claude(&file) + reminder));
    assert!(
        view.starts_with("1\t    a_1 = turn(axle, \"a\")\n    a_2 ") && view.ends_with(reminder),
        "{view}"
    );
    assert_has(&view, &["\n11\t    a_11 ", "\n    a_199 ", "\n200\t    a_200 "]);
    assert_eq!(sandbox.ledger()[0]["filter"], "line-numbers");

    let view =
        sandbox.piped("Read", &json!({ "file_path": "b" }), &numbered(&file, 1, |n| format!("{n:>6}→")));
    assert_has(&view, &["\n11→    a_11 ", "\n    a_12 "]);

    let (lines, note) =
        (numbered(&file, 41, |n| format!("{n}: ")), "\n(Showing lines 41-240 of 900.)\n</content>");
    let text = format!("<path>/c</path>\n<type>file</type>\n<content>\n{lines}{note}");
    let view = sandbox.piped("read", &json!({ "filePath": "/c", "offset": 41 }), &text);
    assert!(view.starts_with("<content>\n41:     a_1 ") && view.ends_with(note), "{view}");
    assert_has(&view, &["\n51:     a_11 ", "\n    a_12 "]);
}

#[test]
fn numbers_stay_in_a_short_read_in_a_files_own_text_for_programs_and_on_request() {
    let (file, short) = (source("a"), "a\nb\nc\nd\n");
    let sandbox = Sandbox::with(&[("a", &file)]);
    assert_eq!(sandbox.claude_reads("short", short), by_claude(short));
    assert_eq!(sandbox.piped("read", &json!({ "path": "ids" }), &by_claude(&file)), by_claude(&file));
    assert_eq!(sandbox.claude_reads("table.ipynb", &file), by_claude(&file));
    assert_eq!(sandbox.shown("cat saved", &by_nl(&file)), by_nl(&file));
    let both = by_nl(short) + &by_nl(&file);
    assert_eq!(sandbox.shown("nl -ba b; cat other", &both), both);
    for line in ["rtk nl -ba a", "rtk cat -n a", "rtk read -n a"] {
        assert_has(&sandbox.bash(line).stdout, &["\n11\t    a_11 ", "\n    a_12 "]);
        assert_eq!(sandbox.bash(&format!("{line} > out; cat out")).stdout, by_nl(&file), "{line}");
        assert_eq!(sandbox.bash(&format!("{line} | head -500")).stdout, by_nl(&file), "{line}");
    }
    sandbox.global_settings("view.all_line_numbers = true");
    assert_eq!(sandbox.claude_reads("c", &file), by_claude(&file));
    assert_eq!(sandbox.bash("rtk read -n a").stdout, by_nl(&file));
    assert_eq!(sandbox.bash("rtk nl -ba a").stdout, by_nl(&file));
}

#[test]
fn a_read_after_two_edits_folds_in_its_middle_and_asking_again_gives_the_text() {
    let (sandbox, file) = (Sandbox::new(), source("a"));
    sandbox.claude_reads("a", &file);
    sandbox.piped("Edit", &json!({}), "Done");
    let edited = file.replace("    a_50 =", "    check()\n    a_50 =").replace("a_150 =", "b =");
    let view = sandbox.claude_reads("a", &edited);
    assert_has(
        &view,
        &["\n    check()\n", "[lines 53-148, same as shown earlier]\n149\t    a_148 ", "    b = "],
    );
    assert!(!sandbox.claude_reads("a", &edited).contains(MARK));
}

#[test]
fn a_file_is_the_same_to_every_tool_even_among_other_files() {
    let (sandbox, a, b) = (Sandbox::new(), source("a"), source("b"));
    sandbox.claude_reads("a", &a);
    let view = sandbox.shown("nl -ba b | sed -n '1,260p'; nl -ba a", &(by_nl(&b) + &by_nl(&a)));
    assert_has(&view, &["    b_100 ", "[lines 2-200 of a, same as shown earlier]"]);
    assert!(sandbox.claude_reads("b", &b).contains(MARK));
    sandbox.edit();
    assert!(sandbox.shown("sed -n 1,200p b", &b).contains(MARK));
    sandbox.edit();
    // One of these printed nothing, and the output does not say which.
    assert!(!sandbox.shown("nl -ba a; nl -ba copy", &by_nl(&a)).contains(MARK));
}

#[test]
fn a_read_that_starts_inside_a_private_key_is_redacted() {
    let body: String = (0..6)
        .map(|n| format!("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cK{n}\n"))
        .collect();
    let sandbox =
        Sandbox::with(&[("k", &format!("-----BEGIN {0}-----\n{body}-----END {0}-----\n", "PRIVATE KEY"))]);
    let claude = ("Read", json!({ "file_path": "k" }), numbered(&body, 2, |n| format!("{n}\t")));
    let gemini = ("read_file", json!({ "file_path": "k" }), format!("Showing lines 2-7.\n\n{body}"));
    for (tool, input, text) in [claude, gemini] {
        let view = sandbox.piped(tool, &input, &text);
        assert!(!view.contains("MIIE") && view.contains("REDACTED"), "{view}");
    }
    assert!(sandbox.ledger()[0]["redactions"].as_u64() > Some(0));
}

#[test]
fn a_failed_read_is_left_alone_a_shell_tool_is_a_line_and_bad_input_is_named() {
    let (sandbox, file) = (Sandbox::new(), source("a"));
    let failed = ["pipe", "--tool", "Read", "--input", r#"{"file_path":"a"}"#, "--exit", "1"];
    assert_eq!(sandbox.rtk_with_input(&failed, by_claude(&file)).stdout, by_claude(&file));
    assert_eq!(sandbox.piped("Peruse", &json!({ "file_path": "a" }), &by_claude(&file)), by_claude(&file));
    assert_has(&sandbox.piped("bash", &json!({ "command": "nl -ba a" }), &by_nl(&file)), &["\n    a_12 "]);
    assert_eq!(sandbox.rtk_with_input(&failed[..5], b"1\tcaf\xe9\n").stdout, "1\tcaf\u{fffd}\n");
    for (input, error) in [("{", "not valid JSON"), ("[]", "expected a JSON object")] {
        assert_has(&sandbox.rtk(&["pipe", "--tool", "Read", "--input", input]).stderr, &[error]);
    }
}
