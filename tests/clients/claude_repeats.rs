//! Claude Code: repeats are folded for the context that saw them and no other, and native reads are redacted.

use serde_json::{Value, json};

use crate::claude::{bash, drive, drive_with, installed};
use crate::model::{OVERFLOWING_STEP, Step};
use crate::sandbox::{Sandbox, assert_has, fake_token};

const FOLD: &str = "shown earlier";

fn source(name: &str) -> String {
    (1..=80).map(|n| format!("let {name}_{n} = turn(axle, {n});\n")).collect()
}

fn project() -> Sandbox {
    let sandbox = installed(|_| json!({ "permissions": { "allow": ["Bash", "Edit", "Write"] } }));
    ["wheel", "spoke"].into_iter().for_each(|name| sandbox.write(format!("{name}.rs"), source(name)));
    sandbox
}

/// The client is not told of the mod, so hooks do the work.
fn project_without_mods() -> Sandbox {
    let sandbox = project();
    sandbox.write(sandbox.home.join(".claude/rtk/mod/hooks/hooks.json"), "{}");
    sandbox
}

/// Runs a test with the mod, and then with hooks alone.
fn both_ways(test: impl Fn(Sandbox)) {
    [project(), project_without_mods()].into_iter().for_each(test);
}

fn on_file(sandbox: &Sandbox, name: &'static str, tool: &'static str, file: &str, mut input: Value) -> Step {
    input["file_path"] = json!(sandbox.project.join(file));
    Step { name, tool, input }
}

/// The client makes its transcript a moment after it starts, and no model answers as fast as this one.
fn settle(name: &'static str) -> Step {
    bash(name, "sleep 1")
}

#[track_caller]
fn assert_full(shown: &str, name: &str) {
    assert!(source(name).lines().all(|line| shown.contains(line)), "{shown}");
}

#[track_caller]
fn assert_folded(shown: &str) {
    assert!(shown.contains(FOLD) && shown.len() < 700, "{shown}");
}

#[test]
fn without_mods_a_reread_is_folded_and_an_edit_still_works() {
    let sandbox = project_without_mods();
    let read = |name| on_file(&sandbox, name, "Read", "wheel.rs", json!({}));
    let edit = |name, old: &str, new: &str| {
        on_file(&sandbox, name, "Edit", "wheel.rs", json!({ "old_string": old, "new_string": new }))
    };
    let steps = vec![
        settle("settle"),
        read("read"),
        read("reread"),
        read("read_again"),
        edit("edit", "wheel_40 = turn", "wheel_40 = spin"),
        read("after_edit"),
        edit("edit_folded_line", "wheel_7 = turn", "wheel_7 = roll"),
        bash("cat", "cat spoke.rs"),
        bash("recat", "cat spoke.rs"),
        bash("cat_again", "cat spoke.rs"),
        // A fold that the client did not deliver as it was sent would have ended the history.
        edit("last_edit", "wheel_9 = turn", "wheel_9 = roll"),
        read("last_read"),
    ];
    let shown = drive(&sandbox, "/bin/bash", steps, Vec::new());
    ["reread", "after_edit", "recat", "last_read"].into_iter().for_each(|step| assert_folded(&shown[step]));
    for (step, name) in [("read", "wheel"), ("read_again", "wheel"), ("cat", "spoke"), ("cat_again", "spoke")]
    {
        assert_full(&shown[step], name);
    }
    for fact in
        ["37\t[rtk: lines 1-37 ", "\n40\tlet wheel_40 = spin(axle, 40);\n", "\n43\t[rtk: lines 43-80 "]
    {
        assert!(shown["after_edit"].contains(fact), "{}", shown["after_edit"]);
    }
    let edited = source("wheel").replace("_40 = turn", "_40 = spin").replace("_7 = turn", "_7 = roll");
    assert_eq!(sandbox.read("wheel.rs"), edited.replace("wheel_9 = turn", "wheel_9 = roll"));
    assert_has(&sandbox.rtk(&["doctor"]).stdout, &["hooks are at work"]);
}

