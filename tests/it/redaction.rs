//! Secrets through the real binary: their markers from one command to the next, and each way in.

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
    let sandbox = Sandbox::new();
    sandbox.write(".env", "A_PASSWORD=hunter2\nB_PASSWORD=hunter3\n");
    let from = "B_PASSWORD=[REDACTED_PASSWORD_9]";
    let edit = |to: &str| sandbox.rtk(&["write", "replace", ".env", "--from", from, "--to", to]).stderr;
    assert!(edit("B_PASSWORD=[REDACTED_PASSWORD]").contains("redaction marker"));
    assert_eq!(edit("C_PASSWORD=[REDACTED_PASSWORD_9]"), "");
    assert_eq!(sandbox.read(".env"), "A_PASSWORD=hunter2\nC_PASSWORD=hunter3\n");
}
