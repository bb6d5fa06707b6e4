//! `rtk memory devenv`

use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, IsTerminal};
use std::process::Command;

use anyhow::Context as _;
use rtk_cli::output;
use rtk_run::Exit;

use super::watch;
use crate::app::App;

/// The scripts take rtk, the folder and the interval as arguments, so that no path is ever read as code.
const WATCHER: &str = r#"cd "$2" && "$1" memory watch . --interval "$3"; exec "${SHELL:-sh}""#;
const HEALTH_LOOP: &str = r#"cd "$2" && while :; do clear; "$1" memory doctor .; sleep 30; done"#;

#[derive(clap::Args)]
#[group(id = "devenv")]
pub struct Args {
    #[command(flatten)]
    watch: watch::Args,
}

pub fn run(app: &App, Args { watch }: &Args) -> anyhow::Result<Exit> {
    let codebase = watch.target.open(app)?;
    let folder = codebase.root.join(&codebase.scope).join("");
    anyhow::ensure!(folder.is_dir(), "{} is no folder", codebase.scope);
    let name = session_name(&folder);
    let (session, window) = (format!("={name}"), format!("={name}:"));
    let is_open = match Command::new("tmux").args(["has-session", "-t", &session]).output() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            anyhow::bail!("tmux is missing: install it, or run `rtk memory watch` in a terminal of its own")
        }
        answer => answer.context("cannot run tmux")?.status.success(),
    };
    if !is_open {
        let (rtk, interval) = (std::env::current_exe()?, watch.interval.as_secs_f64().to_string());
        let pane = |command: &[&str], script: &str| {
            let arguments: [&OsStr; 3] = [rtk.as_ref(), folder.as_ref(), interval.as_ref()];
            tmux(Command::new("tmux").args(command).args(["sh", "-c", script, "sh"]).args(arguments))
        };
        pane(&["new-session", "-d", "-s", &name], WATCHER)?;
        pane(&["split-window", "-d", "-t", &window], HEALTH_LOOP)?;
    }
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        output::say(format_args!("the tmux session is running; to see it: tmux attach -t {name}"))?;
        return Ok(Exit::SUCCESS);
    }
    let verb = if std::env::var_os("TMUX").is_some() { "switch-client" } else { "attach-session" };
    Ok(Exit::Code(Command::new("tmux").args([verb, "-t", &session]).status()?.code().unwrap_or(1)))
}

fn tmux(command: &mut Command) -> anyhow::Result<()> {
    let answer = command.output().context("cannot run tmux")?;
    anyhow::ensure!(answer.status.success(), "tmux: {}", String::from_utf8_lossy(&answer.stderr).trim());
    Ok(())
}

/// Two projects of one name get a session each.
fn session_name(folder: &std::path::Path) -> String {
    let mut hasher = DefaultHasher::new();
    folder.hash(&mut hasher);
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    format!(
        "rtk-{}-{:04x}",
        name.replace(|sign: char| !sign.is_ascii_alphanumeric(), "-"),
        hasher.finish() as u16
    )
}
