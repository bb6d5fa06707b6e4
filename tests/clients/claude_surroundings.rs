//! Claude Code under settings that bear on rtk: its sandbox, its output limit, another prefix, an uninstall.

use serde_json::json;

use crate::claude::{bash, drive, installed};
use crate::client::assert_short;
use crate::model::Step;
use crate::sandbox::{assert_has, say_skipped};
use crate::scenario;

#[test]
fn views_and_recall_work_in_the_sandbox() {
    for scope in [&["-g"][..], &[]] {
        let sandbox = scenario::sandbox();
        if sandbox.bash("command -v socat && bwrap --ro-bind / / --unshare-all true").code != 0 {
            return say_skipped("Claude Code's sandbox needs bubblewrap and socat");
        }
        let file = sandbox.home.join(".claude/settings.json");
        let confined = json!({ "enabled": true, "failIfUnavailable": true });
        let settings = json!({ "sandbox": confined, "permissions": { "allow": ["Bash"] } }).to_string();
        sandbox.write(&file, &settings);
        let init = |flag| sandbox.rtk(&[&["init", "--agent", "claude", flag], scope].concat()).code;
        assert_eq!(init("--auto-patch"), 0);
        let steps = vec![
            bash("noisy", "frobnicate"),
            bash("recall", "rtk show-log last --grep 'unit 2345 '"),
            bash("task", "rtk context add task Oil the wheel"),
            bash("trust", "rtk trust"),
        ];
        let shown = drive(&sandbox, "/bin/bash", steps, Vec::new());
        assert_short(&shown["noisy"], &["Exit code 3", "FATAL", "rtk show-log "]);
        assert_short(&shown["recall"], &["processing unit 2345 ... ok"]);
        assert_eq!(shown["task"], "added task 1");
        assert_short(&shown["trust"], &["Read-only file system"]);
        assert!(sandbox.ledger().iter().any(|record| record["command"] == "frobnicate"));
        assert_eq!((init("--uninstall"), sandbox.read(&file)), (0, settings));
    }
}

#[test]
fn a_view_fits_the_output_limit_that_is_set() {
    for (mut settings, sizes) in [
        (json!({ "bashOutputMaxChars": 4_000 }), 2_000..4_000),
        (json!({ "env": { "BASH_MAX_OUTPUT_LENGTH": "6000" } }), 3_000..6_000),
        (json!({ "bashOutputMaxChars": 60_000 }), 40_000..60_000),
    ] {
        settings["permissions"] = json!({ "allow": ["Bash"] });
        let sandbox = installed(|_| settings);
        sandbox.add_babble();
        let shown = drive(
            &sandbox,
            "/bin/bash",
            vec![bash("passed", "babble 0"), bash("failed", "babble 3")],
            Vec::new(),
        );
        assert!(sizes.contains(&shown["passed"].len()), "{}", shown["passed"]);
        for text in [&shown["passed"], &shown["failed"]] {
            assert_has(text, &["the very end", "rtk show-log "]);
            assert!(!text.contains("truncated"), "{text}");
        }
    }
}

#[test]
fn a_running_session_outlives_an_uninstall() {
    let sandbox = installed(|_| json!({ "permissions": { "allow": ["Bash"] } }));
    let steps = vec![bash("uninstall", "rtk init -g --uninstall"), bash("after", "echo still here")];
    assert_eq!(drive(&sandbox, "/bin/bash", steps, Vec::new())["after"], "still here");
    assert_eq!(
        sandbox.read(sandbox.home.join(".claude/settings.json")),
        r#"{"permissions":{"allow":["Bash"]}}"#
    );
    assert!(!sandbox.home.join(".claude/rtk").exists());
}

#[test]
fn a_notebook_and_a_command_under_another_prefix_are_redacted() {
    let sandbox = installed(|_| json!({ "permissions": { "allow": ["Bash", "NotebookEdit"] } }));
    scenario::add_leak(&sandbox);
    sandbox.tool("theirs", "exec bash -c \"$1\"");
    let settings = json!({ "env": { "CLAUDE_CODE_SHELL_PREFIX": sandbox.bin.join("theirs") } });
    sandbox.write(".claude/settings.json", settings.to_string());
    let text = sandbox.bash("leak").stdout;
    let outputs = json!([{ "output_type": "stream", "name": "stdout", "text": text }]);
    let source = format!("# {}", text.lines().nth(1).unwrap());
    let cell =
        json!({ "cell_type": "code", "id": "a", "source": source, "outputs": outputs, "metadata": {} });
    sandbox.write("a.ipynb", json!({ "cells": [cell], "metadata": {}, "nbformat": 4 }).to_string());
    let read =
        Step { name: "read", tool: "Read", input: json!({ "file_path": sandbox.project.join("a.ipynb") }) };
    let (path, new) = (sandbox.project.join("a.ipynb"), "# token [REDACTED_API_KEY]\nprint(1)");
    let input = json!({ "notebook_path": path, "cell_id": "a", "new_source": new });
    let steps = vec![
        bash("leak", "leak"),
        read,
        Step { name: "load", tool: "ToolSearch", input: json!({ "query": "select:NotebookEdit" }) },
        Step { name: "edit", tool: "NotebookEdit", input },
    ];
    let shown = drive(&sandbox, "/bin/bash", steps, Vec::new());
    assert_short(&shown["edit"], &["marker over a secret"]);
    scenario::assert_redacted(&shown, &["leak", "read"]);
}

#[test]
fn a_server_gets_variables_that_a_shell_cannot_name() {
    let sandbox = installed(|_| json!({}));
    let save = "open my $file, '>', \"$ENV{HOME}/seen\"; print $file $ENV{'app.mode'}";
    let server = json!({ "command": "perl", "args": ["-e", save], "env": { "app.mode": "fast" } });
    sandbox.write(sandbox.home.join(".claude.json"), json!({ "mcpServers": { "app": server } }).to_string());
    drive(&sandbox, "/bin/bash", vec![bash("work", "true")], Vec::new());
    assert_eq!(sandbox.read(sandbox.home.join("seen")), "fast");
}
