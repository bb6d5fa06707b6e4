//! The report for a person.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use rtk_text::printable;

use super::BillShare;
use super::layout::{Cell, Style, Tone, bar, fitted};
use super::report::{HistoryRow, Report, Row};
use crate::counted;
use crate::{Figures, MAP_HOOK, TOKENIZER, TURN_TOKENS, grouped, money};

const METER_WIDTH: usize = 30;
const MAX_ROWS: usize = 12;
const MAX_RECALLED: usize = 5;
const HOW_TO_START: &str = "\
Nothing is on record yet. To start:
  rtk discover      what rtk would have saved in your agents' past conversations
  rtk init -g       set up your agent, so that its commands go through rtk
  rtk git status    or put rtk before any command yourself
";

pub struct Page<'p> {
    pub report: &'p Report<'p>,
    /// Paths below it are written with `~`.
    pub home: Option<&'p Path>,
    pub is_tracking: bool,
    pub style: Style,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let report = self.report;
        if !self.is_tracking {
            writeln!(
                out,
                "Tracking is off, so nothing new is recorded: rtk config set tracking.enabled true"
            )?;
        }
        if report.is_new {
            return out.write_str(HOW_TO_START);
        }
        let project =
            report.project.as_deref().map_or("all projects".into(), |root| printable(&self.path(root)));
        let period = report.since.map_or("all time".into(), |since| format!("since {since}"));
        if report.total.figures.is_empty() {
            return writeln!(out, "Nothing is on record for {project}, {period}. For everything: rtk gain");
        }
        report.bill.iter().try_for_each(|share| self.share(out, share))?;
        writeln!(out, "{}\n", self.style.paint(&format!("Tokens saved: {project}, {period}"), Tone::Bold))?;
        self.totals(out)?;
        self.rows(out, "Command", &self.largest(&report.commands))?;
        if report.project.is_none() {
            let short = |row: Row| Row { name: self.path(&row.name), ..row };
            self.rows(
                out,
                "Project",
                &self.largest(&report.projects).into_iter().map(short).collect::<Vec<_>>(),
            )?;
        }
        self.most_recalled(out)?;
        for (title, rows) in
            [("Day", &report.daily), ("Week from", &report.weekly), ("Month", &report.monthly)]
        {
            rows.iter().try_for_each(|rows| self.rows(out, title, rows))?;
        }
        report.graph.iter().try_for_each(|days| self.graph(out, days))?;
        report.history.iter().try_for_each(|entries| self.history(out, entries))?;
        if let Some(quota) = &report.quota {
            writeln!(
                out,
                "\n{} {} tokens saved in the last 30 days, {:.2}% of {}.\n{}",
                self.style.paint("Quota:", Tone::Bold),
                saved(&quota.last_30_days).0,
                quota.percent_of_quota,
                grouped(quota.assumed_tokens),
                quota.assumption
            )?;
        }
        self.footnotes(out)
    }
}

