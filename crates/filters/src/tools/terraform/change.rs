//! One resource of a plan: what happens to it, then its attributes, each nested value on one line.

use crate::report::Report;
use crate::text::indent;

const COMPUTED: &str = "(known after apply)";
const FORCES: &str = "# forces replacement";
/// A resource that is only added or removed has its attributes on lines of about this length.
const LINE_BYTES: usize = 400;

/// Reads the change that starts at the first line, and says how many lines it takes.
pub fn read<'a>(lines: &[&'a str], report: &mut Report<'a>) -> Option<usize> {
    let heading = lines[0].strip_prefix("  # ").or_else(|| lines[0].strip_prefix(" # "))?;
    // Terraform gives only a few reasons, and the limit keeps a long comment from being read repeatedly.
    let reasons: Vec<_> =
        lines[1..].iter().take(8).map_while(|line| line.trim_start().strip_prefix("# ")).collect();
    let opening = lines.get(1 + reasons.len())?.strip_suffix(" {")?;
    let (mark, _) = opening.split_once(" resource \"").or_else(|| opening.split_once(" data \""))?;
    let mark = mark.trim();
    let alarm = match mark {
        "-/+" => "REPLACE ",
        "+/-" => "REPLACE (new one first) ",
        // Under "changes made outside of Terraform", the same mark means that the resource is already gone.
        "-" if heading.ends_with(" will be destroyed") => "DESTROY ",
        "-" | "+" | "~" | "<=" | "." | "" => "",
        _ => return None,
    };
    report.show([&[format!("{alarm}{heading}").as_str()], &reasons[..]].concat().join(" "));

    let start = 2 + reasons.len();
    let (rows, used) = read_rows(&lines[start..]);
    let implied = match mark {
        "+" | "<=" => Mark::Added,
        "-" => Mark::Removed,
        _ => Mark::Changed,
    };
    show_rows(&rows, implied, report);
    Some(start + used)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Added,
    Removed,
    Changed,
    Unchanged,
}

enum Kind<'l, 'a> {
    Value,
    /// Holds the index of the row that closes it, unless the output was truncated.
    Open(Option<usize>),
    Close,
    /// Holds the lines of its text, including the delimiter.
    Heredoc(&'l [&'a str]),
    /// A blank line, or the count of what Terraform hides.
    Filler,
}

struct Row<'l, 'a> {
    line: &'a str,
    mark: Mark,
    text: &'a str,
    kind: Kind<'l, 'a>,
}

/// The rows up to the resource's closing brace, and how many lines they take.
fn read_rows<'l, 'a>(lines: &'l [&'a str]) -> (Vec<Row<'l, 'a>>, usize) {
    let (mut rows, mut open, mut at) = (Vec::<Row>::new(), Vec::<usize>::new(), 0);
    while let Some(&line) = lines.get(at).filter(|line| line.is_empty() || indent(line) >= 4) {
        at += 1;
        if line == "    }" {
            break;
        }
        let (mark, text) = match line.trim().split_at_checked(2) {
            Some(("+ ", text)) => (Mark::Added, text),
            Some(("- ", text)) => (Mark::Removed, text),
            Some(("~ ", text)) => (Mark::Changed, text),
            _ => (Mark::Unchanged, line.trim()),
        };
        let code = text.trim_end_matches(FORCES).trim_end_matches("# whitespace changes").trim_end();
        let kind = if text.is_empty() || text.starts_with("# (") && text.ends_with(" hidden)") {
            Kind::Filler
        } else if code.ends_with("<<-EOT") {
            let column = line.trim_end().len() - text.len();
            let body =
                lines[at..].iter().take_while(|line| line.trim().is_empty() || indent(line) > column).count();
            let end = lines.get(at + body).is_some_and(|line| line.trim_start().starts_with("EOT"));
            let heredoc = &lines[at..at + body + usize::from(end)];
            at += heredoc.len();
            Kind::Heredoc(heredoc)
        } else if text.starts_with(['}', ']', ')']) {
            if let Some(opener) = open.pop() {
                rows[opener].kind = Kind::Open(Some(rows.len()));
            }
            Kind::Close
        } else if code.ends_with(['{', '[', '(']) && !text.starts_with('#') {
            open.push(rows.len());
            Kind::Open(None)
        } else {
            Kind::Value
        };
        rows.push(Row { line, mark, text, kind });
    }
    (rows, at)
}

