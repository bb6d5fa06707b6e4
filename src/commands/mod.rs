//! rtk's own commands, a file each.

mod audit;
mod bill;
mod budget;
mod claude_shell;
mod completions;
mod config;
mod context;
mod dashboard;
mod deps;
mod discover;
mod doctor;
mod env;
mod estimate;
mod focus;
mod form;
mod gain;
mod graph;
mod hook;
mod index;
mod init;
mod json;
mod log;
mod map;
mod mcp;
mod memory;
mod model;
mod pack;
mod pipe;
mod plugin;
mod project_scripts;
mod proxy;
pub mod read;
mod refs;
mod rewrite;
mod rgai;
pub mod run;
mod show_log;
mod smart;
mod status;
mod sync_rules;
mod telemetry;
mod think;
mod trace;
mod trust;
mod tune;
mod write;

use crate::cli::Command;

/// The commands by job, in the order of the help. A new user needs the first group only.
#[rustfmt::skip]
pub static GROUPS: &[(&str, &[Command])] = &[
    ("Get started", &[init::COMMAND, bill::COMMAND, discover::COMMAND, gain::COMMAND, doctor::COMMAND]),
    ("Find, read and edit code", &[
        rgai::COMMAND, read::COMMAND, trace::COMMAND, graph::SYMBOLS, refs::REFS, graph::IMPACT, deps::COMMAND,
        smart::COMMAND, json::COMMAND, map::COMMAND, pack::COMMAND, write::COMMAND,
    ]),
    ("Run commands and recall their output", &[
        show_log::COMMAND, proxy::COMMAND, focus::ERR, focus::TEST, focus::SUMMARY, log::COMMAND, env::COMMAND,
        plugin::COMMAND, project_scripts::VALIDATE,
    ]),
    ("Remember", &[memory::COMMAND, think::COMMAND, context::COMMAND]),
    ("See what it costs", &[
        tune::COMMAND, dashboard::COMMAND, budget::COMMAND, estimate::COMMAND, audit::COMMAND, telemetry::COMMAND,
    ]),
    ("Set up and maintain", &[
        status::COMMAND, config::COMMAND, trust::TRUST, trust::UNTRUST, index::COMMAND, model::COMMAND,
        sync_rules::COMMAND, completions::COMMAND, crate::expiry::COMMAND, crate::update::RTK, project_scripts::BUILD,
    ]),
    ("Connect other programs", &[mcp::COMMAND, pipe::COMMAND, rewrite::COMMAND, hook::COMMAND]),
    ("Aliases", &[show_log::RECALL, estimate::EST, gain::STATS]),
];

/// The commands that only rtk itself and its installed scripts run.
static INTERNAL: &[Command] =
    &[claude_shell::COMMAND, crate::relay::COMMAND, crate::standby::COMMAND, crate::update::RGT];

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|(_, commands)| *commands).chain(INTERNAL)
}
