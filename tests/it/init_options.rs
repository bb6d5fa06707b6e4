//! `rtk init` over several agents, and its options.

use std::fs;

use rtk_agents::AGENTS;
use rtk_install::guidance::{COMMANDS, ESSENTIALS, PREFIX_RULE};
use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, run};

fn init(sandbox: &Sandbox, args: &str) -> String {
    sandbox.bash(&format!("rtk init {args}")).succeeded_quietly()
}

#[test]
fn all_agents_at_once_come_and_go() {
    let names: Vec<&str> = AGENTS.iter().map(|agent| agent.name).collect();
    for scope in ["-g", ""] {
        let sandbox = Sandbox::with(&[("AGENTS.md", "# Mine\r\n")]);
        let (before, args) = (sandbox.snapshot(), format!("{scope} --agent {}", names.join(",")));
        assert!(init(&sandbox, &format!("{args} --dry-run")).contains("would create"));
        assert!(init(&sandbox, &format!("{args} --no-patch")).contains("Merge this into"));
        assert_eq!(sandbox.snapshot(), before);

        let said = init(&sandbox, &format!("{args} --auto-patch --enforce --profile high"));
        assert!(AGENTS.iter().all(|agent| said.contains(&format!("{}: ", agent.title))), "{said}");
        let installed = sandbox.snapshot();
        let said = init(&sandbox, &format!("{scope} --auto-patch"));
        assert_has(&said, &["--aliases", "--enforce"]);
        assert!(!said.contains("Restart"), "{said}");
        let shown = init(&sandbox, "--show");
        assert!(shown.contains("profile is high") && !shown.contains("repair"), "{shown}");
        assert!(init(&sandbox, &format!("{scope} --uninstall --dry-run")).contains("would remove"));
        assert_eq!(sandbox.snapshot(), installed);

        init(&sandbox, &format!("{scope} --uninstall"));
        assert_eq!(sandbox.snapshot(), before);
    }
}

#[test]
fn a_broken_file_stops_only_its_own_agent() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".claude/settings.json"), "[]");
    fs::create_dir_all(sandbox.home.join(".pi/agent")).unwrap();
    let ran = sandbox.rtk(&["init", "-g", "--auto-patch"]);
    assert!(ran.code == 1 && ran.stderr.contains("Claude Code: cannot use"), "{ran:?}");
    assert_eq!(sandbox.home.join(".claude").read_dir().unwrap().count(), 1);
    assert!(sandbox.read(sandbox.home.join(".pi/agent/RTK.md")).contains(ESSENTIALS));
    assert!(!ran.stdout.contains("OpenCode"), "only those found: {ran:?}");
}

#[test]
fn no_rules_file_is_promised_where_none_is_written() {
    let sandbox = Sandbox::new();
    assert!(init(&sandbox, "-g --agent cursor --dry-run").contains("only the guardrails"));
    assert!(init(&sandbox, "--agent cursor --dry-run").contains("a rules file asks"));
}

#[test]
fn the_instructions_follow_the_options() {
    let sandbox = Sandbox::new();
    let own = sandbox.home.join(".claude/RTK.md");
    init(&sandbox, "-g --auto-patch");
    assert_eq!(sandbox.read(&own), ESSENTIALS);
    assert!(sandbox.read(sandbox.home.join(".claude/CLAUDE.md")).contains("\n@RTK.md\n"));
    let lengths = ["off", "low", "medium", "high", "max"].map(|level| {
        init(&sandbox, &format!("-g --auto-patch --profile {level}"));
        assert_eq!(sandbox.read(&own).contains("never outranks correctness"), level != "off");
        sandbox.read(&own).len()
    });
    assert!(lengths.is_sorted_by(|less, more| less < more));
    init(&sandbox, "-g --auto-patch --hook-only --profile off");
    assert!(!own.exists() && !sandbox.home.join(".claude/CLAUDE.md").exists());

    init(&sandbox, "--claude-md");
    let mut texts = ESSENTIALS.lines().chain([PREFIX_RULE, COMMANDS]);
    assert!(texts.all(|text| sandbox.read("CLAUDE.md").contains(text)));
    assert_eq!(sandbox.project.read_dir().unwrap().count(), 1, "no hook");
}

