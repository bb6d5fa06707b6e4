//! The report as text: the largest rows of each table, and the rest as one row.

use std::fmt::{Display, Formatter, Result};

use rtk_accounts::{counted, grouped, money};

use crate::{Cause, MissCause, Report, Row, Share, Usage, Usd};

const NAME_CHARS: usize = 50;
const MAX_ROWS: usize = 8;
const MAX_DAYS: usize = 14;
const MAX_CONVERSATIONS: usize = 5;

struct Line {
    name: String,
    tokens: u64,
    usd: Option<Usd>,
    is_partly_priced: bool,
}

impl Line {
    fn of_usage(name: String, usage: &Usage) -> Self {
        Self { name, tokens: usage.tokens, usd: usage.usd, is_partly_priced: usage.unpriced_tokens > 0 }
    }

    fn sum(name: String, lines: &[Self]) -> Self {
        Self {
            name,
            tokens: lines.iter().map(|line| line.tokens).sum(),
            usd: lines.iter().filter_map(|line| line.usd).reduce(|one, other| Usd(one.0 + other.0)),
            is_partly_priced: lines.iter().any(|line| line.is_partly_priced),
        }
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let period = self.since.map(|day| format!(" since {day}")).unwrap_or_default();
        if self.by_day.is_empty() {
            writeln!(out, "No usage records{period} in your clients' transcripts.")?;
            return self.write_gaps(out);
        }
        let Usage { requests, tokens, usd, .. } = self.total;
        let size = format!(
            "{} and {}{period}",
            counted(requests as i64, "request"),
            counted(tokens as i64, "token")
        );
        match usd {
            Some(usd) => writeln!(out, "{} at list prices, for {size}.", money(usd.dollars()))?,
            None => writeln!(out, "{size}, with no price.")?,
        }
        writeln!(out, "Tokens are the clients' own figures. Prices are those of {}.", self.prices_as_of)?;
        writeln!(out, "On a subscription, you pay your plan's price instead.")?;
        if !self.models_priced_by_settings.is_empty() {
            writeln!(out, "Priced by your settings: {}.", self.models_priced_by_settings.join(", "))?;
        }
        self.write_gaps(out)?;
        self.write_totals(out)?;
        self.write_causes(out)?;
        if !self.advice.is_empty() {
            writeln!(out, "\nWhat would have saved most (estimates, which overlap)")?;
        }
        for (number, advice) in (1..).zip(&self.advice) {
            writeln!(out, "  {number}. {}: about {}", advice.change, money(advice.saving_usd.dollars()))?;
            writeln!(out, "     {}\n       {}", advice.basis, advice.command)?;
        }
        Ok(())
    }
}

impl Report {
    fn write_gaps(&self, out: &mut Formatter) -> Result {
        for Row { name, usage } in self.by_model.iter().filter(|row| row.usage.unpriced_tokens > 0) {
            let tokens = counted(usage.unpriced_tokens as i64, "token");
            writeln!(
                out,
                "No price for {tokens} of {name}: add it to prices.models. A + marks sums that may lack them."
            )?;
        }
        for (count, kind) in [(self.skipped_records.torn, "torn"), (self.skipped_records.unknown, "unknown")]
        {
            if count > 0 {
                writeln!(out, "Skipped {}.", counted(count as i64, &format!("{kind} record")))?;
            }
        }
        self.unreadable.iter().try_for_each(|problem| writeln!(out, "Could not read {problem}"))
    }

    fn write_totals(&self, out: &mut Formatter) -> Result {
        let lines =
            |rows: &[Row]| rows.iter().map(|row| Line::of_usage(row.name.clone(), &row.usage)).collect();
        let kinds = self.by_token_kind.iter().map(|kind| self.share_line(kind.name.replace('_', " "), kind));
        self.write_table(out, "By kind of token", kinds.collect(), MAX_ROWS)?;
        let latest_first = self.by_day.iter().rev().cloned().collect::<Vec<_>>();
        self.write_table(out, "By day", lines(&latest_first), MAX_DAYS)?;
        self.write_table(out, "By project", lines(&self.by_project), MAX_ROWS)?;
        self.write_table(out, "By model", lines(&self.by_model), MAX_ROWS)?;
        self.write_table(out, "By client", lines(&self.by_client), MAX_ROWS)?;

        write_heading(out, "By conversation")?;
        let (listed, rest) = self.by_conversation.split_at(self.by_conversation.len().min(MAX_CONVERSATIONS));
        for one in listed {
            self.write_line(out, &Line::of_usage(format!("{} {}", one.client, one.id), &one.usage))?;
            if !one.subagents.is_empty() {
                let name = format!("  of that, {}", counted(one.subagents.len() as i64, "subagent"));
                let subagents: Vec<_> = lines(&one.subagents);
                self.write_line(out, &Line::sum(name, &subagents))?;
            }
        }
        self.write_rest(
            out,
            &rest.iter().map(|one| Line::of_usage(String::new(), &one.usage)).collect::<Vec<_>>(),
        )
    }

