//! Finds a setting of the client's that stops it from running rtk's hooks, although they are installed.

use std::path::Path;

use rtk_agents::settings::read_settings;
use rtk_agents::{Agent, AgentId, Environment};

use crate::Piece;
use crate::clients::codex;

pub struct DisabledHooks {
    pub what: String,
    pub fix: String,
}

impl DisabledHooks {
    pub(crate) fn turned_off(file: &Path, key: &str) -> DisabledHooks {
        DisabledHooks {
            what: format!("{key} turns its hooks off"),
            fix: format!("take {key} out of {}", file.display()),
        }
    }
}

/// `hooks` are the agent's pieces in one scope.
pub fn find(agent: &Agent, environment: &Environment, hooks: &[Piece]) -> Option<DisabledHooks> {
    let Piece::Json(setup) = hooks.first()? else { return None };
    let file = &setup.site.settings;
    if agent.id == AgentId::Codex {
        codex::trust::disabled_hooks(environment, setup)
    } else if agent.id == AgentId::Claude {
        let is_off = read_settings(file)["disableAllHooks"] == true;
        is_off.then(|| DisabledHooks::turned_off(file, "disableAllHooks"))
    } else {
        let is_off = agent.id == AgentId::Gemini && read_settings(file)["hooksConfig"]["enabled"] == false;
        is_off.then(|| DisabledHooks::turned_off(file, "hooksConfig.enabled"))
    }
}
