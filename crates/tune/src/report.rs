//! What `rtk tune` prints.

use std::cmp::Reverse;
use std::fmt;

use rtk_accounts::{counted, grouped, money};
use serde::Serialize;

use crate::history::{History, Kind};
use crate::plan::Plan;

/// A rules file of more tokens gets advice.
const LONG_RULES_TOKENS: usize = 2_000;
/// The text lists this many parts, and rtk's own.
const MAX_ROWS: usize = 30;

#[derive(Debug, Serialize)]
pub struct Report {
    conversations: u64,
    requests: u64,
    /// Requests to a model without a price. They are in the tokens, but not in the dollars.
    unpriced_requests: u64,
    /// In the newest conversation.
    opening_tokens: usize,
    has_tool_search: Option<bool>,
    parts: Vec<Row>,
    plan: Plan,
    /// The definitions that the plan takes out of a request, as far as the transcripts show them.
    deferred_tokens: usize,
    /// What that would have saved, after the turns spent on searching.
    saving_usd: Option<f64>,
    advice: Vec<String>,
    skipped_records: u64,
    unreadable_files: u64,
}

#[derive(Debug, Serialize)]
struct Row {
    kind: Kind,
    name: String,
    is_rtks: bool,
    tokens: usize,
    used_in_conversations: Option<u64>,
    sent_tokens: u64,
    usd: Option<f64>,
}

impl Row {
    fn title(&self) -> String {
        let kind = match self.kind {
            Kind::Client => "",
            Kind::Tool => "Tool: ",
            Kind::Listing => "Listing: ",
            Kind::Server => "MCP server: ",
            Kind::Rules => "Rules: ",
        };
        format!("{kind}{}{}", self.name, if self.is_rtks { " (rtk's own)" } else { "" })
    }

    fn advice(&self) -> Option<String> {
        let Row { name, .. } = self;
        let cost = self.usd.map(|usd| format!(", {}", money(usd))).unwrap_or_default();
        let figure =
            format!("{} tokens a request ({} in all{cost})", number(self.tokens), number(self.sent_tokens));
        match self.kind {
            Kind::Server if self.used_in_conversations == Some(0) => Some(format!(
                "The MCP server {name} was never called, and takes {figure}. Turn it off with /mcp if you do not need it."
            )),
            Kind::Rules if self.tokens > LONG_RULES_TOKENS => Some(format!(
                "{name} takes {figure}. Move what few tasks need into a skill, or into a file that it points to."
            )),
            _ => None,
        }
    }
}

fn number(count: impl TryInto<i64>) -> String {
    grouped(count.try_into().unwrap_or(i64::MAX))
}

impl Report {
    /// `shown` makes a name from a transcript safe to print.
    pub fn new(history: &History, plan: &Plan, shown: impl Fn(&str) -> String) -> Report {
        let is_priced = history.unpriced_requests < history.requests;
        let rows = history.parts.iter().map(|((kind, name), part)| Row {
            kind: *kind,
            name: shown(name),
            is_rtks: match kind {
                Kind::Server => name == "rtk",
                Kind::Rules => name.rsplit(['/', '\\']).next() == Some("RTK.md"),
                _ => false,
            },
            tokens: part.tokens,
            used_in_conversations: part.used,
            sent_tokens: part.sent_tokens,
            usd: is_priced.then_some(part.usd),
        });
        let mut parts: Vec<Row> = rows.collect();
        parts.sort_by_key(|row| Reverse(row.sent_tokens));
        let size =
            |tool: &String| history.parts.get(&(Kind::Tool, tool.clone())).map_or(0, |part| part.tokens);
        let saving = |tool| Some(history.deferrals.get(tool)?.saving_usd(size(tool)).max(0.0));
        let all_shown = |names: &[String]| names.iter().map(|name| shown(name)).collect();
        let mut shown_plan = plan.clone();
        (shown_plan.deferred, shown_plan.whole_skills) =
            (all_shown(&plan.deferred), all_shown(&plan.whole_skills));
        Report {
            conversations: history.conversations,
            requests: history.requests,
            unpriced_requests: history.unpriced_requests,
            opening_tokens: history.newest_tokens,
            has_tool_search: history.has_search,
            advice: parts.iter().filter_map(Row::advice).collect(),
            parts,
            plan: shown_plan,
            deferred_tokens: plan.deferred.iter().map(size).sum(),
            saving_usd: is_priced
                .then(|| plan.deferred.iter().filter_map(saving).fold(0.0, |sum, usd| sum + usd)),
            skipped_records: history.skipped_records,
            unreadable_files: history.unreadable_files,
        }
    }

