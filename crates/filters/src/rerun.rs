//! Says how the failures of a test run differ from those of its last run in the same context.

use std::collections::HashSet;

use crate::filter::Content;
use crate::plan::Treatment;
use crate::shapes::test_report::{NO_SUMMARY, says_no_tests};
use crate::view::{self, Status, View, ViewInput};

const FAILURE_LABELS: &[&str] = &["FAILED ", "FAIL ", "ERROR "];
/// Past this many names in a list, the rest are counted.
const MAX_NAMES: usize = 10;

/// Whether the view may be that of a whole test run. A build error or a run of no tests says nothing of the failures.
pub fn may_be_rerun(input: &ViewInput, view: &View) -> bool {
    let is_filtered = input.plan.treatment == Treatment::Filtered && input.plan.content == Content::Log;
    let has_result =
        !failures(view).is_empty() || input.status == Status::Exited(0) && !view.filters.is_empty();
    let ran_nothing = |line: &String| line == NO_SUMMARY || failure(line).is_none() && says_nothing_ran(line);
    is_filtered && !input.plan.picked && has_result && !view.headlines.iter().any(ran_nothing)
}

fn says_nothing_ran(verdict: &str) -> bool {
    says_no_tests(verdict) && !verdict.contains("failed")
}

/// Opens the view with the names that have joined or left the failures since the run that printed `earlier`.
pub fn note_changed_failures(input: &ViewInput, view: &mut View, earlier: &[u8], earlier_status: i32) {
    let earlier = ViewInput { output: earlier, status: Status::Exited(earlier_status), ..*input };
    let earlier_view = view::view(&earlier);
    if !may_be_rerun(&earlier, &earlier_view) {
        return;
    }
    let (before, now) = (failures(&earlier_view), failures(view));
    // A test that is no longer listed may not have run, so only a success says that it passes.
    let has_passed = input.plan.status_is_own && input.status == Status::Exited(0);
    let gone = if has_passed { "no longer failing" } else { "no longer among the failures" };
    let lists = [listed("new among the failures", &now, &before), listed(gone, &before, &now)];
    let lists: Vec<String> = lists.into_iter().flatten().collect();
    let note = format!("[since the last run, {}]", lists.join("; "));
    if !lists.is_empty() && view.text.len() + note.len() < input.output.len() {
        view.rewrite(|text| [note.as_bytes(), b"\n", text].concat());
        view.headlines.push(note);
    }
}

/// The `names` that are not among the `others`, after a label.
fn listed(label: &str, names: &[&str], others: &[&str]) -> Option<String> {
    let mut known: HashSet<&str> = others.iter().copied().collect();
    let names: Vec<&str> = names.iter().copied().filter(|name| known.insert(name)).collect();
    let (named, rest) = names.split_at(names.len().min(MAX_NAMES));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!named.is_empty()).then(|| format!("{label}: {}{more}", named.join(", ")))
}

fn failures(view: &View) -> Vec<&str> {
    view.headlines.iter().filter_map(|line| failure(line)).collect()
}

/// The name in `FAILED name at path:line`, without the place, which an edit moves.
fn failure(headline: &str) -> Option<&str> {
    let rest = FAILURE_LABELS.iter().find_map(|label| headline.strip_prefix(label))?;
    let is_place = |place: &str| place.contains(':') && place.ends_with(|c: char| c.is_ascii_digit());
    Some(rest.rsplit_once(" at ").filter(|(_, place)| is_place(place)).map_or(rest, |(name, _)| name))
}
