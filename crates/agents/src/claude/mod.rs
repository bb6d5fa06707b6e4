//! Claude Code. rtk is its shell prefix, which runs after the permission check, so that the user's rules go on
//! matching what the agent typed. A hook covers what the rules cannot see: guardrails and a typed `rtk`.
//! Others see the native tools, and tell contexts apart, which folding repeats needs.

mod agent;
mod desktop;
mod event;
mod file_checks;
mod hook;
mod native_read;
mod notebook;
mod other_hooks;
pub mod output_limit;
mod permissions;
pub mod sandbox;
mod script;
mod setup;
mod special_paths;
pub(crate) mod transcript;
mod transcript_tail;

pub(crate) use agent::memory_file;
pub use agent::{AGENT, native_tool, project_folder};
pub(crate) use desktop::DESKTOP;
pub use event::{Delivery, Event, Output, Payload, Reader, Request};
pub use file_checks::GuardedFiles;
pub use hook::{Call, Objection};
pub use native_read::{Slice, without_ends};
pub use other_hooks::has_rival_hook;
pub use permissions::permission_rules;
pub use script::{command_in, resembles_command, script_for};
pub use setup::{
    earlier_prefix, has_our_prefix, installed_prefix, is_ignored, overriding_settings, release_sessions,
    setup,
};
pub use transcript_tail::{Bookmark, Progress};

const SETTINGS_FILE: &str = "settings.json";
/// Relative to the project's root. The later one wins.
const PROJECT_SETTINGS: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];