#[test]
fn a_subagent_is_given_the_full_text() {
    both_ways(|sandbox| {
        let read = |name| on_file(&sandbox, name, "Read", "wheel.rs", json!({}));
        let main = vec![settle("settle"), read("read"), bash("cat", "cat spoke.rs")];
        let subagent =
            vec![settle("sub_settle"), read("sub_read"), bash("sub_cat", "cat spoke.rs"), read("sub_reread")];
        let shown = drive(&sandbox, "/bin/bash", main, subagent);
        assert_full(&shown["sub_read"], "wheel");
        assert_full(&shown["sub_cat"], "spoke");
        assert_folded(&shown["sub_reread"]);
    });
}

#[test]
fn a_compacted_conversation_is_given_the_full_text() {
    both_ways(|sandbox| {
        let read = |name| on_file(&sandbox, name, "Read", "wheel.rs", json!({}));
        let steps = vec![
            settle("settle"),
            read("read"),
            bash("cat", "cat spoke.rs"),
            bash(OVERFLOWING_STEP, "true"),
            read("read_after"),
            bash("cat_after", "cat spoke.rs"),
            settle("settle_after"),
            bash("recat_after", "cat spoke.rs"),
        ];
        let shown = drive(&sandbox, "/bin/bash", steps, Vec::new());
        assert_eq!(
            sandbox.bash("grep -rq '\"compact_boundary\"' ~/.claude/projects").code,
            0,
            "never compacted"
        );
        assert_full(&shown["read_after"], "wheel");
        assert_full(&shown["cat_after"], "spoke");
        assert_folded(&shown["recat_after"]);
    });
}

#[test]
fn a_rewound_conversation_is_given_the_full_text() {
    both_ways(|sandbox| {
        let steps = |[wait, read]: [&'static str; 2]| {
            vec![settle(wait), on_file(&sandbox, read, "Read", "wheel.rs", json!({}))]
        };
        drive(&sandbox, "/bin/bash", steps(["settle", "read"]), Vec::new());
        let transcript = sandbox.bash("cat ~/.claude/projects/*/*.jsonl").stdout;
        let mut records = transcript.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let before_the_read =
            records.find(|record| record["message"]["content"][0]["type"] == "tool_result").unwrap();
        let [session, message] = ["sessionId", "uuid"].map(|key| before_the_read[key].as_str().unwrap());

        let rewind = ["--resume", session, "--resume-session-at", message];
        let shown =
            drive_with(&sandbox, &rewind, "/bin/bash", steps(["settle_after", "read_after"]), Vec::new());
        assert!(shown.contains_key("settle") && !shown.contains_key("read"), "not rewound: {shown:?}");
        assert_full(&shown["read_after"], "wheel");
    });
}

#[test]
fn a_secret_in_a_native_read_is_redacted_and_survives() {
    both_ways(|sandbox| {
        let text = format!("debug = 1\ntoken = \"{}\"\n", fake_token());
        sandbox.write("app.py", &text);
        let step = |name, tool, input| on_file(&sandbox, name, tool, "app.py", input);
        let steps = vec![
            step("read", "Read", json!({})),
            step("write", "Write", json!({ "content": "debug = 2\ntoken = \"[REDACTED_API_KEY]\"\n" })),
            step("edit", "Edit", json!({ "old_string": "debug = 1", "new_string": "debug = 2" })),
        ];
        let shown = drive(&sandbox, "/bin/bash", steps, Vec::new());
        assert!(shown["read"].contains("token = \"[REDACTED_API_KEY]\""), "{shown:?}");
        assert!(shown["write"].contains("marker over a secret"), "{shown:?}");
        assert!(shown.values().all(|text| !text.contains(&fake_token())), "{shown:?}");
        assert_eq!(sandbox.read("app.py"), text.replace("debug = 1", "debug = 2"));
    });
}
