//! Runs git for rtk's own use.

use std::io::BufRead;
use std::process::{Command, Stdio};

/// Git with no input, no wildcards in paths, and no file monitor, which is a program that a repository can name.
pub fn command() -> Command {
    let mut git = Command::new("git");
    git.args(["--literal-pathspecs", "-c", "core.fsmonitor=false"]).stdin(Stdio::null());
    git
}

/// Why git failed, from its stderr.
pub fn failure(stderr: impl BufRead) -> anyhow::Error {
    let mut lines = stderr.split(b'\n').map_while(Result::ok);
    let cause = lines.find(|line| !line.starts_with(b"warning: ")).unwrap_or(b"it failed".into());
    anyhow::anyhow!("git: {}", String::from_utf8_lossy(&cause).trim_start_matches("fatal: "))
}
