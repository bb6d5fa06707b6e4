//! The installed prefix script and hook, called as Claude Code calls them. `tests/clients` has the real client.

use std::fs;
use std::io::{Write, read_to_string};
use std::os::fd::OwnedFd;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::sandbox::{RTK, Ran, Sandbox, eventually, fake_token, run};

const NOISE: &str = "seq -f 'processing unit %g ... ok' 4000";

/// An installation whose folder and binary have awkward paths.
struct Claude {
    sandbox: Sandbox,
    config: PathBuf,
    rtk: PathBuf,
}

impl Claude {
    fn new(settings: impl FnOnce(&Sandbox) -> Value, env: &[(&str, &str)]) -> Claude {
        let sandbox = Sandbox::new();
        let config = sandbox.home.join("it's \"my\" $HOME");
        let rtk = config.join("bin/rtk");
        sandbox.write(config.join("settings.json"), settings(&sandbox).to_string());
        fs::create_dir(config.join("bin")).unwrap();
        symlink(RTK, &rtk).unwrap();
        let claude = Claude { sandbox, config, rtk };
        let mut init = claude.command(&claude.rtk);
        init.args(["init", "-g", "--auto-patch"])
            .env("PATH", claude.config.join("bin"))
            .envs(env.iter().copied());
        assert_eq!(run(&mut init, b"").code, 0);
        claude
    }

    fn plain() -> Claude {
        Claude::new(|_| json!({}), &[])
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.sandbox.command(program);
        command.env("CLAUDE_CONFIG_DIR", &self.config);
        command
    }

    fn setting(&self, pointer: &str) -> String {
        let settings: Value =
            serde_json::from_str(&self.sandbox.read(self.config.join("settings.json"))).unwrap();
        settings.pointer(pointer).unwrap().as_str().unwrap().into()
    }

    fn prefix(&self, script: &str) -> Command {
        let mut command = self.command(self.setting("/env/CLAUDE_CODE_SHELL_PREFIX"));
        command.arg(script);
        command
    }

    /// A call of the Bash tool.
    fn bash(&self, line: &str) -> Ran {
        run(&mut self.agent_command(line), b"")
    }

