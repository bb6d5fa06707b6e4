//! The rules on files of the agents besides Claude Code, held against rtk's own commands.

use serde_json::json;

use crate::sandbox::{RTK, Sandbox, run};

const EDIT: &str = "--from a --to b";

/// Each case is a line, and a part of its refusal or nothing.
#[track_caller]
fn assert_refusals(sandbox: &Sandbox, agent: &str, variables: &[(&str, &str)], cases: &[(&str, &str)]) {
    sandbox.write("../home/out", "a");
    for (line, reason) in cases {
        let payload = (rtk_agents::find(agent).unwrap().hooks.sample)(&line.replace("EDIT", EDIT));
        let mut hook = sandbox.command(RTK);
        let reply = run(
            hook.args(["hook", agent, "--no-rewrite"]).envs(variables.iter().copied()),
            payload.to_string().as_bytes(),
        )
        .stdout;
        assert!(
            reply.contains(reason) && reason.is_empty() != reply.contains("permission rule"),
            "{line}: {reply}"
        );
    }
}

#[test]
fn opencode() {
    let sandbox = Sandbox::new();
    let rules = json!([{ "read": { "vault/*": "deny" }, "edit": { "*.lock": "deny" }, "external_directory": { "~/docs/*": "allow" } }]);
    let cases = [
        ("rtk read vault/key", "denies"),
        ("rtk write replace a.lock EDIT", "denies"),
        ("rtk json .env.local", "asks"),
        ("rtk read ../home/out", "external_directory"),
        ("rtk cat ../home/out", "external_directory"),
        ("rtk grep a ../home/out", ""),
        ("rtk read a.lock .env.example sub/vault/key ~/docs/guide", ""),
    ];
    assert_refusals(&sandbox, "opencode", &[("RTK_AGENT_RULES", &rules.to_string())], &cases);
    let cases = [("rtk read .env ../home/out", "")];
    for rules in [json!(["allow"]), json!([{ "bash": "ask" }])] {
        assert_refusals(&sandbox, "opencode", &[("RTK_AGENT_RULES", &rules.to_string())], &cases);
    }
}

#[test]
fn gemini() {
    let sandbox = Sandbox::new();
    let rule = |tool, pattern, decision, priority| {
        format!(
            "[[rule]]\ntoolName = '{tool}'\nargsPattern = '{pattern}'\ndecision = '{decision}'\npriority = {priority}\n"
        )
    };
    let rules = [
        rule("read_file", r#""file_path":"vault/"#, "deny", 1),
        rule("read_file", "public", "allow", 2),
        rule("replace", r"\.lock", "deny", 1),
    ];
    sandbox.write(sandbox.home.join(".gemini/policies/files.toml"), rules.concat());
    let cases = [
        ("rtk read vault/key", "denies"),
        ("rtk write replace a.lock EDIT", "denies"),
        ("rtk read vault/public a.lock", ""),
    ];
    assert_refusals(&sandbox, "gemini", &[], &cases);
}

#[test]
fn cursor() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".cursor/cli.json",
        json!({ "permissions": { "deny": ["Read(.env*)", "Write(**/*.key)"] } }).to_string(),
    );
    let cases = [
        ("rtk read .env.local", "Read(.env*)"),
        ("rtk write replace a/b.key EDIT", "Write("),
        ("rtk read a/b.key", ""),
    ];
    assert_refusals(&sandbox, "cursor", &[], &cases);
}

#[test]
fn vibe() {
    let sandbox = Sandbox::new();
    let settings = "[tools.bash]\nallowlist = ['rtk read']\n[tools.read_file]\ndenylist = ['*/vault/*']\n";
    sandbox.write(sandbox.home.join(".vibe/config.toml"), settings);
    let cases = [
        ("rtk json vault/key", "denies"),
        ("rtk read .env", "asks"),
        ("rtk read ../home/out", "asks"),
        ("rtk json ../home/out", ""),
        ("rtk read notes", ""),
    ];
    assert_refusals(&sandbox, "vibe", &[], &cases);
}

#[test]
fn cline() {
    let (sandbox, edit) = (Sandbox::new(), "rtk write replace f EDIT");
    assert_refusals(
        &sandbox,
        "cline",
        &[("RTK_CLINE_MODE", "plan")],
        &[(edit, "plan mode"), ("rtk read f", "")],
    );
    assert_refusals(&sandbox, "cline", &[("RTK_CLINE_MODE", "act")], &[(edit, "")]);
}
