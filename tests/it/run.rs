//! `rtk CMD`, `proxy` and `pipe`: the command is its own, and the reader is told the truth.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use crate::sandbox::{RTK, Sandbox, assert_has, eventually, fake_token, run};

pub const NOISY_FAILURE: &str =
    "seq -f 'copied batch %g to the archive' 4000; echo 'error: disk is full' >&2; exit 3";

pub fn with_noisy_tool() -> Sandbox {
    Sandbox::with_tool("noisy", NOISY_FAILURE)
}

/// Both streams go to the file `seen`, which the caller holds open as an agent would.
fn start(sandbox: &Sandbox, args: &[&str]) -> (Child, File) {
    let seen = File::create(sandbox.project.join("seen")).unwrap();
    let [out, err] = [(); 2].map(|()| seen.try_clone().unwrap());
    (sandbox.command(RTK).args(args).stdout(out).stderr(err).spawn().unwrap(), seen)
}

#[test]
fn a_noisy_failure_arrives_short_with_its_end_and_status() {
    let ran = with_noisy_tool().rtk(&["noisy"]);
    assert_eq!(ran.code, 3);
    assert!(ran.stdout.len() < 1_000 && ran.stdout.contains("error: disk is full\n[exit 3; "), "{ran:?}");
    assert!(ran.stdout.ends_with("rtk show-log 1\n"), "{ran:?}");
}

