//! The parts of the opening, summed over a user's conversations.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rtk_accounts::Prices;
use serde::Serialize;

use crate::transcript::{CACHE_WRITE, Context, Key, Reader, server_of};

const TOOL_SEARCH: &str = "ToolSearch";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Client,
    Tool,
    Listing,
    Server,
    Rules,
}

#[derive(Default)]
pub(crate) struct Part {
    /// In the newest conversation that had it.
    pub tokens: usize,
    pub conversations: u64,
    /// The conversations that used it, in a subagent too. `None` for a part that is not called.
    pub used: Option<u64>,
    pub sent_tokens: u64,
    pub usd: f64,
}

/// What putting one tool behind the search would have done.
#[derive(Default)]
pub(crate) struct Deferral {
    /// What one token cost in the contexts that never called it, in input tokens and in dollars.
    idle_weight: f64,
    pub idle_usd: f64,
    /// The contexts that called it, and the turns that they would have spent on the search, in input tokens.
    searches: u64,
    turns: f64,
}

impl Deferral {
    /// In input tokens, for a definition of this size.
    pub fn saving(&self, tokens: usize) -> f64 {
        tokens as f64 * (self.idle_weight - self.searches as f64 * CACHE_WRITE) - self.turns
    }

    pub fn saving_usd(&self, tokens: usize) -> f64 {
        if self.idle_weight > 0.0 { self.saving(tokens) * self.idle_usd / self.idle_weight } else { 0.0 }
    }
}

#[derive(Default)]
pub struct History {
    pub(crate) conversations: u64,
    pub(crate) requests: u64,
    pub(crate) unpriced_requests: u64,
    pub(crate) parts: BTreeMap<Key, Part>,
    pub(crate) deferrals: BTreeMap<String, Deferral>,
    pub(crate) skills: BTreeSet<String>,
    /// The tokens of the newest conversation's opening.
    pub(crate) newest_tokens: usize,
    /// Whether any conversation had the tool search. `None` if none recorded its tools.
    pub(crate) has_search: Option<bool>,
    pub(crate) skipped_records: u64,
    pub(crate) unreadable_files: u64,
}

impl History {
    /// Reads Claude Code's transcripts, and reports how many it has done.
    pub fn read(mut files: Vec<PathBuf>, prices: &Prices, mut progress: impl FnMut(usize, usize)) -> History {
        files.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let (mut history, mut reader) = (History::default(), Reader::default());
        let mut users = BTreeSet::new();
        for (done, path) in files.iter().enumerate() {
            progress(done, files.len());
            let parent =
                path.ancestors().find(|folder| folder.ends_with("subagents")).and_then(|it| it.parent());
            match reader.read(path, prices) {
                Ok(context) if context.requests == 0 => {}
                Ok(context) => {
                    let conversation = parent.map_or_else(|| path.with_extension(""), PathBuf::from);
                    users.extend(used_parts(&context).map(|key| (key, conversation.clone())));
                    history.add(context, parent.is_none());
                }
                Err(_) => history.unreadable_files += 1,
            }
        }
        for (key, _) in users {
            if let Some(used) = history.parts.get_mut(&key).and_then(|part| part.used.as_mut()) {
                *used += 1;
            }
        }
        History { skipped_records: reader.skipped_records, ..history }
    }

    fn add(&mut self, context: Context, is_main: bool) {
        self.requests += context.requests;
        self.unpriced_requests += context.unpriced_requests;
        let has_search = context.parts.contains_key(&(Kind::Tool, TOOL_SEARCH.into()));
        if is_main {
            self.conversations += 1;
            self.newest_tokens = context.parts.values().sum();
            self.has_search = self.has_search.max(context.has_tools.then_some(has_search));
        }
        let loaded = context.parts.keys().filter(|(kind, _)| *kind == Kind::Tool).map(|(_, name)| name);
        // Where the tools went unrecorded, a call still counts against a deferral.
        let tools: BTreeSet<_> = loaded.chain(&context.deferred).chain(context.called.keys()).collect();
        for tool in tools.into_iter().filter(|_| has_search || !context.has_tools) {
            let deferral = self.deferrals.entry(tool.clone()).or_default();
            if let Some(turn) = context.called.get(tool) {
                deferral.searches += 1;
                deferral.turns += turn;
            } else {
                deferral.idle_weight += context.weight;
                deferral.idle_usd += context.usd;
            }
        }
        for (key, tokens) in context.parts {
            let is_called = matches!(key.0, Kind::Tool | Kind::Listing | Kind::Server);
            let part = self.parts.entry(key).or_default();
            if is_main || part.conversations == 0 {
                part.tokens = tokens;
            }
            part.conversations += u64::from(is_main);
            part.used = is_called.then_some(0);
            part.sent_tokens += tokens as u64 * context.requests;
            part.usd += tokens as f64 * context.usd;
        }
        self.skills.extend(context.skills);
    }
}

fn used_parts(context: &Context) -> impl Iterator<Item = Key> {
    context.called.keys().flat_map(|tool| {
        let listing = match tool.as_str() {
            "Skill" => Some("Skills"),
            "Agent" | "Task" => Some("Subagents"),
            TOOL_SEARCH => Some("Deferred tools"),
            _ => None,
        };
        let own = server_of(tool).map_or((Kind::Tool, tool.clone()), |server| (Kind::Server, server.into()));
        [Some(own), listing.map(|name| (Kind::Listing, name.into()))].into_iter().flatten()
    })
}
