//! `rtk sync-rules`

use std::fs;

use crate::sandbox::{Sandbox, assert_has};

fn monorepo() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in ["web/package.json", "libs/core/Cargo.toml", "web/node_modules/x/package.json", "notes/a.md"]
    {
        sandbox.write(file, "");
    }
    for rule in ["style.mdc", "deep/tests.mdc", "old.mdc"] {
        sandbox.write(format!(".cursor/rules/{rule}"), "top");
    }
    sandbox
}

fn sync(sandbox: &Sandbox) -> String {
    sandbox.rtk(&["sync-rules"]).succeeded()
}

#[test]
fn rules_reach_subprojects_alone_and_a_dry_run_writes_nothing() {
    let sandbox = monorepo();
    let has_rules = |folder: &str| sandbox.project.join(folder).join(".cursor").exists();
    assert!(
        sandbox
            .rtk(&["sync-rules", "--dry-run"])
            .stdout
            .contains("web/.cursor/rules/style.mdc: would be added")
    );
    assert!(!has_rules("web"));
    assert!(sync(&sandbox).ends_with("2 subproject(s): 6 file(s) changed\n"));
    assert_eq!(sandbox.read("libs/core/.cursor/rules/deep/tests.mdc"), "top");
    assert!(!has_rules("notes") && !has_rules("web/node_modules/x"));
    assert!(sync(&sandbox).ends_with(" 0 file(s) changed\n"));
    fs::remove_dir_all(sandbox.project.join(".cursor")).unwrap();
    sync(&sandbox);
    assert!(!has_rules("web"));
}

#[test]
fn own_and_edited_rules_outlast_updates_and_deletions() {
    let sandbox = monorepo();
    sandbox.write("web/.cursor/rules/style.mdc", "own");
    sandbox.write("web/.cursor/rules/react.mdc", "own");
    sync(&sandbox);
    sandbox.write("web/.cursor/rules/old.mdc", "edited");
    sandbox.write("web/.cursor/rules/deep/tests.mdc", "edited");
    sandbox.write(".cursor/rules/style.mdc", "new");
    sandbox.write(".cursor/rules/deep/tests.mdc", "new");
    fs::remove_file(sandbox.project.join(".cursor/rules/old.mdc")).unwrap();
    let said = sync(&sandbox);
    assert_has(&said, &["style.mdc: kept (its own)", "old.mdc: kept (edited here)"]);
    sync(&sandbox);
    let web = ["style", "react", "old", "deep/tests"]
        .map(|rule| sandbox.read(format!("web/.cursor/rules/{rule}.mdc")));
    assert_eq!(web, ["own", "own", "edited", "edited"]);
    assert_eq!(sandbox.read("libs/core/.cursor/rules/style.mdc"), "new");
    assert!(!sandbox.project.join("libs/core/.cursor/rules/old.mdc").exists());
}

#[test]
fn links_and_a_bad_record_lead_nowhere_and_stop_no_other_subproject() {
    let sandbox = monorepo();
    sandbox.write("api/go.mod", "");
    std::os::unix::fs::symlink("../notes", sandbox.project.join("api/.cursor")).unwrap();
    sandbox.write("libs/core/.cursor/rtk-mirror-v1.json", r#"{"../../Cargo.toml": ""}"#);
    let ran = sandbox.rtk(&["sync-rules"]);
    assert!(ran.code == 1 && ran.stderr.contains("names a file outside"), "{ran:?}");
    assert!(!sandbox.project.join("notes/rules").exists());
    assert_eq!(sandbox.read("web/.cursor/rules/style.mdc"), "top");
}
