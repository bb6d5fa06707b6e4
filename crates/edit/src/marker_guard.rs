//! Works out what files would hold after a shell line or a client's own tool writes them, to find a marker that
//! would replace its secret. [`overwritten`] compares the two texts.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use rtk_redact::Redactor;
use rtk_sh::{NewContent, Source};

use crate::{Overwritten, overwritten};

/// A larger file is not one that an agent has read and typed out again.
const MAX_FILE_BYTES: u64 = 2_000_000;

/// The first of these writes that would destroy a secret. `redactor` is called only if one holds a marker.
pub fn lost_secret<'c, 'r>(
    contents: &'c [NewContent],
    redactor: &dyn Fn() -> &'r Redactor,
    is_code_or_document: &dyn Fn(&Path) -> bool,
) -> Option<(&'c NewContent, Overwritten)> {
    let mut guard = Guard { redactor, is_code_or_document, texts: HashMap::new() };
    contents.iter().find_map(|content| Some((content, guard.lost_secret(content)?)))
}

/// The file's text, if it holds a marker.
pub fn marked_text(file: &Path) -> Option<String> {
    read_text(file).filter(|text| has_marker(text))
}

struct Guard<'g, 'r> {
    redactor: &'g dyn Fn() -> &'r Redactor,
    is_code_or_document: &'g dyn Fn(&Path) -> bool,
    texts: HashMap<&'g str, Option<Rc<str>>>,
}

impl<'g> Guard<'g, '_> {
    fn lost_secret(&mut self, content: &'g NewContent) -> Option<Overwritten> {
        // The cheap test comes first: without a typed marker, files are read only if an existing one is copied over.
        let is_typed = content.edits.iter().any(|(_, new)| has_marker(new))
            || content
                .parts
                .iter()
                .any(|part| matches!(&part.source, Source::Text(text) if has_marker(text)));
        let mut others = content.parts.iter().filter_map(|part| match &part.source {
            Source::File(file) if *file != content.file => Some(file),
            _ => None,
        });
        let is_copied = others.clone().next().is_some()
            && Path::new(&content.file).is_file()
            && others.any(|file| self.read(file).is_some_and(|text| has_marker(&text)));
        if !is_typed && !is_copied {
            return None;
        }

        let before = self.read(&content.file)?;
        let (exact, inexact) = self.outcome(content);
        // When text passes through a program, any old line may be lost and any marker in the input may be written.
        let old: HashSet<&str> = before.lines().collect();
        let new_lines =
            |text: &str| text.lines().filter(|line| !old.contains(line)).collect::<Vec<_>>().join("\n");
        let brought =
            format!("{}\n{}", new_lines(&exact), new_lines(&inexact)).to_lowercase().replace("\\n", "\n");
        let after = format!("{exact}\n{}", unescaped(&new_lines(&inexact)));
        let lost = overwritten(content.file.as_ref(), before.as_bytes(), after.as_bytes(), (self.redactor)());
        // Code and documents may mention markers, so an uncertain match in one must also name the secret.
        let is_sure = inexact.is_empty() || !(self.is_code_or_document)(content.file.as_ref());
        let words: HashSet<&str> = brought.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_named = |secret: &Overwritten| {
            secret.name.as_ref().is_none_or(|name| words.contains(&*name.to_lowercase()))
        };
        lost.into_iter().find(|secret| is_sure || is_named(secret))
    }

    /// The text that the file would surely hold, and the input of programs whose output it would hold.
    fn outcome(&mut self, content: &'g NewContent) -> (String, String) {
        let (mut exact, mut inexact) = (String::new(), String::new());
        for part in &content.parts {
            let text = match &part.source {
                Source::Text(text) => Some(Rc::clone(text)),
                Source::File(file) => self.read(file),
            };
            let whole = if part.is_exact { &mut exact } else { &mut inexact };
            whole.extend(text.iter().flat_map(|text| text.lines()).flat_map(|line| [line, "\n"]));
        }
        for (old, new) in &content.edits {
            let [old, new] = [old, new].map(|text| text.replace("\r\n", "\n"));
            if old.is_empty() {
                exact.extend([&new, "\n"]);
            } else if exact.contains(&old)
                && exact.matches(&old).count() * new.len() + exact.len() <= 2 * MAX_FILE_BYTES as usize
            {
                exact = exact.replace(&old, &new);
            } else {
                // The old text may quote a marker that the file lacks. A tool that matches loosely would still apply it.
                inexact.extend([&std::mem::take(&mut exact), &old, "\n", &new, "\n"]);
            }
        }
        (exact, inexact)
    }

    fn read(&mut self, file: &'g str) -> Option<Rc<str>> {
        self.texts.entry(file).or_insert_with(|| read_text(file.as_ref()).map(Rc::from)).clone()
    }
}

fn read_text(file: &Path) -> Option<String> {
    file.metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_FILE_BYTES)?;
    Some(rtk_text::decode(&rtk_files::read_bytes(file).ok()?).ok()?.text.into())
}

fn has_marker(text: &str) -> bool {
    text.contains("REDACTED") && rtk_redact::contains_marker(&unescaped(text))
}

/// sed and other programs take a marker's brackets with a backslash before them.
fn unescaped(text: &str) -> String {
    text.replace("\\]", "]")
}
