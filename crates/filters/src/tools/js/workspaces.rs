//! Output of several workspaces at once, in which a label starts every line.

use std::collections::HashMap;

use crate::report::Report;
use crate::text::starts_with_any;

/// The label, if this is a line with which pnpm, bun, yarn or turbo starts or ends a workspace's script.
pub(super) fn announced(line: &str) -> Option<&str> {
    if let Some(label) = started(line) {
        return Some(label);
    }
    let (label, text) = line.split_once(": ")?;
    let known = match label.bytes().filter(|&byte| byte == b' ').count() {
        0 if label.starts_with('[') => starts_with_any(text, &["Process started", "Process exited"]),
        0 => label.contains(':') && starts_with_any(text, &["cache miss, ", "cache hit, ", "cache bypass, "]),
        1 => {
            text.starts_with("Exited with code ") || label.contains('/') && matches!(text, "Done" | "Failed")
        }
        _ => false,
    };
    known.then_some(label)
}

/// Guesses labels from their shape, for output whose start was shown earlier or cut off by `tail`: turbo's
/// `web:test` and pnpm's `packages/web test`, on two lines in a row.
fn unannounced<'l, 'a>(lines: &'l [&'a str]) -> impl Iterator<Item = &'a str> + 'l {
    let label = |line: &'a str| {
        let (label, _) = line.split_once(": ")?;
        let (workspace, script) = match label.split_once(' ') {
            Some(parts) => Some(parts).filter(|(folder, _)| folder.contains('/'))?,
            None => label.split_once(':')?,
        };
        let is_label =
            is_name(workspace, "/_-@") && is_name(script, ":_-") && script.starts_with(char::is_alphabetic);
        is_label.then_some(label)
    };
    lines.windows(2).filter_map(move |pair| label(pair[0]).filter(|&first| label(pair[1]) == Some(first)))
}

fn is_name(name: &str, marks: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
}

/// pnpm's `packages/web build$ vite build`.
fn started(line: &str) -> Option<&str> {
    let (label, _) = line.split_once("$ ")?;
    let (folder, script) = label.split_once(' ')?;
    (is_name(folder, "/._-@+") && is_name(script, ":_-")).then_some(label)
}

/// Groups lines under their label, which is shown once. The lines stay unknown, for their own tool's filter.
pub(super) fn regroup<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    let labels = lines.iter().filter_map(|line| announced(line)).chain(unannounced(lines));
    let mut groups: HashMap<&str, Vec<&'a str>> = labels.map(|label| (label, Vec::new())).collect();
    if groups.is_empty() {
        return report.pass_on(lines);
    }
    let split = |line: &'a str| line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")));
    for (label, text) in lines.iter().filter_map(|line| split(line)) {
        if let Some(group) = groups.get_mut(label) {
            group.push(text);
        }
    }
    groups.retain(|_, group| !group.is_empty());
    let mut in_group = false;
    for &line in lines {
        if started(line).is_some_and(|label| groups.contains_key(label)) {
            report.noise(line);
        } else if let Some((label, group)) =
            split(line).and_then(|(label, _)| Some((label, groups.get_mut(label)?)))
        {
            let group = std::mem::take(group);
            in_group |= !group.is_empty();
            match group.as_slice() {
                [] => {}
                [only] => report.show(format!("{label}: {only}")),
                all => {
                    report.show(format!("{label}:"));
                    report.pass_on(all);
                }
            }
        } else {
            // A blank line ends the last workspace's output.
            if std::mem::take(&mut in_group) && !line.is_empty() {
                report.show("");
            }
            report.unknown(line);
        }
    }
}