    fn write_causes(&self, out: &mut Formatter) -> Result {
        writeln!(out, "\nThe rest is an estimate. The causes add up to the total, and a token counts")?;
        writeln!(out, "once for each request that carried it.")?;
        let causes = self.by_cause.iter().map(|share| {
            let cause = Cause::ALL.into_iter().find(|cause| cause.name() == share.name);
            self.share_line(cause.map_or("", Cause::label).into(), share)
        });
        self.write_table(out, "By cause", causes.collect(), Cause::ALL.len())?;
        let lines = |shares: &[Share]| {
            shares.iter().map(|share| self.share_line(share.name.clone(), share)).collect()
        };
        self.write_table(out, "Results by tool", lines(&self.by_tool), MAX_ROWS)?;
        self.write_table(out, "Results by command", lines(&self.by_command), MAX_ROWS)?;
        let misses = self.cache_misses.iter().map(|misses| {
            let cause = match misses.likely_cause {
                MissCause::Pause => "A pause",
                MissCause::ModelChange => "A change of model",
                MissCause::ToolsChange => "A change of tools",
                MissCause::Compaction => "A compaction",
                MissCause::Unknown => "Not known",
            };
            let name = format!("{cause}, {}", counted(misses.requests as i64, "time"));
            self.share_line(name, &Share { tokens: misses.tokens, usd: misses.usd, ..Share::default() })
        });
        self.write_table(out, "Cache misses by likely cause", misses.collect(), MAX_ROWS)
    }

    fn share_line(&self, name: String, share: &Share) -> Line {
        // Tokens that cost nothing beside an unknown model are that model's, and are not free.
        let is_unpriced = share.usd.0 == 0 && share.tokens > 0 && self.total.unpriced_tokens > 0;
        let usd = self.total.usd.filter(|_| !is_unpriced).map(|_| share.usd);
        Line { name, tokens: share.tokens, usd, is_partly_priced: self.total.unpriced_tokens > 0 }
    }

    fn write_table(&self, out: &mut Formatter, title: &str, lines: Vec<Line>, max_rows: usize) -> Result {
        if !lines.is_empty() {
            write_heading(out, title)?;
        }
        let (listed, rest) = lines.split_at(lines.len().min(max_rows));
        listed.iter().try_for_each(|line| self.write_line(out, line))?;
        self.write_rest(out, rest)
    }

    fn write_rest(&self, out: &mut Formatter, rest: &[Line]) -> Result {
        if rest.is_empty() {
            return Ok(());
        }
        self.write_line(
            out,
            &Line::sum(format!("{} more, in --format json", grouped(rest.len() as i64)), rest),
        )
    }

    fn write_line(&self, out: &mut Formatter, line: &Line) -> Result {
        let mark = if line.is_partly_priced { "+" } else { "" };
        let cost = line.usd.map_or("no price".into(), |usd| money(usd.dollars()) + mark);
        let share = line.usd.zip(self.total.usd.filter(|total| total.0 > 0));
        let share = share.map(|(usd, total)| format!("{:>5.0}%", 100.0 * usd.dollars() / total.dollars()));
        let (name, tokens) = (fitted(&line.name), grouped(line.tokens as i64));
        writeln!(out, "  {name:<NAME_CHARS$}{tokens:>16}{cost:>11}{}", share.unwrap_or_default())
    }
}

fn write_heading(out: &mut Formatter, title: &str) -> Result {
    writeln!(out, "\n{title:<NAME_CHARS$}  {:>16}{:>11}", "tokens", "cost")
}

/// Paths and ids differ at their ends, so a long name loses its middle.
fn fitted(name: &str) -> String {
    let chars: Vec<_> = name.chars().collect();
    if chars.len() <= NAME_CHARS {
        return name.into();
    }
    let (start, end) = (&chars[..NAME_CHARS / 2 - 1], &chars[chars.len() - NAME_CHARS / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}
