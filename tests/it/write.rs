//! `rtk write`: what each command does to a file's bytes, and what it says.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, fake_token};

fn replace(sandbox: &Sandbox, from: &str, to: &str, more: &[&str]) -> Ran {
    sandbox.rtk(&[&["write", "replace", "f", "--from", from, "--to", to], more].concat())
}

fn edited(content: impl AsRef<[u8]>, from: &str, to: &str, more: &[&str]) -> (Ran, Vec<u8>) {
    let sandbox = Sandbox::new();
    sandbox.write("f", content);
    (replace(&sandbox, from, to, more), fs::read(sandbox.project.join("f")).unwrap())
}

fn refusal(content: impl AsRef<[u8]>, from: &str, to: &str) -> String {
    let (ran, bytes) = edited(&content, from, to, &[]);
    assert_eq!((ran.code, ran.stdout.as_str(), &bytes[..]), (1, "", content.as_ref()), "{from}");
    ran.stderr
}

#[test]
fn arguments_are_literal_and_every_other_byte_stays() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let cases: &[(&[u8], &str, &str, &[u8])] = &[
        (b"a --flag b", "--flag", "--", b"a -- b"),
        (br"x\n.* y", r"\n.*", r"$1 \1 & \t", br"x$1 \1 & \t y"),
        (b"a\r\nb\r\nc\r\n", "a\nb\n", "a\nx\ny\n", b"a\r\nx\r\ny\r\nc\r\n"),
        (b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc"),
        (b"a\r\nb\nc\r\n", "a\nb\nc", "a\nb\nC", b"a\r\nb\nC\r\n"),
        (b"a\r\nb\r\n", "\nb", "", b"a\r\n"),
        (b"a\nb\n", "a\r\nb", "x\r\ny", b"x\ny\n"),
        (b"a\r\nb\n", "\r\n", "\n", b"a\nb\n"),
        (b"\xef\xbb\xbfa = 1\n", "a", "é", b"\xef\xbb\xbf\xc3\xa9 = 1\n"),
        (b"un caf\xe9 x\n", "café", "thé €", b"un th\xe9 \x80 x\n"),
        (b"caf\xe9 \x81 x\n", "x", "y", b"caf\xe9 \x81 y\n"),
        (b"\xc3\xa9\xc3\xa9 \xff x", "x", "y", b"\xc3\xa9\xc3\xa9 \xff y"),
        (&utf16("\u{feff}é\r\nb\r\n"), "é\nb", "🦀\nc", &utf16("\u{feff}🦀\r\nc\r\n")),
    ];
    for &(before, from, to, after) in cases {
        let (ran, bytes) = edited(before, from, to, &[]);
        assert_eq!(
            (ran.stdout.as_str(), &bytes[..]),
            ("ok replace: 1 occurrence(s)\n", after),
            "{from:?} {ran:?}"
        );
    }
}

#[test]
fn a_refusal_says_what_to_do_next() {
    let text = "fn main() {\n\tlet total = 1;\n    run(total);\n}\n";
    assert!(refusal(text, "let totl = 1;", "").ends_with("The nearest line:\n2: \tlet total = 1;\n"));
    let block = refusal(text, "fn main() {\n    let total = 1;", "");
    assert!(block.contains("differs in its line 2 (only white space differs):\n2: \tlet"), "{block}");
    assert!(
        refusal(text, "total", "")
            .contains("2 matches, at lines 2, 3. Quote more text around one, or pass --all")
    );
    assert!(refusal("aaa", "aa", "b").contains("2 matches"));
    assert!(refusal(text, "", "x").contains("empty"));
    assert!(refusal(b"caf\xe9 x", "x", "日").contains("which has no '日'"));
    assert!(refusal(b"\x89PNG x", "x", "y").contains("PNG image"));
    assert_eq!(edited(text, "total", "n", &["--all"]).0.stdout, "ok replace: 2 occurrence(s)\n");
}

