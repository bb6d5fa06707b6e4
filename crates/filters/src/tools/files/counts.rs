//! A number beside each path: `wc`, `du` and `grep -c`. The order stays, since it is often sorted.

use rtk_sh::Invocation;

use super::paths::{each_listing, is_path};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::path_list::{Entry, FEW_ENTRIES, MAX_ENTRIES, PathList};
use crate::text::is_number;
use crate::tool::{Call, Prints};

static WC: Filter = Filter::new("wc", wc).surviving_selection();
static DU: Filter = Filter::new("du", du).surviving_selection().narrowed_by("use -s or -d 1");
pub static MATCH_COUNTS: Filter =
    Filter::new("match-counts", match_counts).needing_own_output().surviving_selection();

pub fn classify_wc(_: &Invocation) -> Call {
    static FORMATS: &[&Filter] = &[&WC];
    Call::read_only(Prints::Formats(FORMATS))
}

pub fn classify_du(command: &Invocation) -> Call {
    static FORMATS: &[&Filter] = &[&DU];
    let is_exact = command.has_short('0') || command.has_flag(&["--null", "--time"]);
    Call::read_only(if is_exact { Prints::Machine } else { Prints::Formats(FORMATS) })
}

/// `  12  40 300 src/a.py`. With a space in the path it could be a sentence, so it is left as it is.
fn wc_entry(line: &str) -> Option<Entry<'_>> {
    let (mut counts, mut rest) = (Vec::new(), line);
    while let Some((count, after)) = rest.trim_start().split_once(' ').filter(|(word, _)| is_number(word)) {
        counts.push(count);
        rest = after;
    }
    let is_file = is_path(rest) && !rest.contains(' ') && rest != "total";
    (!counts.is_empty() && is_file).then(|| Entry::new(rest, counts.join(" ")))
}

/// `4.0K\t./src`
fn du_entry(line: &str) -> Option<Entry<'_>> {
    let (size, path) = line.trim_start().split_once('\t')?;
    let is_size = size.starts_with(|c: char| c.is_ascii_digit()) && !size.contains(' ');
    (is_size && is_path(path)).then(|| Entry::new(path, size))
}

/// `src/a.py:3`
fn match_count(line: &str) -> Option<Entry<'_>> {
    let (path, count) = line.rsplit_once(':')?;
    (is_number(count) && is_path(path)).then(|| Entry::new(path, count))
}

fn each_list<'a>(
    input: &Input<'_, 'a>,
    entry: fn(&str) -> Option<Entry<'_>>,
    report: &mut Report<'a>,
    restate: impl Fn(Vec<Entry<'a>>, &mut Report<'a>),
) {
    let restate = |lines: Vec<&'a str>, report: &mut Report<'a>| {
        restate(lines.into_iter().filter_map(entry).collect(), report);
    };
    each_listing(input, |line| entry(line).is_some(), report, restate);
}

fn wc<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    each_list(input, wc_entry, report, |entries, report| PathList::of(entries).render(report));
}

fn du<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    each_list(input, du_entry, report, |mut entries, report| {
        // A folder's size includes all below it, so a huge listing loses least at its deep end.
        let depth = |entry: &Entry| entry.path.trim_end_matches('/').matches('/').count();
        let mut depths: Vec<_> = entries.iter().map(depth).collect();
        depths.sort_unstable();
        if let Some(&too_deep) = depths.get(MAX_ENTRIES).filter(|_| report.may_omit) {
            let deepest = too_deep.saturating_sub(1).max(depths[1]);
            entries.retain(|entry| depth(entry) <= deepest);
        }
        let deeper = depths.len() - entries.len();
        PathList::of(entries).render(report);
        if deeper > 0 {
            report.omit_marked(deeper, format!("{deeper} deeper paths"));
        }
    });
}

fn match_counts<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    each_list(input, match_count, report, |mut entries, report| {
        let without = entries.iter().filter(|entry| entry.note == "0").count();
        let is_collapsed = report.may_omit && without > 4 * FEW_ENTRIES;
        entries.retain(|entry| !is_collapsed || entry.note != "0");
        PathList::of(entries).render_whole(report);
        if is_collapsed {
            report.omit_marked(without, format!("{without} files with 0 matches"));
        }
    });
}
