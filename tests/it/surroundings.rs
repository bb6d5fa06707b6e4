//! Where nothing can be stored or found, a command still runs with its own output and status, and hooks still answer.

use serde_json::json;

use crate::sandbox::{RGT, Ran, Sandbox, run, say_skipped};

const SHELL: &str = env!("CARGO_BIN_EXE_rtk-shell");
const NOISY: &str = "seq -f 'copying batch %g to the archive' 4000; echo 'error: no space' >&2; exit 3";

/// Shell text that sets the scene, and then becomes `"$@"`.
struct Scene<'s>(&'s str);

impl Scene<'_> {
    fn run(&self, sandbox: &Sandbox, argv: &[&str], input: &str) -> Ran {
        let mut command = sandbox.command("bash");
        run(command.args(["-c", self.0, "scene"]).args(argv), input.as_bytes())
    }

    /// `complaint` is what a command that must store something says.
    fn check(&self, storing: &[&str], complaint: &str) {
        let sandbox = Sandbox::with_tool("noisy", NOISY);
        sandbox.write("budget.csv", "item,amount\nrent,1200\n");
        assert_eq!(sandbox.rtk(&["init", "-g", "--agent", "claude", "--auto-patch"]).code, 0);
        assert_eq!(run(sandbox.command(RGT).args(["record", "budget.csv"]), b"").code, 0);
        if self.run(&sandbox, &["true"], "").code != 0 {
            return say_skipped(&format!("this system cannot do `{}`", self.0));
        }

        let prefix = sandbox.home.join(".claude/rtk/shell-prefix");
        let script = "source /none/shell-snapshots/s.sh 2>/dev/null || true && eval 'noisy' < /dev/null \
                      && pwd -P >| /dev/null";
        let ways = [&["rtk", "noisy"][..], &[SHELL, "-c", "noisy"], &[prefix.to_str().unwrap(), script]];
        for argv in ways {
            let ran = self.run(&sandbox, argv, "");
            assert_eq!(ran.code, 3, "{argv:?}: {}", ran.stderr);
            assert!(ran.stdout.contains("error: no space"), "{argv:?}: {}", ran.stderr);
            // Whatever is left out can be had back.
            let whole = match ran.stdout.trim_end().rsplit_once("rtk show-log ") {
                Some((_, id)) => {
                    self.run(&sandbox, &["rtk", "show-log", id, "--grep", "batch 3000 "], "").stdout
                }
                None => ran.stdout,
            };
            assert!(whole.contains("batch 3000 to"), "{argv:?}");
        }

        for agent in rtk_agents::AGENTS.iter() {
            let hook = |line| {
                self.run(&sandbox, &["rtk", "hook", agent.name], &(agent.hooks.sample)(line).to_string())
            };
            let (refused, allowed) = (hook("git reset --hard"), hook("true"));
            assert!((refused.stdout + &refused.stderr).contains("uncommitted"), "{}", agent.name);
            assert_eq!((allowed.code, allowed.stderr.as_str()), (0, ""), "{}", agent.name);
        }
        let event = |name| {
            let input = json!({ "file_path": sandbox.project.join("budget.csv") });
            json!({ "hook_event_name": name, "session_id": "s", "agent_id": "a", "source": "startup",
                    "tool_name": "Read", "tool_input": input })
        };
        for name in ["SessionStart", "SubagentStart", "PostToolUse", "PreCompact"] {
            for argv in [&["rtk", "hook", "claude"][..], &[RGT, "hook", "post", "--agent", "claude"]] {
                self.run(&sandbox, argv, &event(name).to_string()).succeeded_quietly();
            }
        }

        let ran = self.run(&sandbox, &[&["rtk"], storing].concat(), "");
        assert!(ran.code == 1 && ran.stderr.contains(complaint), "{ran:?}");
        sandbox.bash("chmod -R u+w ~");
    }
}

#[test]
fn without_a_home() {
    Scene(r#"unset HOME XDG_DATA_HOME; exec "$@""#).check(&["trust"], "set HOME");
}

#[test]
fn in_a_deleted_folder() {
    Scene(r#"mkdir gone && cd gone && rmdir ../gone && exec "$@""#)
        .check(&["memory", "set", "port", "5432"], "the working folder no longer exists");
}

#[test]
fn under_a_limit_on_file_size() {
    Scene(r#"ulimit -f 0 && exec "$@""#).check(&["trust"], "File too large");
}

#[test]
fn on_a_full_disk() {
    // A small disk that only this one command sees.
    Scene(
        r#"mkdir -p "$XDG_DATA_HOME" && exec unshare -rm sh -c '
            mount -t tmpfs -o size=8k none "$XDG_DATA_HOME" || exit
            head -c 8192 /dev/zero > "$XDG_DATA_HOME/filler"; exec "$@"' scene "$@""#,
    )
    .check(&["trust"], "No space left");
}

#[test]
fn with_a_read_only_home() {
    // Root first gives up its right to write anywhere.
    Scene(
        r#"chmod -R a-w ~; [ "$(id -u)" != 0 ] || set -- setpriv --bounding-set=-dac_override "$@"; exec "$@""#,
    )
    .check(&["trust"], "Permission denied");
}

#[test]
fn a_file_that_could_not_be_written_is_not_left_empty() {
    let sandbox = Sandbox::new();
    let ran = Scene(r#"ulimit -f 0 && exec "$@""#).run(&sandbox, &["rtk", "budget", "set", "50"], "");
    assert!(ran.code == 1 && ran.stderr.contains("File too large"), "{ran:?}");
    assert_eq!(sandbox.bash("find ~ -name '*.toml'").stdout, "");
}
