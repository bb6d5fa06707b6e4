//! The report of `rtk audit`: savings, recalls, redactions and refusals.

mod markdown;

use jiff::civil::Date;
use serde_json::{Value, json};

use crate::{Accounts, By, Entry, Error, Figures, Group, Prices, Selection, TOKENIZER, grouped, money};

const MAX_REFUSALS: usize = 100;

/// The first line of every report, by which a later run knows it.
pub const MARK: &str = "<!-- Written by `rtk audit`. The next run replaces this file. -->";

pub struct Audit {
    today: Date,
    first_day: Option<Date>,
    project: Option<String>,
    prices: Prices,
    totals: Figures,
    commands: Vec<Group>,
    filters: Vec<Group>,
    projects: Vec<Group>,
    /// The latest.
    refusals: Vec<Entry>,
}

impl Audit {
    pub fn new(
        accounts: &Accounts,
        selection: &Selection,
        prices: &Prices,
        redacted: impl Fn(&str) -> String,
    ) -> Result<Self, Error> {
        // Reports get shared, and the user may have added a secret's pattern since the record was written.
        let redact = |text: &mut String| *text = redacted(text);
        let by = |by| {
            let mut groups = accounts.by(by, selection)?;
            groups.iter_mut().for_each(|group| redact(&mut group.name));
            Ok::<_, Error>(groups)
        };
        let mut refusals = accounts.refusals(selection, MAX_REFUSALS)?;
        refusals.iter_mut().flat_map(|entry| [&mut entry.line, &mut entry.project]).for_each(redact);
        let mut project = selection.project.clone();
        project.iter_mut().for_each(redact);
        Ok(Self {
            today: accounts.today(),
            first_day: accounts.by_day(selection)?.first().map(|day| day.date),
            project,
            prices: prices.clone(),
            totals: accounts.totals(selection)?,
            commands: by(By::Command)?,
            filters: by(By::Filter)?,
            projects: by(By::Project)?,
            refusals,
        })
    }

    fn period(&self) -> String {
        match self.first_day {
            Some(first) if first < self.today => format!("{first} to {}", self.today),
            _ => self.today.to_string(),
        }
    }

    /// The net saving in words.
    fn net(&self) -> String {
        let (all, mark) = (&self.totals, if self.totals.is_estimated() { "~" } else { "" });
        let share = all.saved_percent().map(|share| format!(" ({share:.1}% of raw)")).unwrap_or_default();
        let (tokens, price) = (grouped(all.saved()), money(self.prices.dollars(all.saved())));
        let loss = if all.saved() < 0 { "a loss: " } else { "" };
        format!("{loss}{mark}{tokens} tokens{share}, {mark}{price} at list price")
    }

    fn notes(&self) -> String {
        let mut notes = format!("Tokens are counted with {TOKENIZER}. ");
        if self.totals.is_estimated() {
            let estimated = grouped(self.totals.estimated_tokens);
            notes += &format!("~ marks what is partly estimated: {estimated} tokens had no text to count. ");
        }
        notes.trim_end().into()
    }

    pub fn markdown(&self) -> String {
        markdown::report(self)
    }

    pub fn summary(&self) -> String {
        let all = &self.totals;
        if all.is_empty() {
            return "Nothing is on record yet. `rtk init` sets an agent up; or try `rtk git status`.".into();
        }
        let charged = |count, tokens| format!("{} ({} tokens)", grouped(count), marked(tokens, all));
        let scope = if self.project.is_some() { "this project" } else { "all projects" };
        let rows = [
            ("Commands", grouped(all.runs)),
            ("Net saving", self.net()),
            ("Recalls", charged(all.recalls, all.recalled_tokens)),
            ("Re-runs", charged(all.reruns, all.rerun_tokens)),
            ("Redactions", grouped(all.redactions)),
            ("Refusals", grouped(all.refusals)),
        ];
        let rows: String = rows.iter().map(|(name, value)| format!("  {name:12}{value}\n")).collect();
        format!("Audit of {scope}, {}\n{rows}{}\n{}", self.period(), self.notes(), self.prices.basis())
    }

    pub fn json(&self, file: Option<String>) -> Value {
        let with_net = |mut row: Value, figures: &Figures| {
            row["saved_tokens"] = figures.saved().into();
            row["saved_usd"] = self.prices.dollars(figures.saved()).into();
            row
        };
        let rows = |groups: &[Group]| -> Value {
            groups.iter().map(|group| with_net(json!(group), &group.figures)).collect()
        };
        let refusal = |entry: &Entry| json!({"time": entry.time, "agent": entry.agent, "project": entry.project, "line": entry.line});
        json!({
            "file": file,
            "project": self.project,
            "since": self.first_day,
            "until": self.today,
            "tokenizer": TOKENIZER,
            "prices": self.prices,
            "totals": with_net(json!(self.totals), &self.totals),
            "commands": rows(&self.commands),
            "filters": rows(&self.filters),
            "projects": rows(&self.projects),
            "refusals": self.refusals.iter().map(refusal).collect::<Value>(),
        })
    }
}

/// With `~` if any of the figures is estimated, since the accounts do not say which one is.
fn marked(tokens: i64, figures: &Figures) -> String {
    format!("{}{}", if figures.is_estimated() && tokens != 0 { "~" } else { "" }, grouped(tokens))
}
