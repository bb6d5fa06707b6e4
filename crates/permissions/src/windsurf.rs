//! Windsurf's list of commands to ask about.

use rtk_agents::Environment;
use rtk_agents::settings::{read_settings, strings};
use rtk_sh::Decision;

use crate::prefix_rules::PrefixRules;

/// What Windsurf calls its deny list holds the commands that it always asks about.
pub fn decide(environment: &Environment, line: &str) -> Decision {
    let folders = [
        environment.folder("XDG_CONFIG_HOME", ".config"),
        environment.home.join("Library/Application Support"),
    ];
    let files = folders.map(|folder| read_settings(&folder.join("Windsurf/User/settings.json")));
    let ask =
        files.iter().flat_map(|file| strings(&file["windsurf.cascadeCommandsDenyList"])).map(String::from);
    PrefixRules { ask: ask.collect(), ..PrefixRules::default() }.decide(line)
}
