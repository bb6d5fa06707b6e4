//! Chooses the changes that take no ability away.

use rtk_text::is_among;
use serde::Serialize;

use crate::history::{History, Kind};

/// Never deferred, however seldom a user's conversations call them.
const EVERYDAY_TOOLS: &str = "Agent AskUserQuestion Bash Edit EnterPlanMode ExitPlanMode Glob Grep LSP MultiEdit \
    PowerShell Read Skill Task TaskCreate TaskGet TaskList TaskUpdate TodoWrite ToolSearch Write StructuredOutput";
/// Large, and wanted only for a special kind of task. They are deferred unless the history speaks against it.
const SELDOM_USED_TOOLS: &[&str] = &["ListAgents", "ReportFindings", "ScheduleWakeup", "Workflow"];
/// Fewer conversations do not show that any other tool is seldom used.
const MIN_CONVERSATIONS: u64 = 20;
/// A tool that more than one conversation in this many calls is part of that user's everyday work.
const SELDOM: u64 = 5;
/// A smaller definition is not worth the risk of a turn.
const MIN_TOKENS: usize = 300;
/// In characters. A skill's description is shortened only if it is longer.
const LONG_DESCRIPTION: usize = 250;

/// The mod reads these fields.
#[derive(Debug, Clone, Serialize)]
pub struct Plan {
    /// The tools to put behind the client's tool search.
    pub deferred: Vec<String>,
    /// The skills that have been used, whose descriptions stay as they are.
    pub whole_skills: Vec<String>,
    long_description: usize,
}

impl Plan {
    pub fn new(history: &History) -> Plan {
        let seen =
            history.parts.keys().filter(|(kind, _)| *kind == Kind::Tool).map(|(_, name)| name.as_str());
        let tools = seen.chain(SELDOM_USED_TOOLS.iter().copied());
        let mut deferred: Vec<String> = tools.filter(|tool| pays(history, tool)).map(String::from).collect();
        deferred.sort();
        deferred.dedup();
        Plan {
            deferred,
            whole_skills: history.skills.iter().cloned().collect(),
            long_description: LONG_DESCRIPTION,
        }
    }
}

fn pays(history: &History, tool: &str) -> bool {
    if history.has_search == Some(false) || is_among(EVERYDAY_TOOLS, tool) {
        return false;
    }
    let is_listed = SELDOM_USED_TOOLS.contains(&tool);
    let Some(deferral) = history.deferrals.get(tool) else { return is_listed };
    // A tool that has been deferred all along has no recorded size.
    let part = history.parts.get(&(Kind::Tool, tool.into()));
    let tokens = part.map_or(MIN_TOKENS, |part| part.tokens);
    let used = part.and_then(|part| part.used).unwrap_or_default();
    (is_listed || history.conversations >= MIN_CONVERSATIONS && tokens >= MIN_TOKENS)
        && used * SELDOM <= history.conversations
        && deferral.saving(tokens) > 0.0
}
