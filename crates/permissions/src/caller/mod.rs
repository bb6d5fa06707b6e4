//! The command line of the client that called this hook. Some rules are given there and are in no file.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(all(unix, not(target_os = "linux")), path = "bsd.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
#[cfg(any(windows, test))]
mod windows_line;

use std::path::Path;

use platform::{describe, parent_id};

/// A hook is started through a shell, which a wrapper script may add to.
const SHELLS: [&str; 8] = ["sh", "bash", "dash", "zsh", "ash", "cmd", "powershell", "pwsh"];
const MAX_SHELLS: usize = 4;

/// The arguments of the nearest ancestor that is not a shell. Empty where the system does not say.
pub fn arguments() -> Vec<String> {
    let ancestors = std::iter::successors(describe(parent_id()), |(parent, _)| describe(*parent));
    let is_shell = |arguments: &Vec<String>| {
        let name = arguments.first().and_then(|program| Path::new(program).file_name()?.to_str());
        name.is_some_and(|name| SHELLS.contains(&name.trim_end_matches(std::env::consts::EXE_SUFFIX)))
    };
    let mut lines = ancestors.take(MAX_SHELLS + 1).map(|(_, arguments)| arguments);
    lines.find(|arguments| !is_shell(arguments)).unwrap_or_default()
}

/// The arguments of this process, for an agent that tells its hooks and commands which one it is.
pub fn arguments_of(process: u32) -> Vec<String> {
    describe(process).map(|(_, arguments)| arguments).unwrap_or_default()
}
