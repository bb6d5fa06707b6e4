use rtk_sh::{Invocation, rewrite};

use crate::guard::guard;

/// Stands in for the tool registry, which this crate does not depend on.
pub fn wraps(call: &Invocation) -> bool {
    const TOOLS: &str = "git gh cargo go pytest python pnpm npm yarn tsc eslint docker kubectl rg grep find mvn \
        gradle composer php phpunit curl make dotnet ls ruff mypy terraform tree pip wc bash env test";
    TOOLS.split_whitespace().any(|tool| tool == call.program) && !call.has_flag(&["--json", "--jq", "--pdb"])
}

#[test]
fn the_case_table_holds() {
    let table = include_str!("../fixtures/rewrite.jsonl");
    assert!(table.lines().count() >= 130);
    for row in table.lines() {
        let case: serde_json::Value = serde_json::from_str(row).unwrap();
        let line = case["command"].as_str().unwrap();
        let (verdict, text) = match (guard(line), rewrite(line, &wraps, &[])) {
            (Some(_), _) => ("deny", String::new()),
            (None, Some(text)) => ("rewrite", text),
            (None, None) => ("leave", String::new()),
        };
        assert_eq!(verdict, case["expect"], "{row}");
        assert_eq!(text, case["to"].as_str().unwrap_or(&text), "{row}");
        assert!(text.starts_with(case["to_prefix"].as_str().unwrap_or("")), "{row}");
    }
}

/// Each `@` marks where `rtk ` goes; a line with none is left alone.
fn check(marked: &[&str]) {
    for marked in marked {
        let expected = marked.contains('@').then(|| marked.replace('@', "rtk "));
        assert_eq!(rewrite(&marked.replace('@', ""), &wraps, &[]), expected, "{marked}");
    }
}

#[test]
fn a_path_with_a_space_stays_one_program() {
    check(&["@'/opt/my tools/ls'"]);
    assert_eq!(rtk_sh::commands("rtk '/opt/my tools/ls'"), rtk_sh::commands("'/opt/my tools/ls'"));
}

#[test]
fn a_line_with_a_nul_is_left_alone() {
    check(&["git status \0"]);
}

#[test]
fn only_output_that_reaches_the_agent_is_wrapped() {
    check(&[
        "cargo test 2>&1 | @grep FAILED",
        "git log | sort | LC_ALL=C @rg -n fix",
        "git log | grep fix > found.txt",
        "git ls-files | xargs grep -n TODO",
        "git ls-files | while read f; do ls \"$f\"; done",
        "cat <<EOF | grep -c x\nx\nEOF",
        "git status >&2",
        "git status >/dev/null && @ls",
        "cargo build 2>errors.log",
        "@wc -l < notes.txt",
        "grep -c x <<< \"$text\"",
        "cat > a <<EOF\nls\nEOF\n@git add a",
        "(exec >log; ls); @ls",
        "{ exec >log; }; ls",
        "exec 3>trace; @ls",
        "{ @ls; @git status; } 2>&1",
        "case $1 in a|b) @ls;; *) @git status;& esac",
        "while ! @git pull; do sleep 1; done",
        "time (@make; @make check)",
        "coproc git log",
        "diff <(ls a) <(ls b)",
        "function show { ls; }",
    ]);
}

#[test]
fn launchers_keep_their_meaning() {
    check(&[
        "nice -n 5 timeout -s KILL 9 @sudo -u ci make",
        "PATH=bin:$PATH @make",
        "PATH=/usr/bin make",
        "export PATH=/usr/bin; make",
        "env -i make",
        "env -u PATH make",
        "env -u CI @make",
        "exec make",
        "'git' status",
        "$GIT status",
        "@\"$VENV/bin/pytest\" -q",
        "@ls; export RTK_DISABLED=1; ls",
        "env RTK_DISABLED=1 ls",
        "RTK_DISABLED=0 @ls",
        "RTK_DISABLED=1 git log | grep -c fix",
        "git() { echo mine; }; git status; @ls",
        "rtk proxy git status",
        "@python -m myapp.migrate",
        "python -m pdb app.py",
        "python -m pytest --pdb",
    ]);
}

#[test]
fn nothing_becomes_a_shorthand_or_a_command_of_rtk() {
    check(&["grep TODO src", "@grep -r TODO src", "find '*.rs' .", "kubectl pods", "env", "test -f a"]);
}

#[test]
fn cat_and_head_become_read_only_where_it_prints_the_same() {
    for (line, expected) in [
        ("cat 'my notes.md'", "rtk read 'my notes.md'"),
        ("cat -n ~/a.rs 2>/dev/null", "rtk read -n ~/a.rs 2>/dev/null"),
        ("head a", "rtk read --max-lines 10 a"),
        ("head -n 5 a; head -n7 b", "rtk read --max-lines 5 a; rtk read --max-lines 7 b"),
    ] {
        assert_eq!(rewrite(line, &wraps, &[]).as_deref(), Some(expected));
    }
    check(&["cat", "cat a b", "cat *.rs", "cat $file", "cat {a,b}", "cat -", "cat < a", "cat /dev/urandom"]);
    check(&[
        "cat 2>&1 a",
        "sudo cat a",
        "head -n -5 a",
        "head -c 9 a",
        "head -n +2 a",
        "head -5k a",
        "head -5",
    ]);
}

#[test]
fn excluded_names_and_prefixes_are_left() {
    let excluded = ["curl".to_owned(), "git log".to_owned(), "pytest".to_owned(), "cat".to_owned()];
    let line = "A=1 /usr/bin/curl x; git log -1; python -m pytest; cat a; git logs";
    assert_eq!(rewrite(line, &wraps, &excluded), Some(line.replace("git logs", "rtk git logs")));
}
