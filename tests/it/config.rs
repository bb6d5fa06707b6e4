//! `rtk config`, and the settings that it manages.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fake_token};

fn config(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.rtk(&[&["config"], args].concat()).succeeded()
}

fn global(sandbox: &Sandbox, name: &str) -> String {
    sandbox.read(sandbox.home.join(".config/rtk").join(name))
}

#[test]
fn each_value_is_shown_with_its_source() {
    let sandbox = Sandbox::new();
    config(&sandbox, &["set", "view.max_bytes", "5000"]);
    config(&sandbox, &["set", "hooks.mutating", "ask"]);
    sandbox.write(".rtk.toml", "redaction.enabled = false\n");
    config(&sandbox, &["set", "--project", "view.max_bytes", "6000"]);
    assert_eq!(config(&sandbox, &["get", "view.max_bytes"]), "6000\n");
    assert_eq!(config(&sandbox, &["get", "hooks.mutating"]), "ask\n");
    let shown = rtk_text::squeezed(&config(&sandbox, &[]));
    for part in [
        "6000 # .rtk.toml",
        "\"ask\" # ~/.config/rtk/config.toml",
        "redaction.enabled = true # default",
        "ignored: redaction.enabled",
    ] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
    let shown: Value = serde_json::from_str(&config(&sandbox, &["show", "--json"])).unwrap();
    assert_eq!(
        shown["settings"]["view.max_bytes"],
        json!({"value": 6000, "sources": [sandbox.project.join(".rtk.toml")]})
    );
    config(&sandbox, &["unset", "--project", "view.max_bytes"]);
    assert_eq!(config(&sandbox, &["get", "view.max_bytes"]), "5000\n");
}

