//! Test-runs a new binary before it replaces a working one.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use semver::Version;

/// A virus scanner can delay a binary's first start for a long time.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Checks that the binary runs and reports `version`. The error text completes "the new PROGRAM …".
pub fn run(program: &str, binary: &Path, version: &Version) -> Result<(), String> {
    let (status, printed) = ask_version(binary).map_err(|error| format!("does not run here: {error}"))?;
    // rtk-shell hands the flag to the user's shell, which may not know it.
    if program == "rtk-shell" && status.code().is_some() {
        return Ok(());
    }
    let said: String = printed.trim().chars().take(80).collect();
    if !status.success() {
        Err(format!("does not run here: {status}"))
    } else if said != format!("{program} {version}") {
        Err(format!("calls itself {said:?}, not {program} {version}"))
    } else {
        Ok(())
    }
}

fn ask_version(binary: &Path) -> io::Result<(ExitStatus, String)> {
    // The output goes to a file, because a pipe would have to be drained while waiting.
    let answer = binary.with_extension("version");
    let mut command = Command::new(binary);
    command.arg("--version").stdin(Stdio::null()).stdout(File::create(&answer)?).stderr(Stdio::null());
    let (mut child, started) = (command.spawn()?, Instant::now());
    while started.elapsed() < TIMEOUT {
        if let Some(status) = child.try_wait()? {
            return Ok((status, String::from_utf8_lossy(&fs::read(answer)?).into_owned()));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill()?;
    child.wait()?;
    Err(io::ErrorKind::TimedOut.into())
}
