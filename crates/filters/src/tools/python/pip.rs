//! pip: what was installed or removed, and why not; the list of packages.

use rtk_sh::Invocation;
use rtk_text::squeezed;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::table::show_tables;
use crate::text::starts_with_any;
use crate::tool::{Call, Prints};

pub static INSTALL: Filter = Filter::new("pip", install).detected_by(|lines| {
    let landmarks = ["Requirement already satisfied: ", "Installing collected packages: "];
    lines.iter().any(|line| starts_with_any(line, &landmarks))
});
pub static LIST: Filter = Filter::new("pip-list", list).needing_own_output();

const PROGRESS: &[&str] = &[
    "Using cached ",
    "Obtaining file://",
    "Created wheel for ",
    "Stored in directory: ",
    "Building wheels for collected packages: ",
    "Successfully built ",
    "Attempting uninstall: ",
    "Found existing installation: ",
    "Obtaining dependency information for ",
];
const ADVICE: &[&str] = &[
    "[notice] A new release of pip",
    "[notice] To update, run: ",
    "WARNING: Running pip as the 'root' user",
    "WARNING: You are using pip version ",
    "You should consider upgrading via ",
    "To fix this you could try to:",
    "1. loosen the range of package versions",
    "2. remove package versions to allow pip",
    "note: This error originates from a subprocess",
    "hint: See above for details.",
    "note: This is an issue with the package mentioned above",
];
/// Requirements that were already met are named up to this number.
const MAX_SATISFIED: usize = 30;

pub fn classify(command: &Invocation) -> Option<Call> {
    let operands =
        command.operands(&["--python", "--log", "--proxy", "--cache-dir", "--timeout", "--retries"]);
    Some(call(operands.first().copied().unwrap_or_default(), command, const { &[&INSTALL] }))
}

/// `uv pip` has the same subcommands, and its own output for those that install.
pub fn call(subcommand: &str, command: &Invocation, installing: &'static [&'static Filter]) -> Call {
    match subcommand {
        "install" if command.has_flag(&["--report"]) => Call::mutating(Prints::Machine),
        "uninstall"
            if command.program != "uv" && !command.has_flag(&["--yes"]) && !command.has_short('y') =>
        {
            Call::mutating(Prints::Formats(installing)).interactive()
        }
        "install" | "uninstall" | "download" | "wheel" | "sync" => {
            Call::mutating(Prints::Formats(installing))
        }
        "list" if !command.has_flag(&["--format"]) => Call::read_only(Prints::Formats(const { &[&LIST] })),
        "list" | "freeze" | "inspect" | "show" | "tree" | "check" | "hash" | "index" => {
            Call::read_only(Prints::Machine)
        }
        "compile" | "lock" => Call::mutating(Prints::Machine),
        "config" => Call::mutating(Prints::Machine).interactive(),
        _ => Call::mutating(Prints::Anything),
    }
}

fn install<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let result = lines.iter().rposition(|line| {
        starts_with_any(line, &["Successfully installed ", "Successfully downloaded ", "Would install "])
    });
    // If there is no result, the last package being collected is the one that failed.
    let last_begun = lines.iter().rposition(|line| line.starts_with("Collecting "));
    let has_errors = lines.iter().any(|line| line.starts_with("ERROR: "));
    let mut satisfied = Vec::new();
    for (at, &line) in lines.iter().enumerate() {
        let text = line.trim_start();
        let is_concluded = result.is_some_and(|result| at < result);
        if let Some(requirement) = text.strip_prefix("Requirement already satisfied: ") {
            if is_indirect(requirement) {
                report.detail(line);
            } else {
                satisfied.push(with_version(requirement));
            }
        } else if text.starts_with("Collecting ") && (is_concluded || Some(at) != last_begun)
            || text.starts_with("Installing collected packages: ") && is_concluded
            || starts_with_any(text, &["Looking in indexes: ", "Looking in links: "]) && !has_errors
            || text.is_empty()
            || is_progress(text)
            || starts_with_any(text, ADVICE)
        {
            report.noise(line);
        } else {
            show_satisfied(&mut satisfied, report);
            if text.starts_with("Successfully ") { report.show(text) } else { report.unknown(line) }
        }
    }
    show_satisfied(&mut satisfied, report);
}

/// Whether the requirement is only a dependency of another package.
fn is_indirect(requirement: &str) -> bool {
    requirement.contains(" (from ") && (!requirement.contains(" (from -r ") || requirement.contains("->"))
}

/// `name>=1 (1.2)`, without its folder.
fn with_version(requirement: &str) -> String {
    let (name, rest) = requirement.split_once(" in ").unwrap_or((requirement, ""));
    rest.rsplit_once(" (").map_or(name.to_owned(), |(_, version)| format!("{name} ({version}"))
}

fn show_satisfied(packages: &mut Vec<String>, report: &mut Report) {
    if packages.len() > MAX_SATISFIED && report.may_omit {
        report.omit_marked(packages.len(), format_args!("{} requirements already satisfied", packages.len()));
    } else if !packages.is_empty() {
        report.show(format!("Requirement already satisfied: {}", packages.join(", ")));
    }
    packages.clear();
}

fn is_progress(text: &str) -> bool {
    const STEPS: &[&str] =
        &["Installing ", "Getting requirements ", "Preparing ", "Building ", "Checking if build "];
    const STEP_ENDS: &[&str] =
        &[": started", "finished with status 'done'", "... done", ": still running..."];
    starts_with_any(text, PROGRESS)
        || (starts_with_any(text, STEPS) && STEP_ENDS.iter().any(|end| text.ends_with(end)))
        || (text.starts_with("Downloading ")
            && [".whl", ".tar.gz", ".zip"].iter().any(|kind| text.contains(kind)))
        || (text.starts_with("Uninstalling ") && text.ends_with(':'))
        || text.starts_with("━━")
}

fn list<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut draft = report.draft();
    show_tables(input.lines, |line| line.starts_with("Package "), &mut draft);
    draft.reread(headless_list);
    report.append(draft);
}

/// Handles the lines outside a table: pip's advice, and rows whose header was cut off.
fn headless_list<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    for &line in lines {
        let version = line.split_whitespace().nth(1).unwrap_or_default();
        if line.starts_with("---") && line.chars().all(|c| c == '-' || c == ' ')
            || starts_with_any(line, ADVICE)
        {
            report.noise(line);
        } else if version == "Version" || version.starts_with(|c: char| c.is_ascii_digit()) {
            report.show(squeezed(line));
        } else {
            report.unknown(line);
        }
    }
}
