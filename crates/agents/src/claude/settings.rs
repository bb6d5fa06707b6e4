//! Where Claude Code keeps its settings, and how rtk's own entries in them are recognised.

use std::path::{Path, PathBuf};

use crate::agent::Environment;

pub const SETTINGS_FILE: &str = "settings.json";
/// Relative to the project's root. The later one wins.
pub const PROJECT_SETTINGS: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

pub const PREFIX_VARIABLE: &str = "CLAUDE_CODE_SHELL_PREFIX";
/// Whatever becomes of the binary, the hook has no opinion rather than an error.
pub const HOOK_ARGUMENTS: &str = " hook claude 2>/dev/null || true";
/// The shell prefix script, relative to the folder of the settings that name it.
pub const PREFIX_SCRIPT: &str = "rtk/shell-prefix";
const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};
/// The client's copy of the settings that an organisation's server hands out.
const SERVER_SETTINGS: &str = "remote-settings.json";

pub fn config_folder(environment: &Environment) -> PathBuf {
    let folder = environment.folder("CLAUDE_CONFIG_DIR", ".claude");
    std::path::absolute(&folder).unwrap_or(folder)
}

/// The folder that Claude Code was started in. It tells only its hooks, and rtk's mod tells commands. For others this
/// is the nearest folder with project settings.
pub fn project_folder(environment: &Environment) -> PathBuf {
    let named = |name| (environment.variable)(name).filter(|folder| !folder.is_empty());
    if let Some(folder) = ["CLAUDE_PROJECT_DIR", "RTK_CLAUDE_PROJECT"].into_iter().find_map(named) {
        return folder.into();
    }
    let current = environment.working_folder();
    let mut below_home = current.ancestors().take_while(|&folder| folder != environment.home);
    below_home.find(|folder| folder.join(".claude").is_dir()).unwrap_or(&current).to_owned()
}

/// Where the client keeps the user's servers, and what it knows of each project.
pub fn state_file(environment: &Environment) -> PathBuf {
    environment.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json")
}

pub fn managed_files(config: &Path) -> Vec<PathBuf> {
    let folder = Path::new(MANAGED_FOLDER);
    let dropped_in = folder.join("managed-settings.d").read_dir().into_iter().flatten().flatten();
    let is_loaded = |name: &str| name.ends_with(".json") && !name.starts_with('.');
    let dropped_in = dropped_in.filter(|entry| entry.file_name().to_str().is_some_and(is_loaded));
    let fixed = [folder.join("managed-settings.json"), config.join(SERVER_SETTINGS)];
    fixed.into_iter().chain(dropped_in.map(|entry| entry.path())).collect()
}

/// Whether the session that started this hook runs its commands through rtk.
pub fn has_our_prefix(environment: &Environment) -> bool {
    (environment.variable)(PREFIX_VARIABLE).is_some_and(|prefix| is_our_prefix(&prefix.to_string_lossy()))
}

pub fn is_our_prefix(prefix: &str) -> bool {
    Path::new(prefix).ends_with(PREFIX_SCRIPT)
}

pub fn is_our_hook(command: &str) -> bool {
    calls_rtk(command, HOOK_ARGUMENTS)
}

pub fn calls_rtk(command: &str, arguments: &str) -> bool {
    command.ends_with(arguments) && command.contains("rtk")
}