#[test]
fn arguments_and_stdin_arrive_exactly() {
    let sandbox = Sandbox::with_tool("cargo", r#"printf '%s|' "$@" >> args; cat > stdin"#);
    for prefix in [&[][..], &["proxy"], &["-u", "--"]] {
        sandbox.write("args", "");
        let mut command = sandbox.command(RTK);
        command
            .args(prefix)
            .args(["cargo", "--", "-v", "", "a b", "--help"])
            .arg(OsStr::from_bytes(b"caf\xe9"));
        run(&mut command, b"in\xff\0put");
        assert_eq!(fs::read(sandbox.project.join("args")).unwrap(), b"--|-v||a b|--help|caf\xe9|");
        assert_eq!(fs::read(sandbox.project.join("stdin")).unwrap(), b"in\xff\0put");
    }
}

#[test]
fn a_program_that_cannot_start_gives_the_shells_status() {
    let sandbox = Sandbox::with(&[("plain", "")]);
    let missing = sandbox.rtk(&["no-such-tool"]);
    assert_eq!((missing.code, missing.stderr.as_str()), (127, "rtk: no-such-tool: command not found\n"));
    assert_eq!(sandbox.rtk(&["./plain"]).code, 126);
}

#[test]
fn a_signal_reaches_the_command_and_its_death_is_rtks_too() {
    let sandbox = Sandbox::with_tool("server", "echo 'so far'; touch ready; exec sleep 100");
    let (mut rtk, _seen) = start(&sandbox, &["server"]);
    eventually("the server starts", || sandbox.project.join("ready").exists());
    sandbox.bash(&format!("kill -TERM {}", rtk.id()));
    assert_eq!(rtk.wait().unwrap().signal(), Some(libc::SIGTERM));
    assert_eq!(sandbox.read("seen"), "so far\n");
}

#[test]
fn a_prompt_is_shown_while_the_command_waits_and_not_again() {
    let sandbox = Sandbox::new();
    sandbox.tool("asker", "printf 'Overwrite? '; until [ -e go ]; do sleep 0.05; done; echo done");
    let (mut rtk, _seen) = start(&sandbox, &["asker"]);
    eventually("the prompt shows", || sandbox.read("seen") == "Overwrite? ");
    sandbox.write("go", "");
    assert!(rtk.wait().unwrap().success());
    assert_eq!(sandbox.read("seen"), "Overwrite? done\n");
}

#[test]
fn a_background_child_lives_on_and_is_still_redacted() {
    let sandbox = Sandbox::new();
    sandbox.tool(
        "starter",
        &format!("(until [ -e go ]; do sleep 0.05; done; echo 'late {}') & echo started", fake_token()),
    );
    assert!(start(&sandbox, &["starter"]).0.wait().unwrap().success());
    sandbox.write("go", "");
    eventually("the child logs", || sandbox.read("seen") == "started\nlate [REDACTED_API_KEY]\n");
}

#[test]
fn programs_and_files_get_raw_bytes() {
    let sandbox = with_noisy_tool();
    let raw = sandbox.bash("noisy 2>/dev/null").stdout;
    for line in ["rtk noisy > out", "rtk noisy > out 2>/dev/null", "rtk noisy 2> err | cat > out"] {
        sandbox.bash(line);
        assert!(sandbox.read("out") == raw, "{line}");
    }
    assert_eq!(sandbox.rtk(&["bash", "-c", "rtk noisy 2>&1 | wc -l"]).stdout.trim(), "4001");
}

#[test]
fn discarded_stderr_stays_discarded() {
    let ran = with_noisy_tool().bash("rtk noisy 2>/dev/null");
    assert!(ran.stdout.len() < 1_000 && !ran.stdout.contains("disk is full"), "{ran:?}");
}

#[test]
fn declining_the_filter_keeps_streams_redaction_and_guardrails() {
    let sandbox = with_noisy_tool();
    sandbox.tool("leaky", &format!("echo 'using {}'", fake_token()));
    sandbox.tool("git", "touch ran");
    for rtk in ["rtk proxy", "RTK_DISABLED=1 rtk"] {
        assert_eq!(sandbox.bash(&format!("{rtk} noisy")), sandbox.bash("noisy"));
        assert_eq!(sandbox.ledger().last().unwrap()["event"], "proxy");
        assert_eq!(sandbox.bash(&format!("{rtk} leaky")).stdout, "using [REDACTED_API_KEY]\n");
        assert_eq!(sandbox.bash(&format!("{rtk} git push --force")).code, 2);
        assert!(!sandbox.project.join("ran").exists());
    }
}

#[test]
fn only_global_settings_lift_redaction_and_guardrails() {
    let sandbox = Sandbox::with_tool("git", &format!("echo {}", fake_token()));
    let lifted = "redaction.enabled = false\nguardrails.enabled = false";
    sandbox.write(".rtk.toml", lifted);
    assert_eq!(sandbox.rtk(&["git", "push", "-f"]).code, 2);
    assert!(!sandbox.rtk(&["git", "push"]).stdout.contains(&fake_token()));
    sandbox.global_settings(lifted);
    assert!(sandbox.rtk(&["git", "push", "-f"]).stdout.contains(&fake_token()));
}

#[test]
fn a_secret_reaches_neither_the_view_nor_the_store() {
    let sandbox = Sandbox::with_tool("client", &format!("echo \"error: refused $2\"; {NOISY_FAILURE}"));
    assert!(sandbox.rtk(&["client", "--token", &fake_token()]).stdout.contains("refused [REDACTED_API_KEY]"));
    assert_eq!(sandbox.bash(&format!("grep -rl {} ~", fake_token())).code, 1);
    assert_eq!(sandbox.bash("find ~/.local/share/rtk -perm /077").stdout, "");
}

#[test]
fn without_a_store_nothing_is_left_out() {
    let sandbox = with_noisy_tool();
    for line in [
        "env -u HOME -u XDG_DATA_HOME rtk noisy",
        "ulimit -f 8; rtk noisy",
        "XDG_DATA_HOME=/dev/null rtk noisy",
    ] {
        let ran = sandbox.bash(line);
        assert_eq!(ran.code, 3, "{line}");
        assert!(ran.stdout.contains("batch 3000 to") && ran.stdout.contains("disk is full"), "{line}");
    }
}

#[test]
fn broken_settings_are_named_and_the_output_is_raw() {
    let sandbox = with_noisy_tool();
    sandbox.global_settings("[view\n");
    let ran = sandbox.rtk(&["noisy"]);
    assert_eq!((ran.code, ran.stdout.lines().count()), (3, 4000));
    assert!(ran.stderr.contains("config.toml: line 1"), "{}", ran.stderr);
}

#[test]
fn excluded_commands_are_not_filtered() {
    let sandbox = with_noisy_tool();
    sandbox.global_settings("hooks.exclude_commands = ['noisy --all']");
    assert_eq!(sandbox.rtk(&["noisy", "--all"]).stdout.lines().count(), 4000);
    assert!(sandbox.rtk(&["noisy"]).stdout.len() < 1_000);
}

#[test]
fn pipe_gives_the_same_view_and_exits_zero() {
    let sandbox = with_noisy_tool();
    let raw = sandbox.bash("noisy 2>&1").stdout;
    let piped =
        sandbox.rtk_with_input(&["pipe", "--command", "noisy", "--exit", "3", "--session", "s1"], raw);
    assert_eq!(piped.code, 0);
    assert_eq!(piped.stdout.replace("show-log 1", "show-log 2"), sandbox.rtk(&["noisy"]).stdout);
    assert_eq!(sandbox.ledger()[0]["session"], "s1");
}

#[test]
fn each_run_leaves_a_record() {
    let sandbox = with_noisy_tool();
    let view = sandbox.rtk(&["noisy", "a b"]).stdout;
    let [record] = &sandbox.ledger()[..] else { panic!("not one record") };
    assert_eq!(record["command"], "noisy 'a b'");
    assert_eq!(record["project"], sandbox.project.to_str().unwrap());
    assert_eq!(
        (&record["filter"], &record["status"], &record["log"]),
        (&"generic".into(), &3.into(), &1.into())
    );
    assert_eq!(record["raw_bytes"], sandbox.bash("noisy 2>&1").stdout.len());
    assert_eq!(record["view_bytes"], view.len());
}

#[test]
fn verbosity_adds_a_line_on_stderr_for_each_v() {
    let sandbox = with_noisy_tool();
    for (flag, lines) in [("-v", 1), ("-vv", 2), ("-vvv", 3)] {
        let stderr = sandbox.rtk(&[flag, "noisy"]).stderr;
        assert!(stderr.starts_with("rtk: filter: generic") && stderr.lines().count() == lines, "{stderr}");
    }
}

#[test]
fn a_view_that_is_still_long_says_how_to_ask_for_less() {
    let sandbox = with_noisy_tool();
    sandbox.write(".rtk.toml", "view.advice_tokens = 5");
    assert!(sandbox.rtk(&["noisy"]).stdout.lines().last().unwrap().contains("for less, "));
}

#[test]
fn shorthands_apply_only_where_the_native_command_is_meaningless() {
    let sandbox = Sandbox::with(&[("src/a.rs", "fn needle() {}\n"), ("src/b.txt", "")]);
    assert_eq!(sandbox.rtk(&["find", "*.rs", "."]).stdout.trim_start_matches("./"), "src/a.rs\n");
    assert_has(&sandbox.rtk(&["grep", "needle", "src"]).stdout, &["src/a.rs", "1:fn needle() {}"]);
    assert_eq!(sandbox.rtk(&["grep", "needle", "src/a.rs"]).stdout, "fn needle() {}\n");
}

#[test]
fn a_script_with_a_builtins_name_is_filtered() {
    let sandbox = with_noisy_tool();
    sandbox.bash("mkdir bin && cp \"$(command -v noisy)\" bin/test");
    assert!(sandbox.rtk(&["bin/test"]).stdout.ends_with("rtk show-log 1\n"));
}

#[test]
fn a_failure_fits_what_claude_code_passes_on() {
    let sandbox = Sandbox::new();
    let shown = |line: &str| {
        sandbox.rtk_with_input(&["pipe", "--command", line, "--exit", "1"], "{}\n".repeat(5_000))
    };
    assert_eq!(shown("tool --json").stdout.len(), 15_000);
    let ran = sandbox
        .bash("yes {} | head -5000 | CLAUDE_CODE_SESSION_ID=a rtk pipe --command 'tool --json' --exit 1");
    assert!(ran.stdout.len() < 10_000 && ran.stdout.ends_with("rtk show-log 2\n"), "{ran:?}");
}

#[test]
fn a_secret_that_only_the_view_puts_together_is_redacted() {
    let token = fake_token();
    let output = format!("using {}!\x08{}\n", &token[..3], &token[3..]);
    assert_eq!(Sandbox::new().rtk_with_input(&["pipe"], output).stdout, "using [REDACTED_API_KEY]\n");
}

/// Relocating the binary at each start is a large part of a hook's time.
#[test]
#[cfg(all(
    target_os = "linux",
    target_env = "gnu",
    target_endian = "little",
    not(target_feature = "crt-static")
))]
fn the_binary_is_linked_for_a_quick_start() {
    const FIXED_ADDRESSES: [u8; 2] = [2, 0];
    let mut header = [0; 18];
    std::io::Read::read_exact(&mut File::open(RTK).unwrap(), &mut header).unwrap();
    assert_eq!(header[16..], FIXED_ADDRESSES);
}
