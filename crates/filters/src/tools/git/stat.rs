//! The diffstat: a row for each file, and the totals.

use crate::report::Report;
use crate::text::starts_with_any;

const MAX_ROWS_WITHOUT_TOTALS: usize = 3;

/// The path of ` src/a.rs | 3 ++-`, and its counts: ` +2 -1`.
pub(super) fn row(line: &str) -> Option<(&str, String)> {
    let (path, change) = line.strip_prefix(' ')?.rsplit_once(" | ")?;
    if path.starts_with(' ') {
        return None;
    }
    let (path, change) = (path.trim_end(), change.trim());
    if change == "Bin" || change == "Unmerged" || (change.starts_with("Bin ") && change.ends_with(" bytes")) {
        return Some((path, format!(" {change}")));
    }
    let (total, bar) = change.split_once(' ').unwrap_or((change, ""));
    let total: usize = total.parse().ok()?;
    let (plus, minus) = (bar.matches('+').count(), bar.matches('-').count());
    let counts = match (plus, minus) {
        _ if plus + minus != bar.len() || (bar.is_empty() && total > 0) => return None,
        (0, 0) => " 0".to_owned(),
        (_, 0) => format!(" +{total}"),
        (0, _) => format!(" -{total}"),
        _ if plus + minus == total => format!(" +{plus} -{minus}"),
        // The bar is scaled, so only the sum is known.
        _ => format!(" {total} changed"),
    };
    Some((path, counts))
}

/// The count of files in ` 2 files changed, 3 insertions(+), 1 deletion(-)`.
pub(super) fn total_files(line: &str) -> Option<usize> {
    let (count, rest) = line.strip_prefix(' ')?.split_once(' ')?;
    count.parse().ok().filter(|_| starts_with_any(rest, &["file changed", "files changed"]))
}

/// Shows the diffstat at the start of `lines`, and returns how many lines it took.
pub(super) fn read<'a>(lines: &[&'a str], report: &mut Report<'a>) -> usize {
    let rows: Vec<_> = lines.iter().map_while(|line| row(line)).collect();
    rows.iter().for_each(|(path, counts)| report.show(format!("{path}{counts}")));
    let Some((&totals, files)) = lines.get(rows.len()).and_then(|line| Some((line, total_files(line)?)))
    else {
        return rows.len();
    };
    // With only a few rows, none cut off or scaled, the totals add nothing.
    let is_evident = files == rows.len()
        && (1..=MAX_ROWS_WITHOUT_TOTALS).contains(&files)
        && rows.iter().all(|(_, counts)| !counts.ends_with("changed"));
    if is_evident {
        report.noise(totals)
    } else {
        report.show(totals)
    }
    rows.len() + 1
}
