//! Claude Code. rtk is its shell prefix, which runs after the permission check, so that the user's rules go on
//! matching what the agent typed. A hook covers what the rules cannot see: guardrails and a typed `rtk`.
//! Others see the native tools, and tell contexts apart, which folding repeats needs.

mod agent;
mod event;
mod hook;
mod native_read;
mod notebook;
mod other_hooks;
pub mod output_limit;
mod script;
pub mod settings;
mod transcript_tail;

pub use agent::{AGENT, native_tool};
pub use event::{Delivery, Event, Output, Payload, Reader, Request};
pub use hook::{Call, Objection};
pub use native_read::{Slice, without_ends};
pub use other_hooks::has_rival_hook;
pub use script::{command_in, resembles_command, script_for};
pub use settings::{has_our_prefix, project_folder};
pub use transcript_tail::{Bookmark, Progress};
