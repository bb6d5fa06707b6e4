//! Installing Claude Code's mod beside the user's own. `tests/clients` runs it in the real client.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, run};

const VARIABLE: &str = "CLAUDE_CODE_PLUGIN_DIRS";
const INSTALL: [&str; 5] = ["init", "-g", "--agent", "claude", "--auto-patch"];

fn with_settings(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".claude/settings.json"), text);
    sandbox
}

fn settings(sandbox: &Sandbox) -> String {
    sandbox.read(sandbox.home.join(".claude/settings.json"))
}

fn folders(sandbox: &Sandbox) -> Value {
    serde_json::from_str::<Value>(&settings(sandbox)).unwrap()["env"][VARIABLE].clone()
}

fn own(sandbox: &Sandbox) -> String {
    sandbox.home.join(".claude/rtk/mod").display().to_string()
}

fn uninstall(sandbox: &Sandbox) {
    assert_eq!(sandbox.rtk(&["init", "-g", "--uninstall"]).code, 0);
    assert!(!sandbox.home.join(".claude/rtk").exists());
}

#[test]
fn the_users_mods_stay_through_installs_and_an_uninstall() {
    for (before, kept) in
        [("{}", ""), (r#"{"env":{"V":""}}"#, ""), (r#"{"env": {"V": "\/a:~/b"}}"#, "/a:~/b:")]
    {
        let before = before.replace('V', VARIABLE);
        let sandbox = with_settings(&before);
        for _ in 0..2 {
            assert_eq!(sandbox.rtk(&INSTALL).code, 0);
            assert_eq!(folders(&sandbox), format!("{kept}{}", own(&sandbox)));
        }
        // What the client writes beside a mod.
        for file in ["tsconfig.json", ".claude-plugin/types/claude-code/index.d.ts"] {
            sandbox.write(format!("{}/{file}", own(&sandbox)), "{}");
        }
        uninstall(&sandbox);
        assert_eq!(settings(&sandbox), before);
    }
}

#[test]
fn a_mod_that_was_added_or_removed_since_stays_so() {
    for (old, new, left) in
        [("/first:", "/first:/second:", json!("/first:/second")), ("/first:", "", Value::Null)]
    {
        let sandbox = with_settings(&json!({ "env": { VARIABLE: "/first" } }).to_string());
        assert_eq!(sandbox.rtk(&INSTALL).code, 0);
        sandbox.write(sandbox.home.join(".claude/settings.json"), settings(&sandbox).replace(old, new));
        uninstall(&sandbox);
        assert_eq!(folders(&sandbox), left);
    }
}

#[test]
fn mods_named_in_the_environment_are_not_hidden() {
    let sandbox = with_settings("{}");
    assert_eq!(run(sandbox.command("rtk").args(INSTALL).env(VARIABLE, "/my.mods/a"), b"").code, 0);
    assert_eq!(folders(&sandbox), format!("/my.mods/a:{}", own(&sandbox)));
    uninstall(&sandbox);
    assert_eq!(settings(&sandbox), "{}");
}

#[test]
fn no_mod_is_named_where_the_organisation_forbids_it_or_in_a_project() {
    let sandbox = with_settings("{}");
    assert_eq!(sandbox.rtk(&INSTALL).code, 0);
    sandbox.write(sandbox.home.join(".claude/remote-settings.json"), r#"{"disableSideloadFlags":true}"#);
    assert_eq!(sandbox.rtk(&INSTALL).code, 0);
    assert_eq!(folders(&sandbox), Value::Null);

    assert_eq!(sandbox.rtk(&["init", "--agent", "claude", "--auto-patch"]).code, 0);
    assert!(!sandbox.read(".claude/settings.local.json").contains(VARIABLE));
}