#[test]
fn a_dry_run_is_a_diff_that_patch_applies() {
    let sandbox = Sandbox::new();
    let text = format!("x\n{}x\n{}x", "same\n".repeat(9), "more\n".repeat(2));
    sandbox.write("f", &text);
    let ran = replace(&sandbox, "x", "y\nz", &["--all", "--dry-run", "--quiet"]);
    assert_eq!(sandbox.read("f"), text);
    sandbox.write("diff", ran.stdout);
    assert_eq!(sandbox.bash("git apply -p0 diff").code, 0);
    assert_eq!(sandbox.read("f"), text.replace('x', "y\nz"));
}

#[test]
fn the_reported_hash_and_time_are_the_next_conditions() {
    let sandbox = Sandbox::with(&[("f", "1")]);
    let report: Value = serde_json::from_str(&replace(&sandbox, "1", "2", &["--json"]).stdout).unwrap();
    let [hash, mtime] = ["hash", "mtime"].map(|field| report[field].as_str().unwrap());
    assert_eq!(hash, "d4735e3a265e16eee03f59718b9b5d03019c07d8b6c51f90da3a666eec13ab35");
    let seconds = mtime.split('.').next().unwrap();
    let same = replace(&sandbox, "2", "2", &["--if-mtime", seconds]);
    assert_eq!(same.stdout, "ok replace: 1 occurrence(s), unchanged\n");
    assert!(replace(&sandbox, "2", "3", &["--if-mtime", "5"]).stderr.contains(mtime));
    assert_eq!(replace(&sandbox, "2", "3", &["--if-hash", hash, "--if-mtime", mtime, "-q"]).stdout, "");
    let stale = replace(&sandbox, "3", "4", &["--if-hash", hash, "--output", "json"]);
    assert_eq!((stale.code, sandbox.read("f").as_str()), (1, "3"));
    assert_eq!(serde_json::from_str::<Value>(&stale.stdout).unwrap()["code"], "changed");
}

#[test]
fn a_marker_never_takes_the_place_of_its_secret() {
    let (token, marker) = (fake_token(), "[REDACTED_API_KEY]");
    let text = format!("a = 1\r\nkey = \"{token}\"\r\nb = 2\r\n");
    let (ran, bytes) = edited(
        &text,
        &format!("a = 1\nkey = \"{marker}\"\nb = 2"),
        &format!("a = 3\n  key = \"{marker}\" # new\nb = 4"),
        &[],
    );
    assert_eq!(bytes, format!("a = 3\r\n  key = \"{token}\" # new\r\nb = 4\r\n").as_bytes(), "{ran:?}");
    for (from, to) in [(token.as_str(), marker), (marker, "x"), (marker, &format!("{marker} {marker}"))] {
        assert!(refusal(&text, from, to).contains("redaction marker"), "{to}");
    }
    for shown in [edited(&text, "b = 2", "b = 3", &["--dry-run"]).0.stdout, refusal(&text, "key = 'gh", "")] {
        assert!(shown.contains(marker) && !shown.contains(&token), "{shown}");
    }
    assert_eq!(edited(format!("see {marker}"), &format!("see {marker}"), marker, &[]).1, marker.as_bytes());

    let sandbox = Sandbox::new();
    sandbox.write("f.toml", &text);
    assert_eq!(sandbox.rtk(&["write", "set", "f.toml", "--key", "key", "--value", marker]).code, 1);
    assert_eq!(sandbox.read("f.toml"), text);
}

#[test]
fn a_diff_hides_a_secret_that_the_edit_makes_hard_to_know() {
    let renamed = edited("DB_PASSWORD=hunter2hunter2\n", "DB_PASSWORD", "Y", &["--dry-run"]).0.stdout;
    assert!(renamed.contains("+Y=[REDACTED_SECRET]\n"), "{renamed}");
    let token = fake_token();
    let cut = edited(format!("use {token} here\n"), &token[..4], "", &["--dry-run"]).0.stdout;
    assert!(cut.contains("+use [REDACTED_SECRET] here\n"), "{cut}");
}

