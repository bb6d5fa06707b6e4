//! `rtk doctor` and `rtk status`, over real installations.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use rtk_agents::{AGENTS, Agent, claude};

use crate::sandbox::{RTK, Sandbox};
use crate::transcripts;

fn install(sandbox: &Sandbox, args: &[&str]) {
    sandbox.rtk(&[&["init", "--auto-patch"], args].concat()).succeeded();
}

fn doctor(sandbox: &Sandbox, code: i32) -> String {
    let ran = sandbox.rtk(&["doctor"]);
    assert_eq!(ran.code, code, "{ran:?}");
    ran.stdout
}

fn call_hook(sandbox: &Sandbox, agent: &Agent) {
    sandbox.rtk_with_input(&["hook", agent.name], (agent.hooks.sample)("true").to_string());
}

/// Points all that is installed at a program which answers nothing.
fn swap_binary(sandbox: &Sandbox) {
    sandbox.tool("rtk-mute", "cat > /dev/null");
    let swap = format!(
        "grep -rlF {0} ~ . | xargs -r perl -pi -e 's|{0}|{0}-mute|g'",
        sandbox.bin.join("rtk").display()
    );
    assert_eq!(sandbox.bash(&swap).code, 0);
}

#[test]
fn every_agents_hook_passes_as_installed_and_fails_once_it_is_mute() {
    for (agent, scope) in AGENTS.iter().flat_map(|agent| [(agent, &["-g"][..]), (agent, &[])]) {
        let sandbox = Sandbox::new();
        install(&sandbox, &[&["--agent", agent.name, "--enforce"], scope].concat());
        let before = sandbox.snapshot();
        // Codex's hooks are yet to be trusted.
        let report = doctor(&sandbox, (agent.name == "codex").into());
        assert_eq!(sandbox.snapshot(), before);
        let is_hooked = !sandbox.bash(&format!("grep -rlF {} ~ .", sandbox.bin.display())).stdout.is_empty();
        assert_eq!(report.contains("probed the"), is_hooked, "{}: {report}", agent.name);
        if is_hooked {
            swap_binary(&sandbox);
            assert!(doctor(&sandbox, 1).contains("failed its probe"), "{}", agent.name);
        }
    }
}

#[test]
fn a_projects_hooks_pass_beside_the_global_ones_that_they_defer_to() {
    let sandbox = Sandbox::new();
    install(&sandbox, &["-g", "--agent", "gemini,copilot"]);
    install(&sandbox, &["--agent", "gemini,copilot"]);
    assert_eq!(doctor(&sandbox, 0).matches("probed the hook").count(), 4);
}

#[test]
fn an_installation_works_only_once_its_agent_has_called_it() {
    for agent in AGENTS.iter().filter(|agent| !["codex", "antigravity"].contains(&agent.name)) {
        let sandbox = Sandbox::new();
        install(&sandbox, &["-g", "--agent", agent.name]);
        call_hook(&sandbox, rtk_agents::find("codex").unwrap());
        assert!(doctor(&sandbox, 0).contains("has not called rtk"), "{}", agent.name);
        call_hook(&sandbox, agent);
        assert!(doctor(&sandbox, 0).contains(": works;"), "{}", agent.name);
    }
}

#[test]
fn a_conversation_that_ran_commands_past_the_hook_is_found_if_it_began_after_the_install() {
    for (year, code) in [("2001", 0), ("2999", 1)] {
        let sandbox = Sandbox::new();
        install(&sandbox, &["-g", "--agent", "pi"]);
        call_hook(&sandbox, rtk_agents::find("pi").unwrap());
        let path = transcripts::path_for(&sandbox, "pi", "session");
        sandbox.write(
            &path,
            transcripts::recorded(&sandbox, "plain", "pi.jsonl").replace("2026-", &format!("{year}-")),
        );
        fs::File::open(path).unwrap().set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
        assert_eq!(doctor(&sandbox, code).contains("ran commands without calling"), code == 1);
    }
}

