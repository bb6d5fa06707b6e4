//! Each coding agent's payloads and installer.
//!
//! An agent's module declares what is particular to it: where its settings are, what its hooks say, and a
//! [`install::Setup`] that lists the entries to add. [`install`] knows no agent and no program.

mod agent;
mod antigravity;
mod caller;
pub mod capture;
pub mod claude;
mod claude_style;
mod cline;
mod codex;
mod copilot;
mod cursor;
mod flat_hooks;
mod foreign_rules;
mod gemini;
mod glob;
pub mod guidance;
mod hermes;
mod hidden_files;
pub mod hook;
mod hook_site;
pub mod install;
mod json;
mod kilocode;
pub mod mcp;
mod native_write;
pub mod obstacle;
mod opencode;
pub mod opening;
mod path_rules;
mod pi;
mod plugin;
mod prefix_rules;
mod registry;
pub mod subagent;
pub mod transcript;
mod vibe;
mod windsurf;

pub use agent::{Agent, Environment, RulesFile, Scope, Target, Way};
pub use hidden_files::{RealDisk, shell_text};
pub use registry::{AGENTS, find};
