//! What rtk knows of its surroundings: folders, settings and the agent. Read once, at the start.

mod agents;
mod model;
mod protection;
mod stores;

use std::cell::OnceCell;
use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Context as _;
use regex::Regex;
use rtk_filters::{Layout, Options};
use rtk_redact::Redactor;
use rtk_settings::{Loaded, Places, Settings};

pub use protection::deny_pattern;
pub use stores::unlogged;

/// Set for whatever rtk captures, so that an rtk inside leaves the view to the outer one.
pub const INSIDE_VARIABLE: &str = "RTK_ACTIVE";
/// The variable by which each agent names its conversation to the commands that it runs.
const SESSION_VARIABLES: [(&str, &str); 2] =
    [("CLAUDE_CODE_SESSION_ID", "claude-code"), ("CODEX_THREAD_ID", "codex")];
/// A smaller cap would leave no room for a view's errors and last line.
pub const MIN_VIEW_BYTES: usize = 2_000;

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

pub struct App {
    pub flags: Flags,
    pub places: Places,
    /// `None` if the working folder has been deleted.
    pub project_root: Option<PathBuf>,
    working_folder: Option<PathBuf>,
    pub settings: Settings,
    /// What the global files alone say.
    pub user_settings: Settings,
    pub agent: Option<String>,
    pub session: Option<String>,
    /// As the payload of a hook names it.
    pub permission_mode: Option<String>,
    settings_problems: Vec<String>,
    /// The user's patterns are compiled only if something is redacted.
    redactor: OnceCell<(Redactor, Vec<String>)>,
    denied: OnceCell<(Vec<Regex>, Vec<String>)>,
    claude_limit: OnceCell<usize>,
    started: SystemTime,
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
        let places = Places::from_variables(|name| env::var_os(name));
        let project_root = folder.as_ref().map(|folder| rtk_settings::project_root(folder).to_owned());
        let loaded = rtk_settings::load(places.config.as_deref(), project_root.as_deref());
        let (session, agent) = SESSION_VARIABLES
            .iter()
            .find_map(|&(name, agent)| Some((env::var(name).ok()?, agent.to_owned())))
            .unzip();
        Self {
            flags: Flags::default(),
            places,
            project_root,
            working_folder: folder,
            settings: loaded.settings,
            user_settings: loaded.user_settings,
            agent,
            session,
            permission_mode: None,
            settings_problems: loaded.problems.iter().map(ToString::to_string).collect(),
            redactor: OnceCell::new(),
            denied: OnceCell::new(),
            claude_limit: OnceCell::new(),
            started: SystemTime::now(),
        }
    }

    pub fn working_folder(&self) -> Option<&Path> {
        self.working_folder.as_deref()
    }

    /// The real place of a path that the user named.
    pub fn resolve(&self, path: &Path) -> anyhow::Result<PathBuf> {
        anyhow::ensure!(
            path.is_absolute() || self.working_folder.is_some(),
            "the working folder no longer exists"
        );
        path.canonicalize().with_context(|| path.display().to_string())
    }

    pub fn is_inside_rtk(&self) -> bool {
        env::var_os(INSIDE_VARIABLE).is_some_and(|value| value == "1")
    }

    pub fn filtering_is_disabled(&self) -> bool {
        env::var_os("RTK_DISABLED").is_some_and(|value| value == "1")
    }

    pub fn view_options(&self) -> Options {
        let dense = self.flags.ultra_compact || self.settings.ultra_compact;
        self.within_agents_limit(Options {
            layout: if dense { Layout::Dense } else { Layout::Normal },
            advice_tokens: self.settings.advice_tokens,
            max_bytes: self.settings.max_view_bytes.max(MIN_VIEW_BYTES),
            max_failure_bytes: None,
        })
    }

    pub fn project_name(&self) -> String {
        self.project_root.as_ref().map(|root| root.to_string_lossy().into_owned()).unwrap_or_default()
    }

    /// The settings files as they are now, with each value's origin.
    pub fn read_settings(&self) -> Loaded {
        rtk_settings::load(self.places.config.as_deref(), self.project_root.as_deref())
    }

    /// A path as its user would type it here.
    pub fn short_path(&self, path: &Path) -> String {
        let below = |folder: Option<&PathBuf>| {
            path.strip_prefix(folder.filter(|folder| folder.parent().is_some())?).ok()
        };
        let current =
            self.working_folder.as_ref().filter(|&current| Some(current) != self.places.home.as_ref());
        match (below(current), below(self.places.home.as_ref())) {
            (Some(rest), _) if rest != "" => rest.display().to_string(),
            (_, Some(rest)) => Path::new("~").join(rest).display().to_string(),
            _ => path.display().to_string(),
        }
    }

    pub fn elapsed(&self) -> Option<Duration> {
        self.started.elapsed().ok()
    }

    /// Says something on stderr if `-v` was given at least `level` times.
    pub fn explain(&self, level: usize, message: impl FnOnce() -> String) {
        if self.flags.verbosity >= level {
            crate::output::warn(message());
        }
    }
}
