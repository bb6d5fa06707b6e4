//! Commands that pause, are killed, or take over the terminal.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::sandbox::{RTK, Sandbox, eventually};

/// Starts a tool, kills rtk or its group once `ready` exists and rtk has a standby, and gives all that was shown.
fn killed(script: &str, step: &str, target: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.tool("job", &format!("{script}; touch ready; while :; do {step}; sleep 0.05; done"));
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = sandbox.command(RTK);
    command.arg("job").process_group(0).stderr(writer.try_clone().unwrap()).stdout(Stdio::from(writer));
    let mut rtk = command.spawn().unwrap();
    drop(command);
    // Each `working` takes as long as rtk waits before it starts the standby.
    let has_worked = || sandbox.rtk(&["show-log", "1"]).stdout.matches("working").count() > 3;
    eventually("the job works", || sandbox.project.join("ready").exists() && has_worked());
    sandbox.bash(&format!("kill -KILL -- {target}{}", rtk.id()));
    rtk.wait().unwrap();
    std::io::read_to_string(reader).unwrap()
}

#[test]
fn a_command_killed_outright_has_shown_its_view_so_far() {
    for target in ["", "-"] {
        let shown = killed(
            "seq -f 'copied batch %g to the archive' 4000; echo 'error: disk is full'",
            "echo working",
            target,
        );
        assert!(shown.contains("error: disk is full\nworking\n") && shown.len() < 2_000, "{shown}");
        assert!(shown.contains("[exit 137; ") && shown.contains("rtk show-log"), "{shown}");
    }
}

#[test]
fn what_a_pause_has_shown_is_not_shown_again_after_a_kill() {
    let shown = killed("echo first; sleep 2.5; echo second", "echo working", "-");
    assert!(shown.starts_with("first\nsecond\nworking\n"), "{shown}");
}

#[test]
fn a_line_that_never_ends_is_shown_after_a_kill_too() {
    let shown = killed("true", "printf 'working '", "-");
    assert!(shown.starts_with("working working working"), "{shown}");
}

#[test]
fn editors_and_pagers_get_the_terminal() {
    let sandbox = Sandbox::new();
    for name in ["probe", "less"] {
        sandbox.tool(name, "[ -t 1 ] && echo has the terminal; exit 1");
    }
    sandbox.bash(
        "git init -q; git config user.name a; git config user.email a@example.com; git commit --allow-empty -m a
         git config core.editor probe; git config core.pager probe
         git config alias.ci commit; git config alias.lg log; git config alias.todo '!probe'",
    );
    let shell = format!("{} -c 'git log | less'", env!("CARGO_BIN_EXE_rtk-shell"));
    for line in ["rtk git ci --allow-empty", "rtk git lg", "rtk git todo", "rtk git -p log", &shell] {
        let shown = sandbox.on_terminal(&["bash", "-c", line]);
        assert!(shown.contains("has the terminal"), "{line}: {shown}");
    }
}

#[test]
fn a_full_screen_program_behind_a_script_is_not_filtered() {
    let sandbox = Sandbox::new();
    sandbox
        .tool("release", r"stty raw; printf '\033[2J\033[1;1Hnotes'; sleep 0.5; stty -raw; printf '\033[2J'");
    let shown = sandbox.on_terminal(&[RTK, "release"]);
    assert!(shown.contains("\x1b[2J\x1b[1;1Hnotes\x1b[2J"), "{shown:?}");
}
