//! rtk's own commands, a file each.

mod audit;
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
mod mcp;
mod memory;
mod model;
mod pack;
mod pipe;
mod plugin;
mod project_scripts;
mod proxy;
mod read;
mod rewrite;
mod rgai;
pub mod run;
mod show_log;
mod smart;
mod status;
mod sync_rules;
mod telemetry;
mod think;
mod trust;
mod write;

use crate::cli::Command;

/// In the order of the help.
#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    init::COMMAND,
    status::COMMAND,
    doctor::COMMAND,
    discover::COMMAND,
    config::COMMAND,
    crate::update::RTK,
    dashboard::COMMAND,
    gain::COMMAND,
    show_log::COMMAND,
    read::COMMAND,
    smart::COMMAND,
    rgai::COMMAND,
    write::COMMAND,
    pack::COMMAND,
    memory::COMMAND,
    think::COMMAND,
    context::COMMAND,
    mcp::COMMAND,
    estimate::COMMAND,
    budget::COMMAND,
    audit::COMMAND,
    telemetry::COMMAND,
    json::COMMAND,
    deps::COMMAND,
    env::COMMAND,
    index::COMMAND,
    model::COMMAND,
    graph::SYMBOLS,
    graph::REFS,
    graph::IMPACT,
    proxy::COMMAND,
    pipe::COMMAND,
    rewrite::COMMAND,
    focus::ERR,
    focus::TEST,
    focus::SUMMARY,
    log::COMMAND,
    show_log::RECALL,
    estimate::EST,
    gain::STATS,
    plugin::COMMAND,
    trust::TRUST,
    trust::UNTRUST,
    project_scripts::VALIDATE,
    project_scripts::BUILD,
    completions::COMMAND,
    sync_rules::COMMAND,
    crate::expiry::COMMAND,
    hook::COMMAND,
    claude_shell::COMMAND,
    crate::relay::COMMAND,
    crate::standby::COMMAND,
    crate::expiry::IN_BACKGROUND,
];
