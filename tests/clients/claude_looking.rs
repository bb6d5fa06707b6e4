//! rtk's read-only commands run unasked exactly where Claude Code's own Read would. No rule here allows them.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::claude::{bash, drive, drive_with, installed};
use crate::client::Shown;
use crate::sandbox::Sandbox;

const OPEN: &str = "spin_wheel";
const CLOSED: &str = "hidden_word";

fn project(settings: Value) -> Sandbox {
    let sandbox = installed(|_| settings);
    assert_eq!(sandbox.bash("/usr/bin/git init").code, 0);
    sandbox.write(
        "src/cart.py",
        format!("def {OPEN}(axle):\n    return axle\n\ndef roll():\n    return {OPEN}(1)\n"),
    );
    sandbox
}

fn closed_source() -> String {
    format!("from src.cart import {OPEN}\n\ndef spin_more():\n    return {OPEN}('{CLOSED}')\n")
}

fn run(sandbox: &Sandbox, flags: &[&str], lines: &[&[&'static str]]) -> Shown {
    let steps = lines.concat().into_iter().map(|line| bash(line, line));
    drive_with(sandbox, flags, "/bin/bash", steps.collect(), Vec::new())
}

#[track_caller]
fn assert_answered(shown: &Shown, lines: &[&str]) {
    for &line in lines {
        let answer = &shown[line];
        assert!(answer.contains("cart.py") || answer.contains("return axle"), "{line}: {answer}");
        assert!(!answer.contains(CLOSED) && !is_refusal(answer), "{line}: {answer}");
    }
}

fn is_refusal(result: &str) -> bool {
    let result = result.to_lowercase();
    ["approv", "permission", "blocked", "can't be checked"].iter().any(|word| result.contains(word))
}

#[track_caller]
fn assert_refused(shown: &Shown, lines: &[&str]) {
    for &line in lines {
        assert!(is_refusal(&shown[line]) && !shown[line].contains("def "), "{line}: {}", shown[line]);
    }
}

const PICKING: &[&str] = &[
    "rtk rgai 'spin wheel'",
    "rtk refs spin_wheel",
    "rtk trace spin_wheel --callers",
    "rtk pack",
    "rtk read --symbol spin_wheel,spin_more",
    "rtk read cart.py:1-2",
];

#[test]
fn looking_runs_unasked_and_all_else_asks() {
    let sandbox =
        project(json!({ "permissions": { "ask": ["Bash(rtk smart:*)"], "deny": ["Bash(rtk deps:*)"] } }));
    sandbox.write("../outside/a.py", closed_source());
    symlink("../outside/a.py", sandbox.project.join("link.py")).unwrap();
    sandbox.write("bin/rtk", "");
    let answered = [
        "rtk read src/cart.py",
        "rtk read src/*.py 2>&1 | head -5",
        "rtk refs roll; grep -n roll src/cart.py && rtk read src/cart.py",
        "cd src && rtk read ../src/cart.py",
    ];
    let refused = [
        "rtk write replace src/cart.py --from axle --to hub",
        "rtk read src/cart.py; rtk write replace src/cart.py --from axle --to hub",
        "rtk read src/cart.py > copy",
        "rtk read src/cart.py | tee copy",
        "rtk read src/cart.py && touch copy",
        "rtk read $(echo src/cart.py)",
        "RTK_DISABLED=1 rtk read src/cart.py",
        "bin/rtk read src/cart.py",
        "rtk cat src/cart.py",
        "rtk read ../outside/a.py",
        "rtk read ../outside/a.py:1-4",
        "rtk read link.py",
        "rtk read *.py",
        "rtk pack ..",
        "cd ../outside && rtk pack",
        "rtk smart src/cart.py",
        "rtk read src/cart.py; rtk deps",
    ];
    let shown = run(&sandbox, &[], &[PICKING, &refused, &answered]);
    assert_answered(&shown, &[PICKING, &answered].concat());
    assert_refused(&shown, &refused);
    assert!(!sandbox.project.join("copy").exists() && !sandbox.read("src/cart.py").contains("hub"));

    let line = "rtk read src/cart.py";
    let shown = drive(&sandbox, "/bin/bash", Vec::new(), vec![bash(line, line)]);
    assert_answered(&shown, &[line]);
}

#[test]
fn a_guarded_file_is_in_no_answer_wherever_its_rule_is() {
    // This hook stands for a user who approves `touch`, and adds a rule and a folder to the session.
    let hook = json!([{ "hooks": [{ "type": "command", "command": "grep -q 'touch begun' && cat ~/reply || true" }] }]);
    let rules = json!({ "deny": ["Read(denied.py)"], "ask": ["Read(asked.py)"] });
    let sandbox = project(json!({ "permissions": rules, "hooks": { "PermissionRequest": hook } }));
    let added = sandbox.project.with_file_name("added");
    sandbox.write(added.join("a.py"), "return axle\n");
    let rule = json!({ "toolName": "Read", "ruleContent": "/session.py" });
    let updates = json!([
        { "type": "addRules", "rules": [rule], "behavior": "deny", "destination": "session" },
        { "type": "addDirectories", "directories": [added], "destination": "session" },
    ]);
    let decision = json!({ "behavior": "allow", "updatedPermissions": updates });
    let reply =
        json!({ "hookSpecificOutput": { "hookEventName": "PermissionRequest", "decision": decision } });
    sandbox.write(sandbox.home.join("reply"), reply.to_string());
    for file in ["denied.py", "asked.py", "flagged.py", "session.py"] {
        sandbox.write(file, closed_source());
    }
    let refused = [
        "rtk read denied.py",
        "rtk read asked.py",
        "rtk read flagged.py",
        "rtk read session.py",
        "rtk read session.py:1-4",
        "rtk read src/cart.py sess*",
    ];
    let answered = ["rtk read ../added/a.py", "cd src && rtk rgai 'spin more'"];
    let flags = ["--disallowedTools", "Read(flagged.py)"];
    let shown = run(&sandbox, &flags, &[&["touch begun"], PICKING, &refused, &answered]);
    assert_answered(&shown, &[PICKING, &answered].concat());
    assert_refused(&shown, &refused);
}

#[test]
fn a_search_of_more_than_the_working_folder_asks() {
    let mut sandbox = project(json!({}));
    sandbox.write("above.py", closed_source());
    sandbox.project.push("src");
    let (answered, refused) = (["rtk read cart.py", "rtk pack"], ["rtk refs spin_wheel"]);
    let shown = run(&sandbox, &[], &[&answered, &refused]);
    assert_answered(&shown, &answered);
    assert_refused(&shown, &refused);
}

#[test]
fn another_program_named_rtk_asks() {
    let sandbox = project(json!({}));
    sandbox.write(sandbox.home.join("other/rtk"), "");
    sandbox.tool(crate::client::LAUNCHER, "PATH=~/other:$PATH exec \"$@\"");
    let lines = ["rtk read src/cart.py"];
    assert_refused(&run(&sandbox, &[], &[&lines]), &lines);
}
