//! Stops an edit from overwriting a secret with the marker that the agent was shown in its place.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use memchr::memmem;
use rtk_redact::{Mode, Origin, Redactor, markers, without_numbers};

use crate::error::Cause;
use crate::replace::{self, LfText, Occurrences, line_at, lines};

/// Replaces a block that matches only the redacted text. `None` if it does not match that either.
pub(crate) fn replace_around(
    file: &Path,
    text: &[u8],
    from: &[u8],
    to: &[u8],
    redactor: &Redactor,
) -> Result<Option<Vec<u8>>, Cause> {
    let [real, from, to] = [text, from, to].map(|text| LfText::of(text).text);
    // The agent's markers may have been numbered by another conversation, or within one output.
    let quoted = without_numbers(&from);
    for origin in origins(file) {
        let seen = without_numbers(&redactor.redact(&real, origin.clone()));
        // Each match hides another secret, so `--all` cannot apply.
        let starts = replace::matches(&seen, &quoted, Occurrences::One).map_err(|_| Cause::Secret)?;
        let Some(&start) = starts.first() else { continue };
        let real_from = unredacted(&real, &seen, start..start + quoted.len()).ok_or(Cause::Secret)?;
        let mut hidden = hidden_in(&from, real_from).ok_or(Cause::Secret)?;
        let real_to = restore(&to, &mut hidden).ok_or(Cause::Secret)?;
        let (edited, _) = replace::replace(text, real_from, &real_to, Occurrences::One)?;
        let shown = without_numbers(&redactor.redact(&edited, origin));
        let times = |text: &[u8], line: &Hidden| memmem::find_iter(text, line.real).count();
        if hidden.iter().any(|line| !line.is_kept || times(&shown, line) > times(&seen, line)) {
            return Err(Cause::Secret);
        }
        return Ok(Some(edited));
    }
    Ok(None)
}

/// The agent may have seen the file in a read, or in a command's output.
fn origins(file: &Path) -> [Origin; 2] {
    [Origin::of_file(file), Mode::Output.into()]
}

/// A secret that a change would lose.
#[derive(Debug, PartialEq, Eq)]
pub struct Overwritten {
    /// From 1.
    pub line: usize,
    /// The last word before it on its line, if there is one.
    pub name: Option<String>,
}

/// The secrets whose lines a change drops or alters while it brings in a marker. Every route that writes asks this.
pub fn overwritten(file: &Path, before: &[u8], after: &[u8], redactor: &Redactor) -> Vec<Overwritten> {
    if !has_new_marked_line(before, after) {
        return Vec::new();
    }
    let kept: HashSet<&[u8]> = lines(after).into_iter().map(<[u8]>::trim_ascii_end).collect();
    // No marker from here is shown, so none needs a lasting number.
    let seen = origins(file).map(|origin| redactor.renumbered().redact(before, origin));
    let [as_file, as_output] = [&seen[0], &seen[1]].map(|seen| lines(seen));
    let lost = lines(before).into_iter().zip(as_file.into_iter().zip(as_output)).enumerate().filter_map(
        |(index, (real, seen))| {
            let seen = [seen.0, seen.1]
                .into_iter()
                .find(|&seen| seen != real && !kept.contains(real.trim_ascii_end()))?;
            Some(Overwritten { line: index + 1, name: name_before_marker(seen) })
        },
    );
    lost.collect()
}

/// Whether `after` has a line with a marker that `before` has not.
fn has_new_marked_line(before: &[u8], after: &[u8]) -> bool {
    fn marked(text: &[u8]) -> HashSet<&[u8]> {
        lines(text)
            .into_iter()
            .filter(|line| markers(line).next().is_some())
            .map(<[u8]>::trim_ascii_end)
            .collect()
    }
    markers(after).next().is_some() && !marked(after).is_subset(&marked(before))
}

fn name_before_marker(line: &[u8]) -> Option<String> {
    let lead = String::from_utf8_lossy(&line[..markers(line).next()?.start]);
    lead.split(|c: char| !c.is_alphanumeric() && c != '_').rfind(|word| !word.is_empty()).map(String::from)
}

pub(crate) fn adds_marker(before: &[u8], after: &[u8]) -> bool {
    markers(after).count() > markers(before).count()
}