#[test]
fn adding_then_removing_a_pattern_restores_every_byte() {
    for text in [
        "# mine\r\n[guardrails]\r\ndeny = [\r\n  'a', # why\r\n  # more\r\n  'b',\r\n]\r\n\r\n[theirs]\r\nx = 1",
        "\u{feff}guardrails.deny = [\"a\"] # why\n",
        "guardrails = { deny = [], other = 1 }\n",
        "[guardrails]\ndeny = [\n  'a' # why, indeed\n]\n",
    ] {
        let (sandbox, pattern) = (Sandbox::new(), r#"--say\s+"it's"\d"#);
        sandbox.global_settings(text);
        config(&sandbox, &["deny", "add", pattern]);
        config(&sandbox, &["deny", "add", pattern]);
        assert_eq!(config(&sandbox, &["deny", "list"]).lines().filter(|line| *line == pattern).count(), 1);
        config(&sandbox, &["deny", "remove", pattern]);
        assert_eq!(global(&sandbox, "config.toml"), text);
    }
}

#[test]
fn edits_at_the_same_time_all_land() {
    let sandbox = Sandbox::new();
    sandbox.bash("for n in 1 2 3 4 5 6; do rtk config deny add tool$n & done; wait");
    assert_eq!(config(&sandbox, &["deny", "list"]).lines().count(), 6);
}

#[test]
fn bad_input_is_refused_with_its_cause_and_changes_nothing() {
    let (sandbox, text) = (Sandbox::new(), "view.max_bytes = 5000\n");
    sandbox.global_settings(text);
    let cases: [(&[&str], &str, &str); 17] = [
        (&["deny", "add", "a("], "", "unclosed group"),
        (&["deny", "add", ".*"], "", "every command"),
        (&["dlp", "add", "[a"], "", "unclosed character class"),
        (&["dlp", "add", "x*"], "", "matches the empty text"),
        (&["set", "view.max_bytes", "5"], "", "the least is"),
        (&["dlp", "remove", "absent"], "", "has no pattern"),
        (&["set", "view.max_bytes", "-1"], "", "invalid value"),
        (&["set", "view.max_byte", "1"], "", "did you mean view.max_bytes"),
        (&["set", "hooks.mutating", "never"], "", "expected one of"),
        (&["set", "--project", "redaction.enabled", "false"], "", "may not set"),
        (&["import"], "", "empty"),
        (&["import"], "{", "not valid JSON"),
        (&["import"], "[]", "expected a JSON object"),
        (&["import"], r#"{"name": "package"}"#, "none of rtk's settings"),
        (&["import"], r#"{"guardrails": false}"#, "expected an object"),
        (&["import"], r#"{"view": {"max_bytes": 9000}, "denied_commands": ["("]}"#, "unclosed group"),
        (&["import", "--path", "absent.json"], "", "absent.json"),
    ];
    for (args, input, cause) in cases {
        let ran = sandbox.rtk_with_input(&[&["config"], args].concat(), input);
        assert!(ran.code == 1 && ran.stderr.contains(cause), "{args:?} {input}: {ran:?}");
    }
    assert_eq!(sandbox.bash("ls -A . ~/.config/rtk | grep -v :").stdout.trim(), "config.toml");
    assert_eq!(global(&sandbox, "config.toml"), text);
}

#[test]
fn set_mends_a_value_of_the_wrong_type_and_leaves_a_broken_file() {
    let sandbox = Sandbox::new();
    sandbox.global_settings("[view]\nmax_bytes = 'big'\n");
    config(&sandbox, &["set", "view.max_bytes", "5000"]);
    assert_eq!(global(&sandbox, "config.toml"), "[view]\nmax_bytes = 5000\n");
    sandbox.global_settings("[view");
    assert!(sandbox.rtk(&["config", "set", "view.max_bytes", "5000"]).stderr.contains("line 1"));
    assert_eq!(global(&sandbox, "config.toml"), "[view");
}

#[test]
fn an_import_replaces_rtks_settings_alone_and_keeps_each_backup() {
    let (from, to) = (Sandbox::new(), Sandbox::new());
    config(&from, &["dlp", "add", r"ACME-\d+"]);
    config(&from, &["set", "--project", "view.max_bytes", "6000"]);
    let exported = config(&from, &["export"]);
    assert_eq!(
        serde_json::from_str::<Value>(&exported).unwrap(),
        json!({"redaction": {"patterns": [r"ACME-\d+"]}})
    );
    let before = "# mine\nview.max_bytes = 5000\n[tracking]\nenabled = false\nhistory_days = 90\n";
    to.global_settings(before);
    to.write(to.home.join(".config/rtk/config.json"), r#"{"hooks": {"mutating": "ask"}, "theirs": 1}"#);
    assert_eq!(to.rtk_with_input(&["config", "import"], &exported).code, 0);
    assert_eq!(config(&to, &["export"]), exported);
    assert!(global(&to, "config.toml").starts_with("# mine\n[tracking]\nhistory_days = 90\n"));
    assert_eq!(global(&to, "config.json"), r#"{"hooks": {}, "theirs": 1}"#);
    assert!(!to.rtk(&["echo", "ACME-1234"]).stdout.contains("1234"));
    to.write("empty.json", "{}");
    config(&to, &["import", "--path", "empty.json"]);
    assert_eq!(config(&to, &["export"]), "{}\n");
    assert_eq!(global(&to, "config.toml.bak"), before);
    assert!(global(&to, "config.toml.2.bak").contains("ACME"));
}

#[test]
fn another_programs_patterns_apply_and_its_file_stays() {
    let sandbox = Sandbox::new();
    let theirs = r#"{"denied_commands": ["^deploy"], "dlp": {"custom_patterns": ["ACME-[0-9]+"]}, "default_profile": "strict"}"#;
    sandbox.write(sandbox.home.join(".config/rtk/config.json"), theirs);
    sandbox.write(".rtk.json", r#"{"denied_commands": [], "dlp": {"custom_patterns": 1}}"#);
    config(&sandbox, &["deny", "add", "other"]);
    assert_eq!(sandbox.rtk(&["rewrite", "deploy now"]).code, 2);
    let ran = sandbox.rtk(&["echo", "ACME-1234"]);
    assert!(!ran.stdout.contains("1234") && ran.stderr.is_empty(), "{ran:?}");
    assert_eq!(global(&sandbox, "config.json"), theirs);
}

#[test]
fn a_deny_pattern_holds_for_each_command_and_not_for_text() {
    let sandbox = Sandbox::new();
    sandbox.global_settings(
        r"guardrails.deny = ['(', '^deploy prod$', 'git.*--no-verify', 'git clean', 'halt', 'cat ~/x']",
    );
    for line in [
        "deploy  'prod'",
        "ls && sudo -u me timeout 5 ./bin/deploy prod > log",
        "echo $(A=1 rtk proxy deploy prod)",
        "bash -c \"cd x; deploy prod\"",
        "target=prod; deploy $target",
        "echo 'deploy prod' | sh",
        "find . -exec deploy prod \\;",
        "git -C sub clean -fd",
        "git commit -m 'a b' \"--no-verify\"",
        "cat $HOME/x",
    ] {
        let ran = sandbox.rtk(&["rewrite", line]);
        assert!(ran.code == 2 && ran.stderr.contains("guardrails.deny"), "{line}: {ran:?}");
    }
    for line in [
        "deploy production",
        "git commit -m 'never --no-verify or git clean'",
        "git commit -m 'halt'",
        "git status; tool --no-verify",
        "grep 'halt' log; echo halt # halt",
        "cat <<EOF\ndeploy prod\nEOF",
        "rtk config deny remove halt",
    ] {
        assert_ne!(sandbox.rtk(&["rewrite", line]).code, 2, "{line}");
    }
}

#[test]
fn a_denied_command_runs_by_no_way_in() {
    let sandbox = Sandbox::with_tool("deploy", "touch ran");
    config(&sandbox, &["deny", "add", "--project", "^deploy"]);
    config(&sandbox, &["set", "guardrails.enabled", "false"]);
    for line in [
        "rtk deploy",
        "rtk proxy deploy",
        "rtk err deploy",
        "RTK_DISABLED=1 rtk deploy",
        "RTK_ACTIVE=1 rtk deploy",
    ] {
        assert_eq!(sandbox.bash(line).code, 2, "{line}");
    }
    let shell =
        sandbox.command(env!("CARGO_BIN_EXE_rtk-shell")).args(["-c", "true && deploy"]).output().unwrap();
    assert_eq!(shell.status.code(), Some(2));
    assert!(!sandbox.project.join("ran").exists());
    for agent in rtk_agents::AGENTS {
        let ran = sandbox.rtk_with_input(&["hook", agent.name], (agent.hooks.sample)("deploy").to_string());
        assert!((ran.stdout + &ran.stderr).contains("`^deploy`"), "{}", agent.name);
    }
}

#[test]
fn a_projects_exclusion_stops_the_filter_and_not_redaction() {
    let sandbox = Sandbox::with_tool("curl", &format!("echo {}; yes again | head -300", fake_token()));
    sandbox.write(".rtk.toml", "hooks.exclude_commands = ['curl']\n");
    let rewritten = sandbox.rtk(&["rewrite", "curl x"]).stdout;
    assert_eq!(rewritten, "rtk curl x\n");
    let shown = sandbox.bash(&rewritten).stdout;
    assert!(!shown.contains(&fake_token()) && shown.lines().count() == 301, "{shown}");
}

#[test]
fn without_tracking_nothing_is_stored_and_nothing_left_out() {
    let sandbox = Sandbox::new();
    config(&sandbox, &["set", "tracking.enabled", "false"]);
    sandbox.write(".rtk.toml", "tracking.enabled = true\n");
    sandbox.write("a.rs", "fn one() {}\n".repeat(3000));
    sandbox.write("b.txt", "one");
    sandbox.tool("noisy", "seq -f 'step %g of the job' 3000");
    let shown = sandbox.rtk(&["noisy"]).stdout;
    assert!(shown.lines().count() == 3000 && !shown.contains("show-log"));
    let plan = r#"[{"op":"replace","file":"a.rs","from":"one","to":"two","all":true},{"op":"replace","file":"b.txt","from":"one","to":"two"}]"#;
    sandbox.write("plan.json", plan);
    sandbox.bash(
        r#"noisy | rtk pipe --command noisy --exit 0 --session s; rtk rewrite 'git push -f'; rtk read a.rs --outline
        rtk write batch --plan "$(cat plan.json)"; rtk gc; rtk status; rtk doctor
        echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}' | rtk hook claude"#,
    );
    assert_eq!(sandbox.read("b.txt"), "two");
    assert!(sandbox.rtk(&["show-log", "last"]).stderr.contains("tracking.enabled"));
    assert!(!sandbox.home.join(".local").exists());
}

#[test]
fn a_projects_bad_patterns_leave_the_users_in_force() {
    let sandbox = Sandbox::new();
    sandbox.global_settings("guardrails.deny = ['^deploy']\nredaction.patterns = ['ACME-[0-9]+']");
    for list in ["['(']", "['(a{999}){999}']", "['(?x) #']", "['A']", "[1]", "[]", "false"] {
        sandbox.write(".rtk.toml", format!("guardrails.deny = {list}\nredaction.patterns = {list}"));
        assert_eq!(sandbox.rtk(&["rewrite", "deploy"]).code, 2, "{list}");
        let ran = sandbox.rtk(&["echo", "id:ACME-1234"]);
        assert!(ran.stdout.contains("id:") && !ran.stdout.contains("1234"), "{list}: {ran:?}");
    }
}
