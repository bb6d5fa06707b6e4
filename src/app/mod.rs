//! What rtk knows of its surroundings: folders, settings and the agent. Read once, at the start.

mod agents;
mod engine;
mod model;
mod protection;
mod stores;

use std::cell::OnceCell;
use std::env;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use regex::Regex;
use rtk_cli::Host;
use rtk_cli::installs::Installs;
use rtk_filters::{Layout, Options};

/// rtk's global flags.
#[derive(Debug, Clone, Copy, Default)]
pub struct Flags {
    pub verbosity: usize,
    pub ultra_compact: bool,
}

impl Flags {
    pub fn add(&mut self, more: Flags) {
        self.verbosity += more.verbosity;
        self.ultra_compact |= more.ultra_compact;
    }
}

/// The [`Host`], and what only `rtk` needs besides.
pub struct App {
    host: Host,
    pub flags: Flags,
    denied: OnceCell<(Vec<Regex>, Vec<String>)>,
    claude_limit: OnceCell<usize>,
    started: SystemTime,
}

impl Deref for App {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

impl DerefMut for App {
    fn deref_mut(&mut self) -> &mut Host {
        &mut self.host
    }
}

impl App {
    pub fn load() -> Self {
        Self::in_folder(env::current_dir().ok())
    }

    pub fn with_flags(flags: Flags) -> Self {
        Self { flags, ..Self::load() }
    }

    /// For a hook, whose payload says where the agent works.
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        let (flags, denied, claude_limit) = Default::default();
        Self { host: Host::in_folder(folder), flags, denied, claude_limit, started: SystemTime::now() }
    }

    pub fn installs(&self) -> anyhow::Result<Installs<'_>> {
        Installs::of_rtk(self, self.command_stores())
    }

    pub fn view_options(&self) -> Options {
        self.view_options_within(usize::MAX)
    }

    /// For a client that cuts a view longer than `limit_bytes`.
    pub fn view_options_within(&self, limit_bytes: usize) -> Options {
        let dense = self.flags.ultra_compact || self.settings.ultra_compact;
        self.within_agents_limit(Options {
            layout: if dense { Layout::Dense } else { Layout::Normal },
            advice_tokens: self.settings.advice_tokens,
            max_bytes: self.settings.max_view_bytes.min(limit_bytes).max(rtk_settings::MIN_VIEW_BYTES),
            max_failure_bytes: None,
        })
    }

    pub fn elapsed(&self) -> Option<Duration> {
        self.started.elapsed().ok()
    }

    /// Says something on stderr if `-v` was given at least `level` times.
    pub fn explain(&self, level: usize, message: impl FnOnce() -> String) {
        if self.flags.verbosity >= level {
            rtk_cli::output::warn(message());
        }
    }
}
