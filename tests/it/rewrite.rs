//! `rtk rewrite`. The lines of the case table are destructive: they are only ever given to `rewrite`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::{Value, json};

use crate::sandbox::{RTK, Sandbox, run};

fn permissions(rules: Value) -> String {
    json!({ "permissions": rules }).to_string()
}

#[test]
fn the_case_table_holds_with_the_real_registry() {
    let sandbox = Sandbox::new();
    for row in include_str!("../../crates/shell/tests/fixtures/rewrite.jsonl").lines() {
        let case: Value = serde_json::from_str(row).unwrap();
        let ran = sandbox.rtk(&["rewrite", case["command"].as_str().unwrap()]);
        let (code, stdout) = match (case["expect"].as_str().unwrap(), case["to"].as_str()) {
            ("rewrite", Some(line)) => (3, format!("{line}\n")),
            ("rewrite", None) => (3, case["to_prefix"].as_str().unwrap().to_owned()),
            ("leave", _) => (1, String::new()),
            _ => (2, String::new()),
        };
        assert!(ran.code == code && ran.stdout.starts_with(&stdout), "{row}\n{ran:?}");
        assert_eq!((ran.stdout.is_empty(), ran.stderr.is_empty()), (code != 3, code != 2), "{row}");
    }
}

#[test]
fn rules_from_every_settings_file_decide_the_status() {
    let sandbox = Sandbox::new();
    sandbox
        .write(sandbox.home.join(".claude/settings.json"), permissions(json!({ "allow": ["Bash(git:*)"] })));
    sandbox.write(".claude/settings.json", permissions(json!({ "ask": ["Bash(git commit:*)"] })));
    sandbox.write(".claude/settings.local.json", permissions(json!({ "deny": ["Bash(git push:*)"] })));
    for (line, code) in [
        ("git status", 0),
        ("git status && make", 3),
        ("A=1 git status", 3),
        ("git commit -m x", 3),
        ("git log | wc -l", 1),
        ("git status; git push | tail", 2),
        ("rtk proxy git push", 2),
    ] {
        assert_eq!(sandbox.rtk(&["rewrite", line]).code, code, "{line}");
    }
    assert!(sandbox.rtk(&["rewrite", "git push"]).stderr.contains("Bash(git push:*)"));
    assert_eq!(sandbox.bash("mkdir deep && cd deep && rtk rewrite 'git push'").code, 2);
    assert_eq!(sandbox.bash("export CLAUDE_PROJECT_DIR=$PWD; cd ..; rtk rewrite 'git push'").code, 2);
    assert_eq!(sandbox.bash("CLAUDE_CONFIG_DIR=$PWD/none rtk rewrite 'git status'").code, 3);
}

#[test]
fn settings_exclude_commands_and_only_global_ones_lift_guardrails() {
    let sandbox = Sandbox::with(&[(".rtk.toml", "[guardrails]\nenabled = false\n")]);
    sandbox.global_settings("[hooks]\nexclude_commands = ['curl']\n");
    assert_eq!(sandbox.rtk(&["rewrite", "--", "curl x; ls"]).stdout, "curl x; rtk ls\n");
    let refused = sandbox.rtk(&["rewrite", "git push -f"]);
    assert!(refused.code == 2 && refused.stderr.contains("--force-with-lease"), "{refused:?}");
    sandbox.global_settings("[guardrails]\nenabled = false\n");
    assert_eq!(sandbox.rtk(&["rewrite", "git push -f"]).code, 3);
}

#[test]
fn a_line_that_is_left_alone_is_still_guarded() {
    let sandbox = Sandbox::new();
    let code = |disabled: &str, line: &[u8]| {
        run(
            sandbox.command(RTK).env("RTK_DISABLED", disabled).arg("rewrite").arg(OsStr::from_bytes(line)),
            b"",
        )
        .code
    };
    assert_eq!([code("1", b"ls"), code("1", b"git reset --hard")], [1, 2]);
    assert_eq!([code("0", b"ls \xff"), code("0", b"git reset --hard \xff")], [1, 2]);
}

#[test]
fn a_rewritten_read_prints_what_the_original_would() {
    let sandbox = Sandbox::new();
    sandbox.write("my notes", format!("{}\r\n\n\té, and no newline", "line\n".repeat(12)));
    for line in [
        "cat 'my notes'",
        "cat -n my\\ notes",
        "head 'my notes'",
        "head -14 'my notes'",
        "head -n 99 'my notes'",
    ] {
        let rewritten = sandbox.rtk(&["rewrite", line]).stdout;
        assert!(rewritten.starts_with("rtk read "), "{line}");
        assert_eq!(sandbox.bash(&rewritten), sandbox.bash(line), "{line}");
    }
}

#[test]
fn a_command_that_only_may_prompt_is_wrapped() {
    for line in ["git pull", "git merge topic", "terraform apply"] {
        assert_eq!(Sandbox::new().rtk(&["rewrite", line]).stdout, format!("rtk {line}\n"));
    }
}

#[test]
fn a_rewritten_read_meets_the_checks_that_cat_would() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/settings.json",
        permissions(json!({ "allow": ["Bash(cat:*)"], "deny": ["Read(private.txt)"] })),
    );
    for (file, code) in [("notes.txt", 0), ("private.txt", 2), ("../home/notes.txt", 3)] {
        sandbox.write(file, "text\n");
        assert_eq!(sandbox.rtk(&["rewrite", &format!("cat {file}")]).code, code, "{file}");
    }
}

#[test]
fn guardrails_know_where_the_line_would_run() {
    let sandbox = Sandbox::new();
    let (home, project) = (sandbox.home.to_str().unwrap(), sandbox.project.to_str().unwrap());
    for (folder, line, is_refused) in [
        (project, format!("rm -rf {home}"), true),
        (home, "rm -rf *".into(), true),
        (project, "rm -rf *".into(), false),
        (home, format!("cd {project} && rm -rf *"), false),
    ] {
        let rewritten = run(sandbox.command(RTK).args(["rewrite", &line]).current_dir(folder), b"");
        let payload = json!({ "tool_name": "Bash", "cwd": folder, "tool_input": { "command": line } });
        let reply = sandbox.rtk_with_input(&["hook", "claude"], payload.to_string()).stdout;
        assert_eq!([rewritten.code == 2, reply.contains("deny")], [is_refused; 2], "{line} in {folder}");
    }
}
