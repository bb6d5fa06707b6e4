//! The changes that would have saved most. Each figure stands alone: two changes may save the same money.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rtk_accounts::{Model, grouped, money};
use rtk_transcripts::usage::{Context, Request, RequestKind};

use crate::context::Split;
use crate::cost::{Cost, sent_tokens};
use crate::{Advice, Cause, MissCause, Options, Usd};

const CLAUDE_CODE: &str = "claude-code";
/// What `sonnet` stands for in Claude Code's settings.
const SUBAGENT_MODEL: &str = "claude-sonnet-5.6";
const LONG_CONTEXT_TOKENS: u64 = 150_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Tune,
    SetUp,
    Compact,
    CompactBeforePause,
    KeepModel,
    KeepTools,
    CheaperSubagents,
    LessReasoning,
}

pub struct Adviser<'a> {
    set_up: &'a [&'a str],
    subagent_model: Option<&'a Model>,
    /// The money that each change bears on, by client.
    stakes: BTreeMap<Change, BTreeMap<&'static str, Usd>>,
}

impl<'a> Adviser<'a> {
    pub fn new(options: &Options<'a>) -> Self {
        let subagent_model = options.prices.find(SUBAGENT_MODEL);
        Self { set_up: options.set_up, subagent_model, stakes: BTreeMap::new() }
    }

    pub fn add(&mut self, context: &Context, request: &Request, cost: &Cost, split: &Split) {
        let client = context.client.name;
        let mut stake =
            |change, usd| *self.stakes.entry(change).or_default().entry(client).or_default() += usd;
        let spent = |cause: Cause| split.by_cause[cause as usize].usd;
        stake(Change::LessReasoning, cost.output);
        if !self.set_up.contains(&client) {
            stake(Change::SetUp, spent(Cause::Results));
        }
        if client == CLAUDE_CODE {
            stake(Change::Tune, spent(Cause::Opening));
        }
        if context.parent.is_some() {
            if client == CLAUDE_CODE && self.subagent_model.is_some() {
                let cheaper = Cost::of(request, self.subagent_model).total();
                stake(Change::CheaperSubagents, Usd(cost.total().0.saturating_sub(cheaper.0)));
            }
            // The user cannot type the commands below into a subagent.
            return;
        }
        if request.kind == RequestKind::Turn {
            let excess = sent_tokens(request).saturating_sub(LONG_CONTEXT_TOKENS);
            stake(Change::Compact, Usd(((excess as f64 * cost.read_price) as u128).min(cost.sent().0)));
        }
        match split.miss.as_ref().map(|miss| (miss.cause, miss.extra)) {
            Some((MissCause::Pause, extra)) => stake(Change::CompactBeforePause, extra),
            Some((MissCause::ModelChange, extra)) => stake(Change::KeepModel, extra),
            Some((MissCause::ToolsChange, extra)) => stake(Change::KeepTools, extra),
            _ => {}
        }
    }

    pub fn best_three(&self) -> Vec<Advice> {
        let advice = self.stakes.iter().filter_map(|(&change, by_client)| {
            let (client, _) = by_client.iter().max_by_key(|&(_, usd)| usd)?;
            Some(advice(change, client, by_client.values().copied().sum()))
        });
        let mut advice: Vec<_> = advice.filter(|advice| advice.saving_usd.0 > 0).collect();
        advice.sort_by_key(|advice| Reverse(advice.saving_usd));
        advice.truncate(3);
        advice
    }
}

/// The command is that of the client with most at stake.
fn advice(change: Change, client: &str, stake: Usd) -> Advice {
    let compact = if client == "gemini" { "/compress" } else { "/compact" };
    let start_anew = if matches!(client, "codex" | "opencode" | "pi") { "/new" } else { "/clear" };
    let choose_model = if client == "opencode" { "/models" } else { "/model" };
    let excess = format!("reading context beyond {} tokens", grouped(LONG_CONTEXT_TOKENS as i64));
    let (change, command, percent, spent_on) = match change {
        Change::Tune => {
            ("Shrink the opening, if you have not yet", "rtk tune --apply", 20, "Claude Code's opening")
        }
        Change::SetUp => {
            ("Let rtk shorten tools' results", "rtk init -g", 20, "results in clients without rtk")
        }
        Change::Compact => ("Compact a long conversation sooner", compact, 100, excess.as_str()),
        Change::CompactBeforePause => {
            ("Compact before a break, while the cache is warm", compact, 50, "cache misses after a pause")
        }
        Change::KeepModel => (
            "Start a new conversation to change the model",
            start_anew,
            100,
            "cache misses after such a change",
        ),
        Change::KeepTools => (
            "Start a new conversation to change the tools",
            start_anew,
            100,
            "cache misses after such a change",
        ),
        Change::CheaperSubagents => (
            "Run subagents on Sonnet, where it is good enough",
            "export CLAUDE_CODE_SUBAGENT_MODEL=sonnet",
            100,
            "subagents, beyond Sonnet's price for the same tokens",
        ),
        Change::LessReasoning => {
            ("Choose less reasoning for routine work", choose_model, 10, "the model's output")
        }
    };
    Advice {
        change: change.into(),
        command: command.into(),
        saving_usd: Usd(stake.0 * percent / 100),
        basis: format!("Assumes {percent}% of the {} spent on {spent_on}.", money(stake.dollars())),
    }
}