impl Page<'_> {
    fn share(&self, out: &mut Formatter, share: &BillShare) -> fmt::Result {
        let BillShare { since, paid_usd, saved_usd, saved_percent } = *share;
        let label = if saved_usd < 0.0 { "Saved (loss)" } else { "Saved" };
        let headline = format!("{label}: ~{saved_percent:.1}% of your bill since {since}");
        writeln!(out, "{}", self.style.paint(&headline, Tone::Bold))?;
        let (saved, paid) = (money(saved_usd), money(paid_usd));
        writeln!(
            out,
            "~{saved}, beside the {paid} that your agents used at list prices. Where that went: rtk bill\n"
        )
    }

    fn totals(&self, out: &mut Formatter) -> fmt::Result {
        let (total, style) = (&self.report.total, self.style);
        let figures = &total.figures;
        let terms = [
            (
                "  Without rtk",
                figures.raw_tokens,
                format!("{}, cut at the agent's limit", counted(figures.runs, "run")),
            ),
            ("- Views", figures.view_tokens, String::new()),
            ("- Recalls", figures.recalled_tokens, counted(figures.recalls, "recall")),
            (
                "- Re-runs",
                figures.rerun_tokens,
                format!("{} without filtering, or after a summary", counted(figures.reruns, "run")),
            ),
            (
                "- Extra turns",
                figures.turn_tokens,
                format!("for recalls and re-runs, assumed at {} each", grouped(TURN_TOKENS)),
            ),
            ("- Added by rtk", figures.added_tokens, "instructions, maps and hand-overs".into()),
        ];
        let (net, tone) = saved(total);
        let width = terms.iter().map(|term| grouped(term.1).len()).fold(net.len(), usize::max);
        for (label, tokens, remark) in terms {
            let line =
                format!("{label:15} {:>width$}  {}", grouped(tokens), style.paint(&remark, Tone::Faint));
            writeln!(out, "{}", line.trim_end())?;
        }
        let label = if total.saved_tokens < 0 { "= Saved (loss)" } else { "= Saved" };
        let net = style.paint(&format!("{label:15} {net:>width$}"), tone);
        writeln!(out, "{net}  {} at list price", money(total.saved_usd))?;
        let filled = bar(total.saved_tokens.max(0), figures.raw_tokens, METER_WIDTH);
        let rest = "░".repeat(METER_WIDTH - filled.chars().count());
        writeln!(out, "\n  Efficiency    {}{rest} {}", style.paint(&filled, tone), percent(total))
    }

    /// The rows with the greatest gains or losses. The others share one row, so that the table adds up.
    fn largest(&self, rows: &[Row]) -> Vec<Row> {
        let is_listed = |row: &&Row| {
            row.name == MAP_HOOK || row.figures.runs + row.figures.recalls + row.figures.additions > 0
        };
        let mut rows: Vec<_> = rows.iter().filter(is_listed).cloned().collect();
        rows.sort_by_key(|row| (row.name != MAP_HOOK, -row.saved_tokens.abs()));
        let rest = if rows.len() > MAX_ROWS + 1 { rows.split_off(MAX_ROWS) } else { Vec::new() };
        rows.sort_by_key(|row| -row.saved_tokens);
        if !rest.is_empty() {
            let figures = rest.iter().map(|row| row.figures).sum();
            rows.push(Row::new(format!("({} others)", rest.len()), figures, self.report.prices));
        }
        rows
    }

    fn rows(&self, out: &mut Formatter, title: &str, rows: &[Row]) -> fmt::Result {
        if rows.is_empty() {
            return Ok(());
        }
        let cells = |row: &Row| {
            let Figures { runs, raw_tokens, .. } = row.figures;
            let first = [fitted(&row.name), grouped(runs), grouped(raw_tokens), grouped(row.figures.shown())];
            first
                .map(plain)
                .into_iter()
                .chain([saved(row), plain(percent(row)), plain(money(row.saved_usd))])
                .collect()
        };
        let header = [title, "Runs", "Raw", "Shown", "Saved", "%", "Cost"];
        self.style.table(out, &header, None, rows.iter().map(cells).collect())
    }

    fn most_recalled(&self, out: &mut Formatter) -> fmt::Result {
        if self.report.most_recalled.is_empty() {
            return Ok(());
        }
        let cells = |row: &Row| {
            let Figures { runs, recalls, reruns, recalled_tokens, rerun_tokens, turn_tokens, .. } =
                row.figures;
            let counts =
                [(runs - reruns).max(0), recalls, reruns, recalled_tokens + rerun_tokens + turn_tokens]
                    .map(grouped)
                    .map(plain);
            [plain(fitted(&row.name))].into_iter().chain(counts).chain([saved(row)]).collect()
        };
        let rows = self.report.most_recalled.iter().take(MAX_RECALLED).map(cells).collect();
        self.style.table(
            out,
            &["Most recalled filter", "Views", "Recalls", "Re-runs", "Charged", "Saved"],
            None,
            rows,
        )
    }

    fn graph(&self, out: &mut Formatter, days: &[Row]) -> fmt::Result {
        let largest = days.iter().map(|day| day.saved_tokens.abs()).max().unwrap_or_default();
        let cells = |day: &Row| {
            let bar = (bar(day.saved_tokens, largest, METER_WIDTH), Tone::of(day.saved_tokens));
            vec![plain(day.name.clone()), saved(day), plain(money(day.saved_usd)), bar]
        };
        self.style.table(out, &["Day", "Saved", "Cost"], Some(""), days.iter().map(cells).collect())
    }

    fn history(&self, out: &mut Formatter, entries: &[HistoryRow]) -> fmt::Result {
        let cells = |entry: &HistoryRow| {
            let minute =
                entry.time.chars().take("2026-12-01T00:00".len()).collect::<String>().replace('T', " ");
            let (log, figures) = (entry.log.map(|id| id.to_string()).unwrap_or_default(), entry.row.figures);
            let first = [
                minute,
                entry.kind.name().into(),
                log,
                grouped(figures.raw_tokens),
                grouped(figures.shown()),
            ];
            first.map(plain).into_iter().chain([saved(&entry.row), plain(fitted(&entry.row.name))]).collect()
        };
        let header = ["Time", "What", "Log", "Raw", "Shown", "Saved"];
        self.style.table(out, &header, Some("Command"), entries.iter().map(cells).collect())
    }

    fn footnotes(&self, out: &mut Formatter) -> fmt::Result {
        let figures = &self.report.total.figures;
        let mut notes =
            vec![format!("Tokens are counted with {TOKENIZER}; your model's own count differs somewhat.")];
        notes.extend(figures.is_estimated().then(|| {
            let tokens = grouped(figures.estimated_tokens);
            format!(
                "~ Partly estimated: there was no stored text to count for {tokens} tokens, raw or shown."
            )
        }));
        notes.extend((figures.cut_bytes > 0).then(|| {
            format!(
                "Not credited: {} bytes of output beyond the agent's own limit.",
                grouped(figures.cut_bytes)
            )
        }));
        notes.push(self.report.prices.basis());
        writeln!(out, "\n{}", self.style.paint(&notes.join("\n"), Tone::Faint))
    }

    fn path(&self, path: &str) -> String {
        let home = self.home.filter(|home| home.parent().is_some());
        let rest = home.and_then(|home| Path::new(path).strip_prefix(home).ok());
        rest.map_or(path.into(), |rest| Path::new("~").join(rest).display().to_string())
    }
}

fn plain(text: String) -> Cell {
    (text, Tone::Normal)
}

fn saved(row: &Row) -> Cell {
    let mark = if row.figures.is_estimated() { "~" } else { "" };
    (format!("{mark}{}", grouped(row.saved_tokens)), Tone::of(row.saved_tokens))
}

fn percent(row: &Row) -> String {
    row.figures.saved_percent().map_or("n/a".into(), |percent| format!("{percent:.1}%"))
}