#[test]
fn blocks_come_from_arguments_files_or_stdin() {
    let sandbox = Sandbox::with(&[("f", "- a\n- b\n"), ("old", "- A\n- b\n")]);
    assert_eq!(sandbox.rtk(&["write", "patch", "f", "--from", "- a\n", "--new", "- A\n"]).code, 0);
    let ran = sandbox.rtk_with_input(&["write", "patch", "f", "--old-file", "old", "--new-file", "-"], "c\n");
    assert_eq!((ran.stdout.as_str(), sandbox.read("f").as_str()), ("ok patch: 1 occurrence(s)\n", "c\n"));
}

#[test]
fn a_batch_is_all_or_nothing() {
    let sandbox = Sandbox::with(&[("f", "a"), ("sub/p.json", "{\"v\": \"1.0\"} // note\n")]);
    let plan = |last: &str| {
        json!([
            {"op": "replace", "file": "f", "from": "a", "to": "b"},
            {"op": "set", "file": "sub/p.json", "key": "v", "value": "2.0"},
            {"op": "patch", "file": "sub/../f", "old": last, "new": "c"},
        ])
        .to_string()
    };
    let ran = sandbox.rtk_with_input(&["write", "batch", "--plan", "-"], plan("a"));
    assert!(ran.code == 1 && ran.stderr.starts_with("rtk: op 3: sub/../f: no match"), "{ran:?}");
    let misspelt = sandbox.rtk(&["write", "batch", "--plan", &plan("b").replace("\"new\"", "\"neu\"")]);
    assert!(misspelt.stderr.contains("op 3: unknown field `neu`"), "{misspelt:?}");
    assert_eq!(sandbox.read("f") + &sandbox.read("sub/p.json"), "a{\"v\": \"1.0\"} // note\n");

    sandbox.write("plan", plan("b"));
    assert_eq!(
        sandbox.rtk(&["write", "batch", "--plan", "@plan"]).stdout,
        "ok batch: 3 op(s) in 2 file(s)\n"
    );
    assert_eq!(sandbox.read("f") + &sandbox.read("sub/p.json"), "c{\"v\": \"2.0\"} // note\n");
}

#[test]
fn the_hook_holds_every_edited_file_against_the_rules() {
    let sandbox = Sandbox::new();
    let rules = json!({"deny": ["Edit(/locked/**)", "Read(.env)"], "ask": ["Write(*.lock)"]});
    sandbox.write(".claude/settings.json", json!({ "permissions": rules }).to_string());
    let plan = |file: &str| json!([{"op": "replace", "file": file, "from": "a", "to": "b"}]).to_string();
    sandbox.write("locked/f", "a");
    sandbox.write("plan", plan("locked/f"));
    std::os::unix::fs::symlink("locked/f", sandbox.project.join("link")).unwrap();
    for (line, expected) in [
        ("rtk write replace free --from locked/f --to .env".into(), None),
        ("rtk write replace --from -- --to b locked/f".into(), Some("deny")),
        ("cd locked && rtk -v write --json set f --key a --value b".into(), Some("deny")),
        ("rtk proxy rtk write replace link --from a --to b".into(), Some("deny")),
        ("rtk write patch free --old a --new-file=.env".into(), Some("deny")),
        ("rtk write replace a.lock --from a --to b".into(), Some("ask")),
        ("rtk write replace \"$F\" --from a --to b".into(), Some("ask")),
        ("rtk write batch --plan @plan".into(), Some("deny")),
        ("make-plan | rtk write batch --plan -".into(), Some("ask")),
        (format!("rtk write batch --plan '{}'", plan("locked/f")), Some("deny")),
        (format!("rtk write batch --plan '{}'", plan("free")), None),
        (format!("rtk write batch --plan - <<'E'\n{}\nE", plan("locked/f")), Some("deny")),
        (format!("rtk write batch --plan - <<'E'\n{}\nE", plan("free")), None),
    ] {
        let payload = json!({"tool_name": "Bash", "cwd": sandbox.project, "tool_input": {"command": line}});
        let reply = sandbox.rtk_with_input(&["hook", "claude"], payload.to_string()).stdout;
        let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"].as_str(), expected, "{line}");
    }
}