#[test]
fn code_commands_are_taught_only_where_they_run_unasked() {
    let sandbox = Sandbox::new();
    let teaches = |agent: &str| {
        init(&sandbox, &format!("-g --auto-patch --agent {agent}"));
        let found =
            |text: &str| sandbox.bash(&format!("grep -rlF --include='*.md' '{text}' ~/.{agent}")).code == 0;
        assert!(found("`rtk show-log "), "{agent}");
        found("`rtk read ")
    };
    assert_eq!(["claude", "codex", "pi", "gemini", "copilot"].map(teaches), [true, true, true, false, false]);
    // An earlier text is replaced.
    sandbox.write(sandbox.home.join(".claude/remote-settings.json"), r#"{"disableSideloadFlags":true}"#);
    assert!(!teaches("claude"));
}

#[test]
fn the_instructions_name_only_commands_and_flags_that_exist() {
    let sandbox = Sandbox::new();
    for line in ESSENTIALS.lines().chain(COMMANDS.lines()) {
        let mut help = String::new();
        for code in line.split('`').skip(1).step_by(2) {
            let words: Vec<&str> = code.split(' ').collect();
            if let ["rtk", command, rest @ ..] = &words[..]
                && !["CMD", "grep", "find"].contains(command)
            {
                let inner =
                    rest.first().filter(|_| ["write", "memory", "context"].contains(command)).unwrap_or(&"");
                help = sandbox.bash(&format!("rtk help {command} {inner}")).stdout;
                assert!(help.contains(&format!("rtk {command}")), "{code}");
            }
            assert!(
                words.iter().filter(|word| word.starts_with("--")).all(|flag| help.contains(flag)),
                "{code}"
            );
        }
    }
}

#[test]
fn a_project_keeps_the_global_prefix_and_shares_no_local_path() {
    let sandbox = Sandbox::new();
    sandbox.write(
        sandbox.home.join(".claude/settings.json"),
        r#"{"env":{"CLAUDE_CODE_SHELL_PREFIX":"/bin/mine"}}"#,
    );
    assert!(init(&sandbox, "--auto-patch").contains("keeps running: /bin/mine"));
    assert!(sandbox.read(".claude/settings.local.json").contains("hook claude"));
    assert_eq!(sandbox.read(".claude/rules/RTK.md"), rtk_install::code_commands::split(ESSENTIALS).0);
    assert!(!sandbox.project.join(".claude/settings.json").exists());
    assert!(sandbox.bash("cd && rtk init --auto-patch").stderr.contains("add -g"));
}

#[test]
fn another_rtks_hook_is_named_and_stays_until_replaced() {
    let sandbox = Sandbox::new();
    let settings = sandbox.home.join(".claude/settings.json");
    sandbox.write(&settings, r#"{"hooks":{"PreToolUse":[{"hooks":[{"command":"rtk hook claude"}]}]}}"#);
    let ran = sandbox.rtk(&["init", "-g", "--auto-patch"]);
    assert!(ran.code == 0 && ran.stderr.contains("`rtk hook claude`; --replace"), "{ran:?}");
    assert!(sandbox.read(&settings).contains("\"rtk hook claude\""));
    init(&sandbox, "-g --auto-patch --replace");
    assert!(!sandbox.read(&settings).contains("\"rtk hook claude\""));
}

#[test]
#[cfg(target_os = "linux")] // `script` takes other arguments elsewhere
fn aliases_give_views_only_on_an_interactive_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".bashrc"), "alias npm='echo mine'");
    sandbox.tool("terraform", "echo \"inside=${RTK_ACTIVE-no}\"");
    init(&sandbox, "-g --auto-patch");
    let before = sandbox.snapshot();
    init(&sandbox, "-g --aliases");
    assert!(sandbox.bash("sh -ec '. ~/.profile; alias'").stdout.is_empty());
    assert_eq!(sandbox.bash("bash -ic 'terraform plan; npm'").stdout, "inside=no\nmine\n");
    assert!(init(&sandbox, "--show").contains("aliases: installed"));
    let shell = sandbox.read(sandbox.home.join(".bashrc"));
    init(&sandbox, "--aliases --uninstall");
    assert_eq!(sandbox.snapshot(), before);

    sandbox.write("rc", shell);
    let line = "bash --rcfile rc -ic 'terraform plan'";
    let ran = run(sandbox.command("script").args(["-qec", line, "/dev/null"]), b"");
    assert!(ran.stdout.contains("inside=") && sandbox.ledger().len() == 1, "{ran:?}");
}

#[test]
fn enforce_steers_only_what_a_command_can_do() {
    let sandbox = Sandbox::with(&[("a.rs", "")]);
    init(&sandbox, "-g --auto-patch --enforce");
    assert!(sandbox.read(sandbox.home.join(".claude/settings.json")).contains("hook claude --enforce"));
    for (tool, path, advice) in [
        ("Read", "a.rs", "rtk read"),
        ("Grep", "", "rtk grep"),
        ("Write", "a.rs", "rtk write"),
        ("Write", "new.rs", ""),
        ("Read", "a.PNG", ""),
    ] {
        let input = json!({ "file_path": sandbox.project.join(path), "content": "" });
        let call =
            json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input }).to_string();
        let reply = sandbox.rtk_with_input(&["hook", "claude", "--enforce"], &call).stdout;
        assert!(
            reply.contains(advice) && reply.contains("deny") != advice.is_empty(),
            "{tool} {path}: {reply}"
        );
        assert_eq!(sandbox.rtk_with_input(&["hook", "claude"], &call).stdout, "");
    }
}

#[test]
fn claude_codes_decisions_follow_the_policy_and_are_logged() {
    let sandbox = Sandbox::new();
    sandbox.global_settings("[hooks]\nmutating = \"ask\"");
    let reply = |line: &str| {
        let call = json!({ "tool_name": "Bash", "tool_input": { "command": line } });
        sandbox.rtk_with_input(&["hook", "claude-code"], call.to_string()).stdout
    };
    assert_eq!(reply("git status"), "");
    assert!(reply("git commit -m x").contains("\"ask\""));
    let log = sandbox.read(sandbox.data().join("hook-audit.log"));
    assert!(log.lines().count() == 2 && log.contains("mutating") && log.contains("claude-code"), "{log}");
}

#[test]
fn a_global_install_looks_for_agents_in_the_home_alone() {
    for folder in [".cursor/rules", ".windsurf", ".clinerules"] {
        let sandbox = Sandbox::new();
        sandbox.write(format!("{folder}/style.md"), "Be brief.\n");
        assert_eq!(sandbox.rtk(&["init", "--global", "--auto-patch"]).code, 0);
        let installed =
            [".claude", ".cursor", ".codeium", ".cline"].map(|name| sandbox.home.join(name).exists());
        assert_eq!(installed, [true, false, false, false], "{folder}");
    }
}