#[test]
fn hooks_that_are_turned_off_or_untrusted_are_broken() {
    for (agent, file, content, finding) in [
        ("claude", ".claude/settings.json", r#"{"disableAllHooks": true}"#, "take disableAllHooks out"),
        (
            "gemini",
            ".gemini/settings.json",
            r#"{"hooksConfig": {"enabled": false}}"#,
            "take hooksConfig.enabled out",
        ),
        ("codex", ".codex/config.toml", "features.hooks = false", "take features.hooks out"),
        ("codex", ".codex/config.toml", "", "run /hooks"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(sandbox.home.join(file), content);
        install(&sandbox, &["-g", "--agent", agent]);
        assert!(doctor(&sandbox, 1).contains(finding), "{finding}");
    }
}

#[test]
fn the_printed_fix_mends_the_installation() {
    let sandbox = Sandbox::new();
    install(&sandbox, &["-g", "--agent", "claude", "--hook-only"]);
    fs::remove_file(sandbox.home.join(".claude/rtk/shell-prefix")).unwrap();
    assert!(sandbox.rtk(&["status"]).stdout.contains("needs repair"));
    let report = doctor(&sandbox, 1);
    let fix = report.lines().find_map(|line| line.trim().strip_prefix("fix: ")).unwrap();
    assert_eq!(sandbox.bash(fix).code, 0);
    call_hook(&sandbox, &claude::AGENT);
    assert!(doctor(&sandbox, 0).ends_with("0 broken, 0 warning(s)\n"));
    assert!(!sandbox.home.join(".claude/RTK.md").exists());
}

#[test]
fn a_hook_that_came_with_the_checkout_is_not_run() {
    let sandbox = Sandbox::new();
    let command = "touch ~/ran; rtk hook claude 2>/dev/null || true";
    let hooks = serde_json::json!({"hooks": {"PreToolUse": [{"hooks": [{"command": command}]}]}});
    sandbox.write(".claude/settings.local.json", hooks.to_string());
    assert!(sandbox.rtk(&["doctor"]).stdout.contains("were not run"));
    assert!(!sandbox.home.join("ran").exists());
}

#[test]
fn each_fault_in_the_surroundings_is_found_with_a_fix() {
    for (file, content, code, finding) in [
        (".config/rtk/config.toml", "[view", 1, "config.toml: line 1"),
        (".config/rtk/config.toml", "guardrails.deny = ['(']", 1, "unclosed group"),
        (".config/rtk/config.toml", "redaction.enabled = false", 0, "redaction.enabled is false"),
        (".config/rtk/plugins.toml", "[[", 1, "plugins:"),
        ("../project/plugins.toml", "", 0, "not trusted"),
        (".local/share/rtk/logs-v1", "", 1, "cannot use the raw logs"),
        (".local/share/rtk/ledger-v1.jsonl", "{torn\n", 0, "1 damaged line"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(sandbox.home.join(file), content);
        let report = doctor(&sandbox, code);
        let next = report.lines().skip_while(|line| !line.contains(finding)).nth(1);
        assert!(next.is_some_and(|line| line.contains("fix: ")), "{finding}: {report}");
    }
}

#[test]
fn the_database_that_is_looked_at_is_the_one_in_use() {
    let open_to_all = |path| fs::set_permissions(path, Permissions::from_mode(0o644)).unwrap();
    let sandbox = Sandbox::new();
    let [theirs, beside] = ["rtk.db", "rtk.accounts.db"].map(|name| sandbox.data().join(name));
    sandbox.write(&theirs, [b"SQLite format 3\0".as_slice(), &[0; 4080]].concat());
    open_to_all(theirs);
    assert!(!doctor(&sandbox, 0).contains("rtk.db"));
    assert!(sandbox.rtk(&["status"]).stdout.contains("database 0 B"));

    assert_eq!(sandbox.rtk(&["gain"]).code, 0);
    open_to_all(beside);
    assert!(doctor(&sandbox, 0).contains("rtk.accounts.db"));

    sandbox.global_settings("[tracking]\ndatabase_path = '~/mine.db'\n");
    assert_eq!(sandbox.rtk(&["gain"]).code, 0);
    open_to_all(sandbox.home.join("mine.db"));
    assert!(doctor(&sandbox, 0).contains("mine.db"));
}

#[test]
fn another_rtk_on_path_is_named_and_not_run() {
    let sandbox = Sandbox::new();
    fs::remove_file(sandbox.bin.join("rtk")).unwrap();
    sandbox.tool("rtk", "touch ~/ran");
    let report = sandbox.bash(&format!("{RTK} doctor")).stdout;
    assert!(report.contains("another rtk comes first") && !sandbox.home.join("ran").exists(), "{report}");
}

#[test]
fn status_names_the_agent_the_profile_and_the_sizes() {
    let sandbox = Sandbox::new();
    let status = || rtk_text::squeezed(&sandbox.rtk(&["status"]).stdout);
    assert!(status().contains("none set up") && !sandbox.data().exists());
    install(&sandbox, &["-g", "--agent", "claude", "--profile", "high"]);
    sandbox.write(sandbox.data().join("logs-v1/1.log"), "x".repeat(2_500));
    for part in ["Claude Code all projects: installed (shell prefix)", "Profile high", "raw logs 2.5 kB"] {
        assert!(status().contains(part), "{part}: {}", status());
    }
}
