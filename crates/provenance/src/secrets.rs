//! Keeps secrets out of the store, whether they are a value or stand beside one.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use rtk_redact::{Mode, Redactor};
use rtk_values::{Extraction, Names, Warning};

const MARKER: &str = "[REDACTED]";

/// Removes secrets from an extraction. The redactor checks the source's lines, and also each value together with its
/// names, because a workbook has no lines.
pub(crate) fn remove(redactor: &Redactor, bytes: &[u8], extraction: &mut Extraction) {
    let decoded = rtk_text::decode(bytes);
    let lines = changed_lines(redactor, decoded.as_ref().map_or(bytes, |decoded| decoded.text.as_bytes()));
    hide_in_record_names(&lines, extraction);
    let mut named = String::new();
    for found in &extraction.values {
        let sheet = if let Names::Sheet { sheet, .. } = &found.place.names { sheet.as_str() } else { "" };
        named += &format!("{sheet} {}={}", found.place.names, found.text).replace('\n', " ");
        named.push('\n');
    }
    let named = changed_lines(redactor, named.as_bytes());
    let mut number = 0;
    for warning in &mut extraction.warnings {
        let line = lines.get(&warning.place.line);
        for text in texts(&mut warning.place.names).into_iter().chain([&mut warning.text]) {
            *text = String::from_utf8_lossy(&redactor.redact(text.as_bytes(), Mode::Output)).into_owned();
            line.into_iter().for_each(|line| line.hide_in(text));
        }
    }
    extraction.values.retain_mut(|found| {
        number += 1;
        let is_sheet = matches!(found.place.names, Names::Sheet { .. });
        let changed = [lines.get(&found.place.line).filter(|_| !is_sheet), named.get(&number)];
        let mut is_secret = false;
        for line in changed.into_iter().flatten() {
            texts(&mut found.place.names).into_iter().for_each(|text| line.hide_in(text));
            is_secret |= line.hides(&found.text);
        }
        if is_secret {
            let (place, reason) = (found.place.clone(), "it looks like a secret".into());
            extraction.warnings.push(Warning { place, text: MARKER.into(), reason });
        }
        !is_secret
    });
}

/// A JSON record's name may come from any line, so it is checked against all that the file's redaction hides.
fn hide_in_record_names(lines: &HashMap<usize, Changed>, extraction: &mut Extraction) {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
    }
    let mut hidden = HashSet::new();
    for Changed { before, after } in lines.values() {
        let kept: HashSet<_> = words(after).collect();
        hidden.extend(words(before).filter(|word| !kept.contains(word)));
    }
    let values = extraction.values.iter_mut().map(|found| &mut found.place);
    for place in values.chain(extraction.warnings.iter_mut().map(|warning| &mut warning.place)) {
        if let Names::Record { name, .. } = &mut place.names
            && words(name).any(|word| hidden.contains(word))
        {
            let shown = |label| if words(label).any(|word| hidden.contains(word)) { MARKER } else { label };
            *name = name.split(", ").map(shown).collect::<Vec<_>>().join(", ");
        }
    }
}

struct Changed {
    before: String,
    after: String,
}

impl Changed {
    fn hides(&self, text: &str) -> bool {
        self.before.contains(text) && !self.after.contains(text)
    }

    /// Redacts `text` word by word, since a name may hold only part of a secret, or lack the prefix that identified it.
    fn hide_in(&self, text: &mut String) {
        let is_gap = |letter: char| !letter.is_alphanumeric();
        if text.split(is_gap).any(|word| self.hides(word)) {
            let shown =
                |word| if str::split(word, is_gap).any(|part| self.hides(part)) { MARKER } else { word };
            *text = text.split(' ').map(shown).collect::<Vec<_>>().join(" ");
        }
    }
}

/// The lines that redaction changes, by line number from 1.
fn changed_lines(redactor: &Redactor, bytes: &[u8]) -> HashMap<usize, Changed> {
    let Cow::Owned(clean) = redactor.redact(bytes, Mode::Output) else { return HashMap::new() };
    let is_end = |byte: &u8| *byte == b'\n';
    let text = |line| String::from_utf8_lossy(line).into_owned();
    (1..)
        .zip(bytes.split(is_end).zip(clean.split(is_end)))
        .filter(|(_, (before, after))| before != after)
        .map(|(number, (before, after))| (number, Changed { before: text(before), after: text(after) }))
        .collect()
}

fn texts(names: &mut Names) -> Vec<&mut String> {
    match names {
        Names::Words(text) | Names::Path(text) => vec![text],
        Names::Record { name, path } => vec![name, path],
        Names::Table { row, column } => vec![row, column],
        Names::Sheet { sheet, row, column, .. } => vec![sheet, row, column],
    }
}