/// The redacted new text. An edit can take away the name or prefix by which a secret was known, so what is left
/// of the secrets on the changed lines is hidden too.
pub(crate) fn redact_edited(name: &str, before: &[u8], after: &[u8], redactor: &Redactor) -> Vec<u8> {
    const TELLING_BYTES: usize = 8;
    let [seen, shown] = [before, after].map(|text| redactor.redact(text, Origin::of_file(name)));
    let kept: HashSet<&[u8]> = lines(after).into_iter().collect();
    let changed = lines(&seen).into_iter().zip(lines(before)).filter(|(_, real)| !kept.contains(real));
    let hidden = changed.filter_map(|(seen, real)| hidden_in(seen, real)).flatten();
    let pieces: HashSet<&[u8]> =
        hidden.flat_map(|line| line.real.windows(line.real.len().clamp(1, TELLING_BYTES))).collect();
    let lengths: HashSet<usize> = pieces.iter().map(|piece| piece.len()).collect();

    let (mut masked, mut hidden_until) = (Vec::with_capacity(shown.len()), None);
    for (at, &byte) in shown.iter().enumerate() {
        let ends = lengths.iter().map(|length| at + length);
        let end = ends.filter(|&end| shown.get(at..end).is_some_and(|piece| pieces.contains(piece))).max();
        match (hidden_until > Some(at), end) {
            (true, _) => {}
            (false, Some(_)) => masked.extend_from_slice(b"[REDACTED_SECRET]"),
            (false, None) => masked.push(byte),
        }
        hidden_until = hidden_until.max(end);
    }
    masked
}

/// The real text behind a range of the redacted one, which has the same lines.
fn unredacted<'a>(real: &'a [u8], seen: &[u8], range: Range<usize>) -> Option<&'a [u8]> {
    let (real_lines, seen_lines) = (lines(real), lines(seen));
    let offset = |at: usize| {
        let index = line_at(seen, at) - 1;
        let before = |lines: &[&[u8]]| lines.iter().take(index).map(|line| line.len()).sum::<usize>();
        let [real_line, seen_line] =
            [&real_lines, &seen_lines].map(|lines| lines.get(index).copied().unwrap_or_default());
        let (head, tail) = seen_line.split_at(at - before(&seen_lines));
        let by_head = real_line.starts_with(head).then_some(head.len());
        let column = by_head.or_else(|| real_line.strip_suffix(tail).map(<[u8]>::len))?;
        Some(before(&real_lines) + column)
    };
    real.get(offset(range.start)?..offset(range.end)?)
}

/// The part of one line from its first marker to its last.
struct Hidden<'a> {
    /// What stands before it on the line.
    lead: &'a [u8],
    seen: &'a [u8],
    real: &'a [u8],
    is_kept: bool,
}

fn marked_part(line: &[u8]) -> Option<Range<usize>> {
    Some(markers(line).next()?.start..markers(line).last()?.end)
}

fn hidden_in<'a>(seen: &'a [u8], real: &'a [u8]) -> Option<Vec<Hidden<'a>>> {
    let redacted = lines(seen).into_iter().zip(lines(real)).filter(|(seen, real)| seen != real);
    let hidden = redacted.map(|(seen, real)| {
        let part = marked_part(seen)?;
        let lead = &seen[..part.start];
        let real = real.strip_prefix(lead)?.strip_suffix(&seen[part.end..])?;
        Some(Hidden { lead, seen: &seen[part], real, is_kept: false })
    });
    hidden.collect()
}

/// The new block with each secret back in place. A marker is known by what leads up to it, and then by order.
fn restore(to: &[u8], hidden: &mut [Hidden]) -> Option<Vec<u8>> {
    let (mut restored, is_alone) = (Vec::new(), hidden.len() == 1);
    for line in lines(to) {
        let Some(part) = marked_part(line) else {
            restored.extend_from_slice(line);
            continue;
        };
        let (lead, seen) = (&line[..part.start], &line[part.clone()]);
        let same = hidden.iter_mut().find(|old| {
            !old.is_kept && old.seen == seen && (is_alone || old.lead.trim_ascii() == lead.trim_ascii())
        })?;
        same.is_kept = true;
        restored.extend([lead, same.real, &line[part.end..]].concat());
    }
    Some(restored)
}
