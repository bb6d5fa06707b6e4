//! A response, with any headers before it: JSON and pages are restated, all else stays verbatim.

use rtk_sh::Invocation;
use rtk_text::json;

use super::{html, json_view};
use crate::report::Report;

pub const ADVICE: &str = "pipe it to jq or grep, or ask for a smaller page";

/// After this many lines of plain text, JSON or markup is part of a document and stays as it is.
const MAX_LABEL_LINES: usize = 2;
/// `[1]` at the start of a line is more often a footnote.
const MIN_JSON_BYTES: usize = 20;
const MAX_JSON_DEPTH: usize = 64;
/// A smaller page is left unchanged: it costs little, and its markup may be what is wanted.
const MIN_PAGE_BYTES: usize = 1_000;
const SOURCE_EXTENSIONS: &str = "c cc cpp cs css diff go h hpp java js jsx kt lua md mjs patch py rb rs rst sh sql \
                                 svelte swift tf toml ts tsx vue yaml yml";

/// Whether a URL names a file of a repository, which must stay as it is whatever it holds.
pub fn asks_for_source(command: &Invocation) -> bool {
    command.args.iter().filter_map(|arg| arg.split_once("://")).any(|(_, address)| {
        let address = address.split(['?', '#']).next().unwrap_or_default();
        let Some((host, path)) = address.split_once('/') else { return false };
        let extension = path.rsplit_once('.').map(|(_, extension)| extension);
        host.starts_with("raw.")
            || path.split('/').any(|part| part == "raw")
            || !path.contains("/blob/") && SOURCE_EXTENSIONS.split(' ').any(|known| Some(known) == extension)
    })
}

pub fn show<'a>(lines: &[&'a str], command: &Invocation, report: &mut Report<'a>) {
    if asks_for_source(command) {
        return lines.iter().for_each(|&line| report.show(line));
    }
    let text: String = lines.iter().flat_map(|&line| [line, "\n"]).collect();
    let (mut rest, mut label_lines) = (text.as_str(), 0);
    while let Some((line, next)) = rest.split_once('\n') {
        if label_lines <= MAX_LABEL_LINES {
            if let Some(after) = show_document(rest, &mut label_lines, report) {
                rest = after.strip_prefix('\n').unwrap_or(after);
                continue;
            }
            label_lines +=
                if line.starts_with("```") { MAX_LABEL_LINES + 1 } else { usize::from(!is_protocol(line)) };
        }
        report.show(line.to_owned());
        rest = next;
    }
}

/// Shows the JSON value or page that the text starts with, and returns what follows it.
fn show_document<'t>(text: &'t str, label_lines: &mut usize, report: &mut Report) -> Option<&'t str> {
    if text.starts_with(['{', '[']) {
        let (value, after) = json::parse(text, MAX_JSON_DEPTH)
            .ok()
            .filter(|(_, after)| text.len() - after.len() >= MIN_JSON_BYTES)?;
        let source = &text[..text.len() - after.len()];
        if source.len() < MIN_PAGE_BYTES && goes_on_as_text(after) {
            return None;
        }
        json_view::show(value, source, report);
        *label_lines = 0;
        return Some(after);
    }
    let (page, after) = html::split_page(text)?;
    *label_lines = 0;
    if page.len() < MIN_PAGE_BYTES || !report.may_omit {
        page.lines().for_each(|line| report.show(line.to_owned()));
    } else {
        html::show(page, report);
    }
    Some(after)
}

/// Whether plain text follows a value, which means that the value is only a part of a document.
fn goes_on_as_text(after: &str) -> bool {
    let next = after.lines().skip(1).take(MAX_LABEL_LINES + 1);
    next.filter(|line| !is_protocol(line) && !line.starts_with(['{', '[', '<', ' ', '}', ']'])).count()
        > MAX_LABEL_LINES
}

/// A status line, a header, a line of `curl -v` or a blank one.
fn is_protocol(line: &str) -> bool {
    let line = line.trim_start();
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    line.is_empty()
        || ["HTTP/", "* ", "> ", "< "].iter().any(|start| line.starts_with(start))
        || line.split_once(':').is_some_and(|(name, _)| is_name(name))
}