    fn agent_command(&self, line: &str) -> Command {
        let quoted = line.replace('\'', r#"'"'"'"#);
        let cwd_file = self.sandbox.home.join("cwd");
        let script = format!(
            "source /none/shell-snapshots/s.sh 2>/dev/null || true && eval '{quoted}' < /dev/null && pwd -P >| {}",
            cwd_file.display()
        );
        let mut command = self.prefix(&script);
        command.env("SHELL", "bash");
        command
    }

    /// A hook command or an MCP server.
    fn helper(&self, line: &str, input: &str) -> Ran {
        run(
            self.prefix(line).env("SHELL", "/bin/fish").env("CLAUDE_PROJECT_DIR", &self.sandbox.project),
            input.as_bytes(),
        )
    }

    /// The hook's decision and reason, or nothing.
    fn hook(&self, line: &str) -> String {
        let payload = json!({
            "hook_event_name": "PreToolUse", "session_id": "s1", "cwd": self.sandbox.home,
            "tool_name": "Bash", "tool_input": { "command": line },
        });
        let ran = self.helper(&self.setting("/hooks/PreToolUse/0/hooks/0/command"), &payload.to_string());
        assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
        if ran.stdout.is_empty() {
            return String::new();
        }
        let output = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["hookSpecificOutput"];
        ["permissionDecision", "permissionDecisionReason"].map(|key| output[key].as_str().unwrap()).join(": ")
    }
}

#[test]
fn a_line_gets_a_view_with_its_end_and_status() {
    let claude = Claude::plain();
    let ran = claude.bash(&format!("{NOISE}; echo 'FATAL: no wheel' >&2; exit 3"));
    assert_eq!(ran.code, 3);
    assert!(ran.stdout.len() < 1000 && ran.stdout.contains("FATAL: no wheel"), "{ran:?}");
    assert!(
        claude.bash("rtk show-log last --grep 'unit 2345 '").stdout.contains("processing unit 2345 ... ok")
    );
}

#[test]
fn cd_lasts_and_files_stay_verbatim() {
    let claude = Claude::plain();
    let source: String = (0..300).map(|n| format!("    let x{n} = {n};\n")).collect();
    claude.sandbox.write("sub/a.rs", &source);
    assert_eq!(claude.bash("cd sub && sed -n '1,300p' a.rs").stdout, source);
    let cwd = claude.sandbox.read(claude.sandbox.home.join("cwd"));
    assert_eq!(cwd.trim_end(), claude.sandbox.project.join("sub").to_str().unwrap());
}

#[test]
fn a_monitor_gets_each_line_on_its_own_stream() {
    let claude = Claude::plain();
    let [(events, stdout), (errors, stderr)] = [(); 2].map(|()| UnixStream::pair().unwrap());
    let line = format!("seq -f 'event %g' 300; echo warning >&2; echo {}", fake_token());
    let ended =
        claude.agent_command(&line).stdout(OwnedFd::from(stdout)).stderr(OwnedFd::from(stderr)).status();
    assert!(ended.unwrap().success());
    let expected: String = (1..=300).map(|n| format!("event {n}\n")).collect();
    assert_eq!(read_to_string(events).unwrap(), expected + "[REDACTED_API_KEY]\n");
    assert_eq!(read_to_string(errors).unwrap(), "warning\n");
}

#[test]
fn hooks_and_servers_pass_untouched() {
    let claude = Claude::plain();
    let input = format!("{}{}\n", "the same line\n".repeat(500), fake_token());
    let expected = Ran { code: 2, stdout: input.clone(), stderr: "unset\n".into() };
    assert_eq!(claude.helper("cat; echo ${RTK_ACTIVE-unset} >&2; exit 2", &input), expected);

    // One that is not told the project's folder is known by its socket.
    let (replies, stdout) = UnixStream::pair().unwrap();
    claude.prefix(&format!("echo {}", fake_token())).stdout(OwnedFd::from(stdout)).status().unwrap();
    assert_eq!(read_to_string(replies).unwrap(), fake_token() + "\n");
    assert!(!claude.sandbox.data().exists());
}

#[test]
fn a_script_of_an_unknown_shape_is_redacted_and_no_more() {
    let claude = Claude::plain();
    let lines = "the same line\n".repeat(500);
    let script = "source /none/shell-snapshots/s.sh 2>/dev/null; { cat; exit 2; }";
    for script in [script, "cat; exit 2"] {
        let ran = run(&mut claude.prefix(script), format!("{lines}{}\n", fake_token()).as_bytes());
        assert_eq!((ran.code, ran.stdout), (2, format!("{lines}[REDACTED_API_KEY]\n")));
    }
}

#[test]
fn odd_variables_and_exported_functions_reach_commands_and_servers() {
    let claude = Claude::plain();
    let line = "printenv app.mode; bash -c greet";
    let mut server = claude.prefix(line);
    server.env("CLAUDE_PROJECT_DIR", &claude.sandbox.project);
    for mut command in [claude.agent_command(line), server] {
        command.env("app.mode", "fast").env("BASH_FUNC_greet%%", "() { echo hello; }");
        assert_eq!(run(&mut command, b"").stdout, "fast\nhello\n");
    }
}

#[test]
fn a_view_fits_the_limit_in_the_nearest_settings() {
    let claude = Claude::new(|_| json!({ "bashOutputMaxChars": 8_000 }), &[]);
    claude.sandbox.add_babble();
    let size = |status: i32| {
        let mut command = claude.agent_command(&format!("babble {status}"));
        run(command.env("CLAUDE_CODE_SESSION_ID", "s1").env("BASH_MAX_OUTPUT_LENGTH", "3000"), b"")
            .stdout
            .len()
    };
    assert!((6_000..8_000).contains(&size(0)) && (6_000..8_000).contains(&size(1)));
    assert_eq!(claude.sandbox.ledger()[0]["output_limit_bytes"], 8_000);
    claude.sandbox.write(".claude/settings.local.json", r#"{"bashOutputMaxChars": 1}"#);
    assert!((3_000..4_000).contains(&size(0)));
}

#[test]
fn the_sandbox_entries_follow_the_data_folder_and_spare_the_users_own() {
    let own = json!({ "sandbox": { "filesystem": { "allowWrite": ["~/.cache"] } } });
    let claude = Claude::new(|_| own.clone(), &[]);
    let init = |flag| {
        let mut init = claude.command(&claude.rtk);
        assert_eq!(run(init.args(["init", "-g", flag]).env("XDG_DATA_HOME", "/moved"), b"").code, 0);
        claude.sandbox.read(claude.config.join("settings.json"))
    };
    assert_eq!(claude.setting("/sandbox/filesystem/allowWrite/1"), "~/.local/share/rtk/logs-v1");
    let moved = init("--auto-patch");
    assert!(moved.contains("/moved/rtk/logs-v1") && !moved.contains(".local/share"), "{moved}");
    assert_eq!(init("--uninstall"), own.to_string());
}

#[test]
fn a_link_that_a_sandboxed_command_leaves_in_the_logs_is_not_followed() {
    let claude = Claude::plain();
    let (logs, outside) = (claude.sandbox.data().join("logs-v1"), claude.sandbox.home.join(".profile"));
    claude.sandbox.write(&outside, "mine\n");
    claude.hook("true");
    for name in ["1.view", "9.log"] {
        symlink(&outside, logs.join(name)).unwrap();
    }
    fs::write(logs.join("counter"), "0 0 0\n").unwrap();
    assert!(
        run(claude.agent_command(NOISE).env("SANDBOX_RUNTIME", "1"), b"")
            .stdout
            .ends_with("rtk show-log 1\n")
    );
    assert_eq!(claude.sandbox.read(&outside), "mine\n");
    assert!(!claude.sandbox.rtk(&["show-log", "9"]).stdout.contains("mine"));
}

#[test]
fn an_expiry_that_falls_due_in_the_sandbox_is_run_by_a_hook() {
    let claude = Claude::plain();
    let logs = claude.sandbox.data().join("logs-v1");
    claude.sandbox.write(logs.join("1.log"), "old\n");
    fs::File::open(logs.join("1.log")).unwrap().set_modified(UNIX_EPOCH).unwrap();
    fs::write(logs.join("counter"), "1 0 0\n").unwrap();
    run(claude.agent_command("echo new").env("SANDBOX_RUNTIME", "1"), b"");
    assert!(logs.join("1.log").exists());
    claude.sandbox.rtk_with_input(&["hook", "claude"], r#"{"hook_event_name":"SessionStart"}"#);
    eventually("the expiry", || !logs.join("1.log").exists());
}

#[test]
fn a_hook_answers_though_its_input_stays_open() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(RTK);
    let mut hook =
        hook.args(["hook", "claude"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = hook.stdin.take().unwrap();
    for part in [r#"{"tool_input":{"command":"git reset --hard"}"#, r#","tool_name":"Bash"}"#] {
        input.write_all(part.as_bytes()).unwrap();
        std::thread::sleep(Duration::from_millis(150));
    }
    assert!(String::from_utf8(hook.wait_with_output().unwrap().stdout).unwrap().contains("deny"));
}

#[test]
fn guardrails_hold_in_the_hook_and_in_the_prefix() {
    let claude = Claude::plain();
    claude.sandbox.tool("git", "touch ran");
    assert!(claude.hook("true && git reset --hard").starts_with("deny: rtk: "));
    assert_eq!(claude.sandbox.ledger()[0]["session"], "s1");
    assert_eq!(claude.bash("true && git reset --hard").code, 2);
    assert!(!claude.sandbox.project.join("ran").exists());
    assert_eq!(claude.hook("echo 'git reset --hard'"), "");
}

#[test]
fn the_hook_only_ever_objects() {
    let claude =
        Claude::new(|_| json!({ "permissions": { "allow": ["Bash(ls)"], "ask": ["Bash(git tag:*)"] } }), &[]);
    claude.sandbox.write(
        ".claude/settings.json",
        r#"{"permissions":{"deny":["Bash(git push:*)","Read(.env)"],"ask":["Read(go.mod)"]}}"#,
    );
    claude.sandbox.write("go.mod", "");
    for (line, decision, rule) in [
        ("rtk git push", "deny", "Bash(git push:*)"),
        ("rtk proxy git tag v1", "ask", "Bash(git tag:*)"),
        ("rtk read .env", "deny", "Read(.env)"),
        ("rtk json --depth 2 .env", "deny", "Read(.env)"),
        ("cd ../project && rtk deps", "ask", "Read(go.mod)"),
        ("rtk json -d 2 go.mod", "ask", "Read(go.mod)"),
        ("rtk deps ../project", "ask", "Read(go.mod)"),
        ("rtk env -i A=b git push", "deny", "Bash(git push:*)"),
    ] {
        let answer = claude.hook(line);
        assert!(answer.starts_with(decision) && answer.contains(rule), "{line}: {answer}");
    }
    for line in ["ls", "rtk ls", "rtk show-log last", "git tag v1", "", "echo 'unclosed"] {
        assert_eq!(claude.hook(line), "", "{line}");
    }
}

#[test]
fn the_hook_is_silent_on_payloads_that_are_not_its_own() {
    let input = r#""tool_input":{"command":"git reset --hard"}"#;
    let (other_tool, other_event) = (
        format!(r#"{{"tool_name":"Edit",{input}}}"#),
        format!(r#"{{"hook_event_name":"PostToolUse","tool_name":"Bash",{input}}}"#),
    );
    let sandbox = Sandbox::new();
    for payload in
        [b"", &b"\xff{"[..], b"[]", br#"{"tool_name":"Bash"}"#, other_tool.as_bytes(), other_event.as_bytes()]
    {
        let silence = Ran { code: 0, stdout: String::new(), stderr: String::new() };
        assert_eq!(sandbox.rtk_with_input(&["hook", "claude"], payload), silence);
    }
}

#[test]
fn everything_works_when_the_binary_is_gone() {
    let claude = Claude::plain();
    fs::remove_file(&claude.rtk).unwrap();
    let ran = claude.bash(&format!("{NOISE}; exit 3"));
    assert_eq!((ran.code, ran.stdout.lines().count(), ran.stderr.as_str()), (3, 4000, ""));
    assert_eq!(claude.hook("git reset --hard"), "");
}

#[test]
fn an_earlier_prefix_keeps_getting_everything() {
    let in_settings = |sandbox: &Sandbox| json!({ "env": { "CLAUDE_CODE_SHELL_PREFIX": format!("{}/my log --tag=a", sandbox.bin.display()) } });
    let in_environment = [("CLAUDE_CODE_SHELL_PREFIX", "my log --tag=a")];
    for claude in [Claude::new(in_settings, &[]), Claude::new(|_| json!({}), &in_environment)] {
        claude.sandbox.tool("my log", "echo \"$1\" >> ~/calls; exec bash -c \"$2\"");
        assert!(claude.bash(NOISE).stdout.len() < 1000);
        assert_eq!(claude.helper("cat", "hook").stdout, "hook");
        fs::remove_file(&claude.rtk).unwrap();
        assert_eq!(claude.bash("echo alone").stdout, "alone\n");
        assert_eq!(claude.sandbox.read(claude.sandbox.home.join("calls")), "--tag=a\n".repeat(3));
    }
}