    /// What the plan changes, a line each.
    pub fn changes(&self) -> String {
        let tools = self.plan.deferred.join(", ");
        let deferral = match (self.has_tool_search, self.deferred_tokens) {
            (Some(false), _) => {
                "No tool is deferred: none of your conversations had Claude Code's tool search.".into()
            }
            _ if tools.is_empty() => {
                "No tool is deferred: none would pay for the turn that finding it takes.".into()
            }
            (_, 0) => {
                format!("Behind the tool search, where there is one: {tools}. This is the default list.")
            }
            (_, tokens) => {
                let usd =
                    self.saving_usd.map(|usd| format!(", or {} so far after the extra turns", money(usd)));
                format!(
                    "Behind the tool search: {tools}. That is {} tokens a request{}.",
                    number(tokens),
                    usd.unwrap_or_default()
                )
            }
        };
        format!(
            "  {deferral}\n  Long descriptions of skills that you have not used say only what the skill does and when to use it.\n"
        )
    }

    fn table(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "Claude Code: {}, {}. The newest opened with about {} tokens, which each request sends again.\n",
            counted(self.conversations as i64, "conversation"),
            counted(self.requests as i64, "request"),
            number(self.opening_tokens),
        )?;
        writeln!(f, "{:>8} {:>9} {:>14} {:>9}  Part", "Tokens", "Used in", "Sent in all", "Cost")?;
        let rows = self.parts.iter().enumerate().filter(|(place, row)| *place < MAX_ROWS || row.is_rtks);
        let mut left = self.parts.len();
        for (_, row) in rows {
            let used = row.used_in_conversations.map(|used| format!("{used}/{}", self.conversations));
            let [used, cost] = [used, row.usd.map(money)].map(|cell| cell.unwrap_or_else(|| "-".into()));
            writeln!(
                f,
                "{:>8} {used:>9} {:>14} {cost:>9}  {}",
                number(row.tokens),
                number(row.sent_tokens),
                row.title()
            )?;
            left -= 1;
        }
        if left > 0 {
            writeln!(f, "{} left out; --format json has all.", counted(left as i64, "smaller part"))?;
        }
        writeln!(f, "\nTokens are estimates, and costs are at list prices.")?;
        if self.unpriced_requests > 0 {
            let requests = counted(self.unpriced_requests as i64, "request");
            writeln!(f, "The costs leave out {requests} to models without a price.")?;
        }
        if self.has_tool_search.is_none() {
            writeln!(f, "These transcripts do not record the system prompt or the tools.")?;
        }
        for (kind, what) in [(Kind::Rules, "RTK.md"), (Kind::Server, "MCP server")] {
            if !self.parts.iter().any(|row| row.is_rtks && row.kind == kind) {
                writeln!(f, "rtk's own {what} was in none of these conversations.")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.requests == 0 {
            writeln!(
                f,
                "Claude Code has recorded no conversation here, so there is nothing to measure yet."
            )?;
        } else {
            self.table(f)?;
        }
        for (count, what) in
            [(self.skipped_records, "damaged record"), (self.unreadable_files, "unreadable file")]
        {
            if count > 0 {
                writeln!(f, "Skipped {}.", counted(count as i64, what))?;
            }
        }
        if !self.advice.is_empty() {
            writeln!(f, "\nYours to decide, since it would take something away:")?;
            self.advice.iter().try_for_each(|advice| writeln!(f, "  {advice}"))?;
        }
        write!(f, "\nChanges that take no ability away:\n{}", self.changes())
    }
}
