//! Every setting, declared once: its name, default, scope and meaning.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::amounts::{Amount, Price};

/// Which files may set a key. A cloned repository must not be able to weaken a protection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The project's value replaces the global one.
    Anywhere,
    /// A list: the project's entries are added to the global ones.
    Additive,
    GlobalOnly,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MutatingPolicy {
    Wrap,
    Leave,
    Ask,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchBackend {
    Grepai,
    Rg,
    Builtin,
}

pub struct Key {
    pub name: &'static str,
    pub scope: Scope,
    pub about: &'static str,
    pub get: fn(&Settings) -> Value,
    pub set: fn(&mut Settings, &Value) -> serde_json::Result<()>,
}

impl Key {
    /// Finds a key by its name or by an alias.
    pub fn named(name: &str) -> Option<&'static Key> {
        KEYS.iter().find(|key| key.names().any(|known| known == name))
    }

    /// The key's name, then its alias: what other programs called rtk call the same setting.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let foreign = match self.name {
            "guardrails.deny" => Some("denied_commands"),
            "redaction.patterns" => Some("dlp.custom_patterns"),
            _ => None,
        };
        std::iter::once(self.name).chain(foreign)
    }
}

macro_rules! settings {
    ($(#[doc = $about:literal] $name:literal, $scope:ident, $field:ident: $type:ty = $default:expr;)*) => {
        #[derive(Debug, Clone, PartialEq)]
        pub struct Settings {
            $(#[doc = $about] pub $field: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        pub static KEYS: &[Key] = &[$(Key {
            name: $name,
            scope: Scope::$scope,
            about: $about.trim_ascii(),
            get: |settings| serde_json::json!(settings.$field),
            set: |settings, value| Deserialize::deserialize(value).map(|value| settings.$field = value),
        },)*];
    };
}

settings! {
    /// A shortened view with more tokens than this ends with how to ask for less.
    "view.advice_tokens", Anywhere, advice_tokens: usize = 3_000;
    /// The size cap of a view, in bytes; at least 2,000. File reads have none.
    "view.max_bytes", Anywhere, max_view_bytes: usize = 29_000;
    /// Always use the denser layout of `--ultra-compact`.
    "view.ultra_compact", Anywhere, ultra_compact: bool = false;
    /// Keep every line number in an agent's reads, and in the output of `cat -n` and `nl`.
    "view.all_line_numbers", Anywhere, all_line_numbers: bool = false;
    /// Fold runs of lines that the same context has been shown before.
    "repeats.enabled", Anywhere, fold_repeats: bool = true;
    /// What was shown more than this many tokens ago counts as forgotten.
    "repeats.memory_tokens", Anywhere, memory_tokens: u32 = 50_000;
    /// For `rtk pipe`: the agent cuts a result of more bytes than this, so none of it counts as shown.
    "repeats.output_limit_bytes", Anywhere, output_limit_bytes: usize = 30_000;
    /// Also rank search results by meaning, once there is a model.
    "embeddings.enabled", Anywhere, embeddings: bool = true;
    /// A folder with `model.safetensors`, `config.json` and `tokenizer.json`. Empty: what `rtk model pull` fetched.
    "embeddings.model_folder", GlobalOnly, model_folder: String = String::new();
    /// Store raw logs, the ledger, the audit log and caches. Without them, views leave out only noise.
    "tracking.enabled", GlobalOnly, tracking: bool = true;
    /// The database that reports read. Empty: `rtk.db` in the data folder. `RTK_DB_PATH` overrides it.
    "tracking.database_path", GlobalOnly, database_path: String = String::new();
    /// Raw logs expire after this many days.
    "logs.max_age_days", GlobalOnly, log_age_days: u64 = 7;
    /// The oldest raw logs expire once all together exceed this many megabytes.
    "logs.max_total_mb", GlobalOnly, log_total_mb: u64 = 1_000;
    /// The model whose input price the reports use: an id that `rtk estimate` lists.
    "prices.model", GlobalOnly, price_model: String = "claude-sonnet-4.6".into();
    /// Other prices and further models, in dollars per million tokens: `{ ID = { input = 3, output = 15, cache_read = 0.3 } }`.
    "prices.models", GlobalOnly, model_prices: BTreeMap<String, Price> = BTreeMap::new();
    /// For monthly projections: how many times a token is paid for, as its context is sent again.
    "prices.resend_factor", GlobalOnly, resend_factor: Amount = Amount::ONE;
    /// What `rtk budget` compares a month's tool output with, in dollars at list price. 0: no limit.
    "budget.monthly_usd", GlobalOnly, monthly_budget: Amount = Amount::ZERO;
    /// The same for a day.
    "budget.daily_usd", GlobalOnly, daily_budget: Amount = Amount::ZERO;
    /// The shell that `rtk-shell` hands its work to. Empty: `SHELL`, else the login shell.
    "shell.program", GlobalOnly, shell: String = String::new();
    /// What ranks files for `rtk rgai`: `grepai`, `rg` or `builtin`. One that is missing or fails gives way to the next.
    "search.backend", GlobalOnly, search_backend: SearchBackend = SearchBackend::Builtin;
    /// Replace secrets with markers.
    "redaction.enabled", GlobalOnly, redaction: bool = true;
    /// Regular expressions for further secrets.
    "redaction.patterns", Additive, secret_patterns: Vec<String> = Vec::new();
    /// Regular expressions for text that is no secret. What a match covers in full is never redacted.
    "redaction.allow", GlobalOnly, allowed_patterns: Vec<String> = Vec::new();
    /// Refuse removing the root or home folder, forced pushes and hard resets.
    "guardrails.enabled", GlobalOnly, guardrails: bool = true;
    /// Regular expressions for further commands to refuse. They hold even while the built-in guardrails are off.
    "guardrails.deny", Additive, denied_commands: Vec<String> = Vec::new();
    /// What hooks do with a command that may change things: `wrap` it like any other, `leave` its output unfiltered, or `ask` the user.
    "hooks.mutating", GlobalOnly, mutating: MutatingPolicy = MutatingPolicy::Wrap;
    /// Commands that are never rewritten or filtered: a name, or the first words of a command. A project's are still rewritten, for redaction.
    "hooks.exclude_commands", Additive, excluded_commands: Vec<String> = Vec::new();
    /// Rewrite a `sed -i` or `perl -pi` of literal text to `rtk write replace`.
    "hooks.rewrite_writes", Anywhere, rewrite_writes: bool = false;
    /// Hand the project map to every subagent.
    "hooks.subagent_map", Anywhere, subagent_map: bool = true;
    /// Hand the open tasks and the notes' keys to a new or compacted conversation.
    "hooks.hand_over", Anywhere, hand_over: bool = true;
    /// Where `rtk update` looks, such as `https://github.com/OWNER/REPO`. Empty: the address that a release has built in.
    "update.releases", GlobalOnly, releases: String = String::new();
    /// The absolute path of a Sigstore `trusted_root.json` for `rtk update`. Empty: the one built in.
    "update.trust_root", GlobalOnly, trust_root: String = String::new();
}