/// `implied` is the mark that need not be repeated: the resource's own, and then each enclosing value's.
fn show_rows<'a>(rows: &[Row<'_, 'a>], implied: Mark, report: &mut Report<'a>) {
    let (mut out, mut enclosing, mut at) = (Joined::default(), Vec::new(), 0);
    while let Some(row) = rows.get(at) {
        at += 1;
        let within = enclosing.last().copied().unwrap_or(implied);
        if enclosing.is_empty() && (implied == Mark::Changed || out.0.len() > LINE_BYTES) {
            out.flush(report);
        }
        match row.kind {
            Kind::Filler => report.noise(row.line),
            // In a new resource, an attribute with no value yet is noise.
            Kind::Value if implied == Mark::Added && is_computed(row.text) => report.noise(row.line),
            Kind::Value => out.item(&restated(row, within)),
            Kind::Open(Some(close)) if report.may_omit && is_irrelevant(row, &rows[close], within) => {
                out.item(&format!("{}…{}", restated(row, within), rows[close].text.trim_end_matches(',')));
                report.omit(close - at);
                at = close + 1;
            }
            Kind::Open(_) => {
                out.item(&restated(row, within));
                enclosing.push(if row.mark == Mark::Unchanged { within } else { row.mark });
            }
            Kind::Close => {
                enclosing.pop();
                out.0.push_str(without_ending(row));
            }
            Kind::Heredoc(text) => {
                out.item(&restated(row, within));
                out.flush(report);
                text.iter().for_each(|&line| report.show(line));
            }
        }
    }
    out.flush(report);
}

fn is_computed(text: &str) -> bool {
    text.strip_suffix(COMPUTED).is_some_and(|name| name.ends_with(" = "))
}

/// A nested value that does not change, or the old value of an attribute that the provider will recompute.
fn is_irrelevant(open: &Row, close: &Row, within: Mark) -> bool {
    let is_unchanged = open.mark == Mark::Unchanged && within == Mark::Changed && !open.text.ends_with('(');
    (is_unchanged || close.text.ends_with(COMPUTED)) && !open.text.ends_with(FORCES)
}

/// The text without a list's comma, and without the `-> null` that ends every removal.
fn without_ending<'a>(row: &Row<'_, 'a>) -> &'a str {
    let text = row.text.strip_suffix(',').unwrap_or(row.text);
    if row.mark == Mark::Changed { text } else { text.strip_suffix(" -> null").unwrap_or(text) }
}

fn restated(row: &Row, within: Mark) -> String {
    let mark = match row.mark {
        Mark::Added if within != Mark::Added => "+ ",
        Mark::Removed if within != Mark::Removed => "- ",
        _ => "",
    };
    let text = without_ending(row);
    // An equals sign inside a string is the user's own.
    let is_name = |name: &str| name.matches('"').count().is_multiple_of(2) && !name.contains(['\\', '#']);
    match text.split_once(" = ").filter(|(name, _)| is_name(name)) {
        Some((name, value)) => format!("{mark}{}={value}", name.trim_end()),
        None => format!("{mark}{text}"),
    }
}

/// The line of the view that is being filled.
#[derive(Default)]
struct Joined(String);

impl Joined {
    fn item(&mut self, text: &str) {
        if !self.0.is_empty() && !self.0.ends_with(['{', '[', '(']) {
            self.0.push_str(", ");
        }
        self.0.push_str(text);
    }

    fn flush(&mut self, report: &mut Report) {
        if !self.0.is_empty() {
            report.show(format!(" {}", std::mem::take(&mut self.0)));
        }
    }
}
