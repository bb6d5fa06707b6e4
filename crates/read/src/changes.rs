//! The hunks by which a file differs from a commit. Both texts are redacted whole, as a hunk may begin in the
//! middle of a key; the comparison is of the true texts, so that a changed secret still counts as a change.

use std::time::{Duration, Instant};

use rtk_text::counted;
use similar::{Algorithm, DiffOp, DiffTag};

use super::document::Document;
use super::window::{Row, Window};

/// After this the hunks get coarser, and stay true.
const MAX_DIFFING: Duration = Duration::from_secs(2);

/// One side of the comparison.
pub struct Version<'a> {
    pub text: &'a str,
    pub redacted: &'a Document<'a>,
}

pub fn hunks(old: Option<Version>, new: Version, revision: &str, context: usize, window: Window) -> String {
    let (old_text, old_shown) = old.as_ref().map_or(("", ""), |old| (old.text, &old.redacted.text));
    // Line ends are left out of it, since git may have converted them at checkout.
    let [before, after] = [old_text, new.text].map(|text| text.trim_start_matches('\u{feff}').lines());
    let (before, after): (Vec<_>, Vec<_>) = (before.collect(), after.collect());
    let deadline = Some(Instant::now() + MAX_DIFFING);
    let steps = similar::capture_diff_slices_deadline(Algorithm::Patience, &before, &after, deadline);

    let shown: [Vec<_>; 2] =
        [old_shown, &new.redacted.text].map(|text| text.split_terminator('\n').collect());
    let changed = || steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    let added: usize = changed().map(|step| step.new_range().len()).sum();
    let removed: usize = changed().map(|step| step.old_range().len()).sum();
    let groups = similar::group_diff_ops(steps, context.min(before.len()));
    let rows: Vec<Row> = groups.iter().flat_map(|group| hunk(group, &shown, window)).collect();
    let header = match old {
        None => format!("new since {revision}: {}", counted(added, "line")),
        Some(old) if old.text == new.text => format!("no changes since {revision}"),
        Some(_) if groups.is_empty() => {
            format!("no changes since {revision}, line ends and byte order mark aside")
        }
        Some(_) if rows.is_empty() => {
            format!("changes since {revision}: +{added} -{removed}, none in that range")
        }
        Some(_) => format!("changes since {revision}: +{added} -{removed}; text: --from N --to M"),
    };
    format!("[{header}]\n") + &window.render(&rows)
}

/// The part of a hunk that lies in the window, under a header that is true of that part.
fn hunk(steps: &[DiffOp], [old, new]: &[Vec<&str>; 2], window: Window) -> Vec<Row> {
    let Some(first) = steps.first() else { return Vec::new() };
    // Each line's sign, and how many lines come before it on either side.
    let mut lines = Vec::new();
    let (mut at_old, mut at_new) = (first.old_range().start, first.new_range().start);
    for step in steps {
        let (gone, come) = (step.old_range().len(), step.new_range().len());
        let runs =
            if step.tag() == DiffTag::Equal { [(' ', gone), ('+', 0)] } else { [('-', gone), ('+', come)] };
        for sign in runs.into_iter().flat_map(|(sign, count)| std::iter::repeat_n(sign, count)) {
            lines.push((sign, at_old, at_new));
            at_old += usize::from(sign != '+');
            at_new += usize::from(sign != '-');
        }
    }
    // A removed line counts as lying where it would be, and at the end as part of the last line.
    lines.retain(|&(_, _, at_new)| window.overlaps((at_new + 1).min(new.len()), at_new + 1));
    if lines.iter().all(|&(sign, ..)| sign == ' ') {
        return Vec::new();
    }
    let side = |before: usize, other_sign: char| {
        let count = lines.iter().filter(|&&(sign, ..)| sign != other_sign).count();
        format!("{},{count}", before + usize::from(count > 0))
    };
    let header =
        Row { number: None, text: format!("@@ -{} +{} @@", side(lines[0].1, '+'), side(lines[0].2, '-')) };
    let body = lines.iter().map(|&(sign, at_old, at_new)| {
        let (text, number) =
            if sign == '-' { (old.get(at_old), None) } else { (new.get(at_new), Some(at_new + 1)) };
        Row { number, text: format!("{sign}{}", text.unwrap_or(&"")) }
    });
    std::iter::once(header).chain(body).collect()
}
