//! A whole run: hands each part to its parser, and drops the boilerplate between them.

use super::progress::Progress;
use super::{change, problem};
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::diagnostics::{Diagnostics, Grouping, Quotes};

/// Terraform's boilerplate paragraphs. They are matched whole, since they wrap at the terminal's width.
const PARAGRAPHS: &[&str] = &[
    "Terraform used the selected providers to generate the following execution plan. Resource actions are \
     indicated with the following symbols:",
    "An execution plan has been generated and is shown below. Resource actions are indicated with the \
     following symbols:",
    "Terraform will perform the following actions:",
    "Note: You didn't use the -out option to save this plan, so Terraform can't guarantee to take exactly \
     these actions if you run \"terraform apply\" now.",
    "Terraform has compared your real infrastructure against your configuration and found no differences, \
     so no changes are needed.",
    "You may now begin working with Terraform. Try running \"terraform plan\" to see any changes that are \
     required for your infrastructure. All Terraform commands should now work.",
    "If you ever set or change modules or backend configuration for Terraform, rerun this command to \
     reinitialize your working directory. If you forget, other commands will detect it and remind you to \
     do so if necessary.",
    "Include this file in your version control repository so that Terraform can guarantee to make the same \
     selections by default when you run \"terraform init\" in the future.",
    "Unless you have made equivalent changes to your configuration, or ignored the relevant attributes \
     using ignore_changes, the following plan may include actions to undo or respond to these changes.",
    "To perform exactly these actions, run the following command to apply:",
    "Acquiring state lock. This may take a few moments...",
    "Releasing state lock. This may take a few moments...",
    "Initializing the backend...",
    "Initializing modules...",
    "Initializing provider plugins...",
    "Initializing provider plugins found in the configuration...",
    "- terraform.io/builtin/terraform is built in to Terraform",
];
const LEGEND: &[&str] = &[
    "+ create",
    "- destroy",
    "~ update in-place",
    "-/+ destroy and then create replacement",
    "+/- create replacement and then destroy",
    "<= read (data resources)",
];

pub fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| {
        let said = line.strip_prefix("Terraform ").or_else(|| line.strip_prefix("OpenTofu "));
        matches!(said, Some("will perform the following actions:" | "has been successfully initialized!"))
            || line.starts_with("Apply complete! Resources: ")
            || line.starts_with("Destroy complete! Resources: ")
            || line.starts_with("No changes. Your infrastructure matches")
            || line.starts_with("│   on ") && line.contains(".tf line ")
    })
}

pub fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let progress = Progress::of(input.lines);
    let mut problems = Diagnostics::new(Grouping::InOrder, Quotes::All);
    let mut at = 0;
    while let Some(&line) = input.lines.get(at) {
        let rest = &input.lines[at..];
        let is_frame = line.len() > 60 && line.chars().all(|c| c == '─') || matches!(line, "╷" | "╵");
        if line.is_empty() || is_frame || LEGEND.contains(&line.trim_start()) {
            report.noise(line);
            at += 1;
        } else if let Some(used) = problem::read(rest, &mut problems) {
            at += used;
        } else {
            problems.flush(report);
            at += change::read(rest, report)
                .or_else(|| drop_paragraph(rest, report))
                .or_else(|| progress.read(at, line, report))
                .or_else(|| show_heredoc(rest, report))
                .unwrap_or_else(|| {
                    report.unknown(line);
                    1
                });
        }
    }
    problems.flush(report);
}

fn drop_paragraph<'a>(lines: &[&'a str], report: &mut Report<'a>) -> Option<usize> {
    let is_same = |known: &str, word: &str| {
        known == word || matches!((known, word), ("Terraform", "OpenTofu") | ("\"terraform", "\"tofu"))
    };
    let used = PARAGRAPHS.iter().find_map(|paragraph| {
        let mut known = paragraph.split(' ').peekable();
        for (index, line) in lines.iter().enumerate() {
            if !line.trim_end().split(' ').all(|word| known.next().is_some_and(|known| is_same(known, word)))
            {
                return None;
            }
            if known.peek().is_none() {
                return Some(index + 1);
            }
        }
        None
    })?;
    lines[..used].iter().for_each(|line| report.noise(line));
    Some(used)
}

/// An output's text keeps its blank lines.
fn show_heredoc<'a>(lines: &[&'a str], report: &mut Report<'a>) -> Option<usize> {
    if !lines[0].ends_with("= <<EOT") {
        return None;
    }
    let used = lines.iter().position(|&line| line == "EOT").map_or(lines.len(), |end| end + 1);
    lines[..used].iter().for_each(|&line| report.show(line));
    Some(used)
}
