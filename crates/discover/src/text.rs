//! The report for a person.

use std::fmt::{self, Display, Formatter};

use rtk_accounts::grouped;

use super::Report;
use super::tally::Row;

const SHOWN_ROWS: usize = 10;

type Column = (&'static str, fn(&Row) -> i64);

const RUNS: Column = ("runs", |row| row.count.commands.cast_signed());
const RECEIVED: Column = ("received", |row| row.count.received_tokens.cast_signed());
const VIEWS: Column = ("as views", |row| row.count.view_tokens.cast_signed());
const SAVED: Column = ("saved", |row| row.saved_tokens);

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let place = self.project.as_deref().unwrap_or("all projects");
        let period = self.since_days.map(|days| format!(" in the last {}", some(days.into(), "day")));
        let scope = format!("{place}{}", period.unwrap_or_default());
        if self.conversations == 0 {
            writeln!(f, "No conversations found for {scope}. Looked in:")?;
            for place in &self.sources {
                writeln!(f, "  {:<12} {} ({})", place.agent, place.path, some(place.files as u64, "file"))?;
            }
        } else {
            let (conversations, commands) = (self.conversations, self.commands.total);
            writeln!(
                f,
                "{} with {} for {scope}",
                some(conversations, "conversation"),
                some(commands, "shell command")
            )?;
            self.write_saving(f)?;
            table(f, "Went round rtk: no hook was at work", &self.missed, &[RUNS, RECEIVED, VIEWS, SAVED])?;
            let title = "Went round rtk on purpose: RTK_DISABLED=1, rtk proxy or your settings";
            table(f, title, &self.opted_out, &[RUNS, RECEIVED])?;
            let title = "Noisiest with no filter of their own: candidates for plugins.toml";
            table(f, title, &self.unfiltered, &[RUNS, RECEIVED, VIEWS])?;
        }
        let notes = self.notes();
        if !notes.is_empty() {
            writeln!(f, "\n{}", notes.join("\n"))?;
        }
        Ok(())
    }
}

impl Report {
    fn write_saving(&self, f: &mut Formatter) -> fmt::Result {
        let tokens = &self.tokens;
        if self.commands.replayed + self.tool_results == 0 {
            return writeln!(f, "There is no raw output to replay.");
        }
        let lacking = some(self.conversations - self.conversations_with_rtk, "conversation");
        let share = 100.0 * tokens.saved as f64 / tokens.received.max(1) as f64;
        let verdict = if tokens.saved < 0 { ": a loss" } else { "" };
        let commands = some(self.commands.replayed, "command");
        let others =
            (self.tool_results > 0).then(|| format!(" and {}", some(self.tool_results, "other result")));
        writeln!(f, "\nTokens ({}) of {commands}{} replayed", self.tokenizer, others.unwrap_or_default())?;
        for (label, figure, remark) in [
            ("the agents received", tokens.received.cast_signed(), String::new()),
            ("rtk's views of that", tokens.views.cast_signed(), String::new()),
            ("rtk's instructions", tokens.instructions.cast_signed(), format!("  for {lacking}")),
            ("rtk would have saved", tokens.saved, format!("  {share:.0}%{verdict}")),
        ] {
            writeln!(f, "  {label:<20} {:>13}{remark}", grouped(figure))?;
        }
        writeln!(
            f,
            "Recalls cannot be known, and would lower this. Folded repeats are left out, and would raise it."
        )
    }

    fn notes(&self) -> Vec<String> {
        let (commands, skipped) = (&self.commands, self.skipped_records);
        let mut notes = Vec::new();
        let mut list = |label: &str, parts: &[(u64, &str)]| {
            let parts = parts.iter().filter(|(count, _)| *count > 0);
            let parts: Vec<_> =
                parts.map(|(count, what)| format!("{} {what}", grouped(count.cast_signed()))).collect();
            notes.extend((!parts.is_empty()).then(|| format!("{label}: {}.", parts.join(", "))));
        };
        list(
            "Commands not replayed",
            &[
                (commands.through_rtk, "already through rtk (see rtk gain)"),
                (commands.opted_out, "opted out"),
                (commands.cut_by_agent, "cut by the agent with the rest gone"),
                (commands.unfinished, "refused or unfinished"),
            ],
        );
        list(
            "Records skipped",
            &[(skipped.unknown, "unknown"), (skipped.damaged, "damaged"), (skipped.oversized, "oversized")],
        );
        list(
            "Conversations in other projects",
            &[(self.conversations_in_other_projects, "(--all reads them)")],
        );
        if self.subagents > 0 {
            notes.push(format!(
                "Subagents with no project map: {} of {}.",
                self.subagents_without_map, self.subagents
            ));
        }
        notes.extend(self.unreadable.iter().map(|problem| format!("Cannot read {problem}")));
        if self.tokens.saved > 0 || self.subagents_without_map > 0 {
            notes.push("To set rtk up: rtk init -g. If it is set up already: rtk doctor.".into());
        }
        notes
    }
}

fn table(f: &mut Formatter, title: &str, rows: &[Row], columns: &[Column]) -> fmt::Result {
    // A loss sorts last, and must not be what falls off the end.
    let worst =
        rows.iter().skip(SHOWN_ROWS).filter(|row| row.saved_tokens < 0).min_by_key(|row| row.saved_tokens);
    let shown: Vec<_> = rows.iter().take(SHOWN_ROWS).chain(worst).collect();
    let Some(longest) = shown.iter().map(|row| row.command.chars().count()).max() else { return Ok(()) };
    let width = longest.max(20);
    let headings: String = columns.iter().map(|(heading, _)| format!(" {heading:>11}")).collect();
    writeln!(f, "\n{title}\n  {:<width$}{headings}", "command")?;
    for row in &shown {
        let cells: String =
            columns.iter().map(|(_, value)| format!(" {:>11}", grouped(value(row)))).collect();
        writeln!(f, "  {:<width$}{cells}", row.command)?;
    }
    match rows.len() - shown.len() {
        0 => Ok(()),
        more => writeln!(f, "  and {more} more, in --format json"),
    }
}

fn some(count: u64, noun: &str) -> String {
    rtk_accounts::counted(count.cast_signed(), noun)
}
