//! Long rows of like HTML elements, as in a page that a script fetched and printed.

use super::{Fate, Line, Severity};

const MIN_SIBLINGS: usize = 40;
const FIRST_KEPT: usize = 5;
/// Menus, not content: rows of a table or items of a list may be what was asked for.
const CHOICE: &str = "<option ";

/// Folds the middle of each long menu. The selected choice stays.
pub(super) fn fold_menus(texts: &[&str], lines: &[Line], fates: &mut [Fate]) {
    let is_choice = |at: usize| {
        let text = texts[at].trim();
        let is_plain = !text.contains(" selected") && lines[at].severity == Severity::Plain;
        text.starts_with(CHOICE) && text.ends_with("</option>") && is_plain
    };
    let filled: Vec<usize> = (0..texts.len()).filter(|&at| !texts[at].trim().is_empty()).collect();
    for menu in filled.chunk_by(|&a, &b| is_choice(a) && is_choice(b)) {
        if menu.len() >= MIN_SIBLINGS {
            fates[menu[FIRST_KEPT]..menu[menu.len() - 1]].fill(Fate::Folded);
        }
    }
}
