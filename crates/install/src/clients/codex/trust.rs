//! Whether Codex will run rtk's hooks. It silently skips each one that the user has not trusted.

use rtk_agents::Environment;
use rtk_agents::settings::{items, read_settings};
use serde_json::Value;

use crate::Setup;
use crate::disabled_hooks::DisabledHooks;

/// Codex records trust by a hook's place in its file. A hook that changed after it was trusted is not noticed here.
pub fn disabled_hooks(environment: &Environment, setup: &Setup) -> Option<DisabledHooks> {
    let file = (super::AGENT.global_folder)(environment).join("config.toml");
    let config: Value = toml::from_str(&rtk_files::read_utf8(&file).unwrap_or_default()).ok()?;
    if config["features"]["hooks"] == false {
        return Some(DisabledHooks::turned_off(&file, "features.hooks"));
    }
    let hooks = read_settings(&setup.site.settings);
    let is_skipped = |event: &str, line: &str| {
        let place = items(&hooks["hooks"][event]).enumerate().find_map(|(group, hooks)| {
            Some((group, items(&hooks["hooks"]).position(|hook| hook["command"] == line)?))
        });
        place.is_some_and(|(group, index)| {
            let key = format!("{}:{}:{group}:{index}", setup.site.settings.display(), snake_case(event));
            let state = &config["hooks"]["state"][key];
            state["trusted_hash"].is_null() || state["enabled"] == false
        })
    };
    let skipped = setup.entries.iter().filter(|entry| is_skipped(entry.path[1], &entry.text));
    let labels: Vec<_> = skipped.map(|entry| entry.label).collect();
    (!labels.is_empty()).then(|| DisabledHooks {
        what: format!("it skips what you have not trusted and enabled: the {}", labels.join(", the ")),
        fix: "start Codex, run /hooks, and trust each of rtk's hooks".into(),
    })
}

fn snake_case(event: &str) -> String {
    let letter = |c: char| if c.is_uppercase() { format!("_{}", c.to_lowercase()) } else { c.into() };
    event.chars().map(letter).collect::<String>().trim_start_matches('_').into()
}
