//! The audit as Markdown. Whatever came from a command line or a path goes through [`literal`].

use std::cmp::Reverse;

use rtk_text::printable;

use super::{Audit, MARK, marked};
use crate::{Figures, Group, grouped};

pub fn report(audit: &Audit) -> String {
    let scope = audit.project.as_deref().map_or("All projects".into(), literal);
    let parts = [
        MARK.into(),
        "# rtk audit".into(),
        format!("{scope}, {}. {}", audit.period(), audit.notes().replace('~', r"\~")),
        "## Savings".into(),
        format!(
            "Net saving over {} command(s): {}.",
            grouped(audit.totals.runs),
            audit.net().replace('~', r"\~")
        ),
        escaped(&audit.prices.basis(), |letter| "\\`*_[]<>&~$:".contains(letter)),
        terms(&audit.totals),
        "### By command".into(),
        savings("Command", &audit.commands),
        "### By project".into(),
        savings("Project", &audit.projects),
        "## Recalls".into(),
        "A view that was recalled, or whose command was run again without filtering, fell short.".into(),
        recalls(&audit.filters),
        "## Redactions".into(),
        format!("{} secret(s) were replaced with markers.", grouped(audit.totals.redactions)),
        redactions(&audit.commands),
        "## Refusals".into(),
        refusals(audit),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn tokens(number: i64, figures: &Figures) -> String {
    // Two bare tildes would strike out what lies between them.
    marked(number, figures).replace('~', r"\~")
}

fn terms(all: &Figures) -> String {
    let terms = [
        ("Raw output, cut at each agent's limit", all.raw_tokens),
        ("Less the views", all.view_tokens),
        ("Less recalls", all.recalled_tokens),
        ("Less re-runs without filtering", all.rerun_tokens),
        ("Less the extra turns of both", all.turn_tokens),
        ("Less what rtk added: instructions, maps, hand-overs", all.added_tokens),
        ("**Net saving**", all.saved()),
    ];
    table(["Term", "Tokens"], ":>", terms.map(|(term, number)| [term.into(), tokens(number, all)]))
}

/// Every row, so that no loss can fall off the end.
fn savings(heading: &str, groups: &[Group]) -> String {
    let row = |Group { name, figures }: &Group| {
        let [raw, shown, saved] =
            [figures.raw_tokens, figures.shown(), figures.saved()].map(|number| tokens(number, figures));
        [literal(name), grouped(figures.runs), raw, shown, saved]
    };
    let counted = groups.iter().filter(|group| group.figures.runs + group.figures.shown() > 0);
    table([heading, "Runs", "Raw", "Shown", "Net saving"], ":>>>>", counted.map(row))
}

fn recalls(filters: &[Group]) -> String {
    let row = |Group { name, figures }: &Group| {
        let [runs, recalls, reruns] = [figures.runs, figures.recalls, figures.reruns].map(grouped);
        [
            literal(name),
            runs,
            recalls,
            reruns,
            tokens(figures.recalled_tokens + figures.rerun_tokens + figures.turn_tokens, figures),
        ]
    };
    let rows = most_first(filters, |figures| figures.recalls + figures.reruns).map(row);
    let table = table(["Filter", "Runs", "Recalls", "Re-runs", "Tokens charged"], ":>>>>", rows);
    if table.is_empty() { "There were none.".into() } else { table }
}

fn redactions(commands: &[Group]) -> String {
    let row = |group: &Group| [literal(&group.name), grouped(group.figures.redactions)];
    table(["Command", "Redactions"], ":>", most_first(commands, |figures| figures.redactions).map(row))
}

fn refusals(Audit { totals, refusals, .. }: &Audit) -> String {
    let mut text = format!("Guardrails stopped {} command(s).", grouped(totals.refusals));
    if (refusals.len() as i64) < totals.refusals {
        text += &format!(" These are the latest {}.", refusals.len());
    }
    let rows = refusals.iter().map(|entry| {
        [format!("{:.0}", entry.time), literal(&entry.agent), literal(&entry.project), literal(&entry.line)]
    });
    format!("{text}\n\n{}", table(["Time", "Agent", "Project", "Command"], "::::", rows)).trim_end().into()
}

/// The groups whose count is above zero, highest first.
fn most_first(groups: &[Group], count: fn(&Figures) -> i64) -> impl Iterator<Item = &Group> {
    let mut groups: Vec<_> = groups.iter().filter(|group| count(&group.figures) > 0).collect();
    groups.sort_by_key(|group| Reverse(count(&group.figures)));
    groups.into_iter()
}

/// Empty without rows. `sides` has `>` for each column that is set to the right.
fn table<const N: usize>(
    head: [&str; N],
    sides: &str,
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows: String = rows.into_iter().map(|row| format!("\n| {} |", row.join(" | "))).collect();
    let rule: String = sides.chars().map(|side| if side == '>' { "--:|" } else { "---|" }).collect();
    if rows.is_empty() { rows } else { format!("| {} |\n|{rule}{rows}", head.join(" | ")) }
}

/// Text that stays text, on one line and in one cell.
fn literal(text: &str) -> String {
    let text = printable(text);
    // Renderers disagree about a bar inside a code span in a table, and a backtick would end the span.
    if text.contains(['|', '`']) {
        return format!("<code>{}</code>", escaped(&text, |letter| letter.is_ascii_punctuation()));
    }
    format!("`{text}`")
}

fn escaped(text: &str, is_markup: impl Fn(char) -> bool) -> String {
    let escape = |letter: char| match letter {
        _ if letter == '|' || letter.is_control() => format!("&#{};", u32::from(letter)),
        // GitHub makes a link of an address even if it is escaped, unless something divides it.
        '@' => "<!-- -->@".into(),
        _ if is_markup(letter) => format!("\\{letter}"),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}
