//! Reads rtk's own answers with source: thinly numbered lines under `==> PATH <==`.

use crate::line_numbers::{Gutter, MAX_BARE_LINES};

/// Stands for lines that an answer leaves out. A reason may follow it.
pub const GAP: &str = "…";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourceLine<'s> {
    pub path: &'s str,
    pub number: usize,
    /// Without its number.
    pub text: &'s str,
}

/// For each line, the line of a file that it shows. A bare line counts only if a numbered one follows it closely.
pub fn source_lines<'s>(lines: &[&'s str]) -> Vec<Option<SourceLine<'s>>> {
    let mut found = vec![None; lines.len()];
    // The current file, and the position and number of its last numbered line.
    let mut open: Option<(&str, usize, usize)> = None;
    for (at, &line) in lines.iter().enumerate() {
        if let Some(path) = line.strip_prefix("==> ").and_then(|rest| rest.strip_suffix(" <==")) {
            open = Some((path, at, 0));
        } else if let Some((path, last_at, last)) = open {
            let bare = at - last_at - 1;
            open = match Gutter::Tab.split(line).filter(|_| !line.starts_with(' ')) {
                Some((number, text)) if number > last + bare => {
                    for step in 1..=bare {
                        let text = lines[last_at + step];
                        found[last_at + step] = Some(SourceLine { path, number: last + step, text });
                    }
                    found[at] = Some(SourceLine { path, number, text });
                    Some((path, at, number))
                }
                None if line.starts_with(GAP) && bare == 0 => Some((path, at, last)),
                None if found[last_at].is_some() && bare < MAX_BARE_LINES && !line.starts_with('[') => open,
                _ => None,
            };
        }
    }
    found
}
