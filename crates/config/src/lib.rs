//! Shows, checks and edits the settings files. Reading them is `rtk-settings`' job, which every command needs.

mod file;
pub mod show;
pub mod transfer;
pub mod value;

pub use file::{SettingsFile, edit};
