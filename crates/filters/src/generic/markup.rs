//! Collapses long runs of `<option>` elements, as in a page that a script fetched and printed.

use super::{Action, Line, Severity};

const MIN_SIBLINGS: usize = 40;
const FIRST_KEPT: usize = 5;
/// Only menus are collapsed: table rows and list items may be the content that was asked for.
const CHOICE: &str = "<option ";

/// Collapses the middle of each long menu. The selected choice stays.
pub(super) fn collapse_menus(texts: &[&str], lines: &[Line], actions: &mut [Action]) {
    let is_choice = |at: usize| {
        let text = texts[at].trim();
        let is_plain = !text.contains(" selected") && lines[at].severity == Severity::Plain;
        text.starts_with(CHOICE) && text.ends_with("</option>") && is_plain
    };
    let filled: Vec<usize> = (0..texts.len()).filter(|&at| !texts[at].trim().is_empty()).collect();
    for menu in filled.chunk_by(|&a, &b| is_choice(a) && is_choice(b)) {
        if menu.len() >= MIN_SIBLINGS {
            actions[menu[FIRST_KEPT]..menu[menu.len() - 1]].fill(Action::Collapsed);
        }
    }
}
