//! The mod that `rtk tune` installs. It is apart from rtk's other one, so that either works without the other.

use std::path::Path;

use rtk_agents::claude::settings::{SETTINGS_FILE, config_folder};
use rtk_agents::{Environment, Scope};
use serde_json::{Value, json};

use super::the_mod;
use crate::{Error, Installation, Piece, Setup};

const SOURCE: &str = include_str!("../../../plugins/claude-tune.ts");
const NAME: &str = "rtk-tune";
/// Relative to the folder of the settings.
const FOLDER: &str = "rtk-tune/mod";

/// Whether the client would load it.
pub fn is_possible(environment: &Environment) -> bool {
    the_mod::loads_mod(environment, Scope::Global)
}

/// The plan is written into the mod, which therefore starts no process.
pub fn installation(environment: &Environment, plan: &Value) -> Result<Installation, Error> {
    let config = config_folder(environment);
    let folder = config.join(FOLDER);
    let mut setup = Setup::new(config.join(SETTINGS_FILE), NAME, Vec::new());
    let is_ours = |folder: &str| Path::new(folder).ends_with(FOLDER);
    setup.entries.push(the_mod::folder_entry(environment, &setup.site, &folder, is_ours)?);
    let module = SOURCE.replacen("\"__PLAN__\"", &json!(plan.to_string()).to_string(), 1);
    let files = the_mod::files(&folder, NAME, "Shrinks the opening of each request", &module);
    Ok(Installation {
        owner: format!("tuning of {}", config.display()),
        pieces: [Piece::Json(setup)].into_iter().chain(files).collect(),
        choices: Default::default(),
    })
}

/// Clears away what the client wrote beside the mod, before an uninstall.
pub fn remove_generated(environment: &Environment) {
    the_mod::remove_generated(&config_folder(environment).join(FOLDER));
}
