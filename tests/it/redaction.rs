//! Secrets through the real binary: their markers from one command to the next, and each way in.

use serde_json::json;

use crate::sandbox::Sandbox;

fn piped(sandbox: &Sandbox, session: &[&str], password: &str) -> String {
    let ran = sandbox.rtk_with_input(&[&["pipe"], session].concat(), format!("DB_PASSWORD={password}\n"));
    ran.stdout.trim_end().replace("DB_PASSWORD=[REDACTED_", "")
}

#[test]
fn a_secret_keeps_its_marker_within_a_conversation_or_else_a_project() {
    let sandbox = Sandbox::new();
    sandbox.rtk_with_input(&["pipe"], "no secret\n");
    let numbers = sandbox.data().join("markers-v1");
    assert!(!numbers.exists());
    for (session, values) in [
        (&["--session", "a"][..], ["hunter2", "hunter3", "hunter2"]),
        (&["--session", "b"], ["hunter3", "hunter2", "hunter3"]),
        (&[], ["hunter4", "hunter2", "hunter4"]),
    ] {
        let shown = values.map(|value| piped(&sandbox, session, value));
        assert_eq!(shown, ["PASSWORD]", "PASSWORD_2]", "PASSWORD]"]);
    }
    for file in numbers.read_dir().unwrap().flatten() {
        assert!(!rtk_files::is_open_to_others(&file.path()));
        assert!(!String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).contains("hunter"));
    }
}

#[test]
fn without_a_store_secrets_differ_within_one_output() {
    let sandbox = Sandbox::new();
    sandbox.global_settings("tracking.enabled = false");
    assert_eq!(piped(&sandbox, &[], "hunter2\nDB_PASSWORD=hunter3"), "PASSWORD]\nPASSWORD_2]");
    assert!(!sandbox.data().exists());
}

#[test]
fn an_edit_may_quote_a_marker_under_any_number_but_not_swap_it() {
    let sandbox = Sandbox::with(&[(".env", "A_PASSWORD=hunter2\nB_PASSWORD=hunter3\n")]);
    let from = "B_PASSWORD=[REDACTED_PASSWORD_9]";
    let edit = |to: &str| sandbox.rtk(&["write", "replace", ".env", "--from", from, "--to", to]).stderr;
    assert!(edit("B_PASSWORD=[REDACTED_PASSWORD]").contains("redaction marker"));
    assert_eq!(edit("C_PASSWORD=[REDACTED_PASSWORD_9]"), "");
    assert_eq!(sandbox.read(".env"), "A_PASSWORD=hunter2\nC_PASSWORD=hunter3\n");
}

#[test]
fn every_way_of_reading_a_file_knows_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("config/db.yml", "host: db\npassword: swordfish\n");
    sandbox.write("tests/test_db.py", "password = \"Summer2024x\"\n");
    sandbox.bash("git init -q && git add .");
    for line in [
        "rtk read config/db.yml tests/test_db.py",
        "cat config/db.yml tests/test_db.py | rtk pipe --command 'cat config/db.yml tests/test_db.py'",
        "rtk pack | rtk pipe --command 'rtk pack'",
        "rtk grep -rn password config tests",
        "rtk git diff --cached",
        "rtk rgai password",
    ] {
        let shown = sandbox.bash(&format!("{line} 2>&1")).stdout;
        assert!(shown.contains("password: [REDACTED_PASSWORD]"), "{line}: {shown}");
        // Joined with no header between them, both files are read as settings.
        assert!(line.starts_with("cat") || shown.contains("Summer2024x"), "{line}: {shown}");
    }
    let edit = ["write", "replace", "config/db.yml", "--from", "host: db", "--to", "host: db2", "--dry-run"];
    assert!(sandbox.rtk(&edit).stdout.contains(" password: [REDACTED_PASSWORD]"));
    assert_eq!(sandbox.bash("grep -rl swordfish \"$HOME/.local\" .rtk").stdout, "");
}

#[test]
fn claudes_own_read_and_grep_know_the_files_name() {
    let sandbox = Sandbox::new();
    let entry = "db:5432:app:alice:swordfish";
    let file =
        json!({ "type": "text", "file": { "filePath": "/h/.pgpass", "content": entry, "startLine": 1 } });
    for (tool, input, response) in [
        ("Read", json!({ "file_path": "/h/.pgpass" }), file),
        ("Grep", json!({ "path": "/h/.pgpass" }), json!({ "content": format!("3:{entry}") })),
        ("Grep", json!({}), json!({ "content": format!(".pgpass:3:{entry}") })),
    ] {
        let payload = json!({
            "hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": input, "tool_response": response,
        });
        let reply = sandbox.rtk_with_input(&["hook", "claude"], payload.to_string()).stdout;
        assert!(reply.contains("app:alice:[REDACTED_PASSWORD]\""), "{payload}: {reply}");
    }
}

#[test]
fn a_secret_variable_is_hidden_wherever_a_command_prints_it() {
    let sandbox = Sandbox::with_tool("deploy", "echo \"trying $DB_PASSWORD\"");
    let ran = sandbox.bash("DB_PASSWORD=Summer2024x rtk deploy 2>&1");
    assert_eq!(ran.stdout, "trying [REDACTED_PASSWORD]\n");
}

#[test]
fn only_global_settings_can_allow_a_value() {
    let sandbox = Sandbox::new();
    let settings = "redaction.allow = ['hunter2']";
    sandbox.write(".rtk.toml", settings);
    assert_eq!(piped(&sandbox, &[], "hunter2"), "PASSWORD]");
    sandbox.global_settings(settings);
    assert_eq!(piped(&sandbox, &[], "hunter2"), "DB_PASSWORD=hunter2");
}
