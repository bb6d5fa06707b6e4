//! Hook payloads and replies in one form for all agents. An agent's file translates; the binary decides.

use std::path::PathBuf;

use rtk_sh::NewContent;
use serde_json::Value;

/// `rtk hook AGENT --enforce` adds this key to the payload, for agents whose hooks may be sent any tool's calls.
pub const ENFORCE_KEY: &str = "rtk_enforce";

pub struct Hooks {
    /// The payload before this line runs, which `doctor` probes the installed hook with.
    pub sample: fn(&str) -> Value,
    /// `None` for another tool or event.
    pub read: fn(&Value) -> Option<Payload>,
    /// What to print for the payload, which is `Null` if it was no JSON. `None` prints nothing.
    pub reply: fn(&Value, Answer) -> Option<String>,
    /// Whether the agent asks the user on [`Answer::Ask`].
    pub can_ask: bool,
    /// The agent cuts a longer result, or a longer replacement.
    pub output_limit_bytes: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payload {
    pub moment: Moment,
    pub cwd: Option<PathBuf>,
    pub session: Option<String>,
    /// The context within the session; empty for the main agent. Only an agent whose hooks tell all its contexts
    /// apart, and report every [`Moment::Forgetting`], may give one: repeats are folded in it.
    pub member: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Moment {
    /// These lines are about to meet the permission rules, and run.
    BeforeCommands(Vec<String>),
    /// The same, from a hook that people register alone. It rewrites whatever the agent's way, unless told not to.
    BeforeRewritable(Vec<String>),
    AfterCommand {
        line: String,
        output: Output,
        /// `None` where the agent does not say.
        status: Option<i32>,
    },
    /// One of the agent's own tools is about to write these files. A path may be relative.
    BeforeWrite(Vec<NewContent>),
    /// Commands' output that can get no view, such as a script's result or what a running command has printed so far.
    /// Only its secrets are taken out.
    OtherOutput {
        /// What printed it, where the agent says.
        line: Option<String>,
        content: Value,
    },
    /// One of the agent's own tools is about to run. Hooks for this are installed only by `--enforce`.
    BeforeNative(Native),
    /// A compaction, a rewind, or the clearing of old results.
    Forgetting,
}

/// A command's output, without the agent's wrapping.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    /// What the model would get.
    pub text: String,
    /// What more the agent keeps of it, if `text` is cut.
    pub whole: Option<Whole>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Whole {
    File(PathBuf),
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Native {
    Search,
    Read,
    Write,
}

/// There is no "allow": that would skip the user's own rules.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Neutral,
    Deny(String),
    Ask(String),
    /// One line for each of [`Moment::BeforeCommands`]. None of them meets a deny or an ask rule.
    Rewrite(Vec<String>),
    /// The view. The reply must state the exit status, and keep any marking of the output as untrusted.
    Replace(String),
    /// The content of [`Moment::OtherOutput`], which held a secret.
    Redacted(Value),
}

/// For an agent that shows a replacement as a failure, which only a hidden secret or a large saving is worth.
pub(crate) fn is_worth_replacing(output: &str, view: &str, min_saving_bytes: usize) -> bool {
    const MARKER: &str = "[REDACTED";
    view.matches(MARKER).count() > output.matches(MARKER).count()
        || view.len().saturating_add(min_saving_bytes) <= output.len()
}
