//! One message of rustc, clippy or rustdoc, without the notes that only name its lint or repeat its labels.

use std::collections::HashMap;

use crate::report::Report;
use crate::shapes::diagnostics::{Detail, Diagnostic, Severity, is_block_body, read_block};

/// A note this long that is full of quoted flags is the linker's command line.
const MIN_LINKER_LINE: usize = 300;

#[derive(Default)]
pub(super) struct Messages<'a> {
    /// The lint names seen so far, since rustc names a lint only the first time that it fires.
    lints: HashMap<String, String>,
    pub items: Vec<Diagnostic<'a>>,
}

/// `src/main.rs:8:9: error[E0308]: …`, as `--message-format short` prints it.
pub(super) fn short_form(line: &str) -> Option<Diagnostic<'_>> {
    Diagnostic::from_line(line).filter(|diagnostic| {
        diagnostic.severity != Severity::Unstated
            && diagnostic.location.is_some_and(|place| place.path.ends_with(".rs"))
    })
}

impl<'a> Messages<'a> {
    /// Reads the message that `lines` begin with, if any, and returns its number of lines.
    pub fn read(&mut self, lines: &[&'a str], report: &mut Report<'a>) -> Option<usize> {
        let (first, rest) = lines.split_first()?;
        if let Some(diagnostic) = short_form(first) {
            self.items.push(diagnostic);
            return Some(1);
        }
        let mut diagnostic = Diagnostic::from_heading(first)?;
        let is_message = |line: &&&str| line.starts_with("       ") && !is_block_body(line);
        let (more, rest) = rest.split_at(rest.iter().take_while(is_message).count());
        if !rest.first().is_some_and(|line| is_block_body(line)) {
            // A build script's warning: `warning: ring@0.17.8: …`.
            let package = diagnostic.message.split_once(": ")?.0;
            if diagnostic.severity != Severity::Warning || !package.contains('@') || package.contains(' ') {
                return None;
            }
            self.items.push(diagnostic);
            return Some(1);
        }

        for line in more {
            diagnostic.message.to_mut().extend(["\n ", line.trim_start()]);
        }
        let body = &rest[..read_block(rest, &mut diagnostic, report)];
        let notes = body.iter().filter_map(|&line| Some((line, line.trim_start().strip_prefix("= ")?)));
        let mut lint = None;
        for (line, note) in notes.filter(|(_, note)| is_about_lint(note)) {
            match lint {
                None => lint = lint_name(note),
                Some(_) => report.noise(line),
            }
        }
        if let Some(lint) = lint {
            self.lints.insert(diagnostic.message.to_string(), lint);
        }
        if diagnostic.code.is_none() {
            diagnostic.code = self.lints.get(&*diagnostic.message).map(|lint| lint.clone().into());
        }
        tidy(&mut diagnostic, report);
        self.items.push(diagnostic);
        Some(1 + more.len() + body.len())
    }
}

fn is_about_lint(note: &str) -> bool {
    lint_name(note).is_some() || note.starts_with("help: to override `-")
}

fn lint_name(note: &str) -> Option<String> {
    if let Some(url) = note.strip_prefix("help: for further information visit ") {
        return url.split_once("/index.html#").map(|(_, name)| format!("clippy::{name}"));
    }
    let (level, rest) = note.strip_prefix("note: `")?.split_once('`')?;
    if !rest.ends_with(" on by default") && !rest.contains(" implied by `") {
        return None;
    }
    let name = match level.strip_prefix("#[") {
        Some(attribute) => attribute.split_once('(')?.1.strip_suffix(")]")?,
        None => level.strip_prefix('-')?.split_once(' ')?.1,
    };
    Some(name.replace('-', "_"))
}

fn tidy<'a>(diagnostic: &mut Diagnostic<'a>, report: &mut Report<'a>) {
    let mut details = std::mem::take(&mut diagnostic.details).into_iter().peekable();
    let mut last_mismatch = String::new();
    while let Some(detail) = details.next() {
        match &detail {
            Detail::Label(label) if diagnostic.message.contains(&**label) => {}
            Detail::Label(label) => {
                if label.contains(", found ") {
                    last_mismatch = label.to_string();
                }
                diagnostic.details.push(detail);
            }
            Detail::Note(note) if is_about_lint(note) => {}
            Detail::Note(note)
                if report.may_omit && note.starts_with("note: the lint level is defined here") =>
            {
                report.omit(1);
                while details.next_if(|next| matches!(next, Detail::Source { .. })).is_some() {}
            }
            Detail::Note(note)
                if report.may_omit && note.len() > MIN_LINKER_LINE && note.contains("\" \"-") =>
            {
                report.omit(1);
                diagnostic.note("[… the linker's command line]");
            }
            Detail::Note(note) if report.may_omit && note.starts_with("in /rustc/") => report.omit(1),
            Detail::Note(note) => match note.strip_prefix("note:").map(str::trim_start) {
                Some(text) => {
                    let repeats = |next: &Detail| matches!(next, Detail::Note(found) if repeats_mismatch(text, found, &last_mismatch));
                    if details.next_if(repeats).is_none() {
                        let text = text.split_once(" (in Nightly builds, ").map_or(text, |(text, _)| text);
                        diagnostic.note(format!("note: {}", without_sysroot(text)));
                    }
                }
                None => diagnostic.note(without_sysroot(note)),
            },
            Detail::Source { .. } | Detail::Edit { .. } => diagnostic.details.push(detail),
        }
    }
}

/// Whether the two lines ``expected enum `A` `` and ``found struct `B` `` add no type to the label.
fn repeats_mismatch(expected: &str, found: &str, label: &str) -> bool {
    let in_label = |text: &str| text.find('`').is_some_and(|start| label.contains(&text[start..]));
    expected.starts_with("expected ") && found.starts_with("found ") && in_label(expected) && in_label(found)
}

/// Removes `/rustc/HASH/` from a path: that folder does not exist, and the hash costs many tokens.
pub(super) fn without_sysroot(text: &str) -> String {
    let parts = text.split_once("/rustc/").and_then(|(before, rest)| Some((before, rest.split_once('/')?)));
    match parts {
        Some((before, (hash, path))) if hash.len() == 40 => format!("{before}{path}"),
        _ => text.to_owned(),
    }
}
