//! Keeps a redaction marker from being written over the secret that it stands for, by a shell line or a native tool.
//!
//! This works out what a file would hold. [`rtk_edit::overwritten`] decides whether that loses a secret.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use rtk_edit::Overwritten;
use rtk_permissions::RealDisk;
use rtk_sh::{Disk, NewContent, Refusal, Source};

use crate::app::App;

/// A larger file is not one that an agent has read and typed out again.
const MAX_FILE_BYTES: u64 = 2_000_000;
const DOCUMENT_EXTENSIONS: [&str; 6] = ["md", "mdx", "rst", "adoc", "log", "out"];

/// Why these files must not be written.
pub fn refusal(app: &App, contents: &[NewContent]) -> Option<Refusal> {
    let mut guard = Guard { app, texts: HashMap::new() };
    let (content, lost) = contents.iter().find_map(|content| Some((content, guard.lost_secret(content)?)))?;
    let (line, file) = (lost.line, app.short_path(content.file.as_ref()));
    Some(Refusal {
        reason: format!(
            "This would write a [REDACTED_…] marker over a secret: line {line} of {file} holds the real value, and \
             you were shown only its marker"
        ),
        safer: "Nothing was changed. Edit just the lines that must change, with no marker in the old or the new text, \
                as `sed -i 's/^PORT=.*/PORT=2/' FILE` does; or add lines with `>>`"
            .into(),
    })
}

struct Guard<'g> {
    app: &'g App,
    texts: HashMap<&'g str, Option<Rc<str>>>,
}

impl<'g> Guard<'g> {
    fn lost_secret(&mut self, content: &'g NewContent) -> Option<Overwritten> {
        // In this order, a change with no marker reads a file only where one that exists is copied over.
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
        // Of what passes through a program, no line is sure to stay and any marker may arrive.
        let old: HashSet<&str> = before.lines().collect();
        let new_lines =
            |text: &str| text.lines().filter(|line| !old.contains(line)).collect::<Vec<_>>().join("\n");
        let brought =
            format!("{}\n{}", new_lines(&exact), new_lines(&inexact)).to_lowercase().replace("\\n", "\n");
        let after = format!("{exact}\n{}", unescaped(&new_lines(&inexact)));
        let lost = rtk_edit::overwritten(
            content.file.as_ref(),
            before.as_bytes(),
            after.as_bytes(),
            self.app.redactor(),
        );
        // Code and documents may speak of markers, so there a guess needs the secret's name as well.
        let is_sure = inexact.is_empty() || !is_code_or_document(self.app, content.file.as_ref());
        let words: HashSet<&str> = brought.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_named = |secret: &Overwritten| {
            secret.name.as_ref().is_none_or(|name| words.contains(&*name.to_lowercase()))
        };
        lost.into_iter().find(|secret| is_sure || is_named(secret))
    }

    /// The text that the file would surely hold, and the text that some of the rest would come from.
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
                // It quotes the file as it was shown, and a tool that matches loosely would find it.
                inexact.extend([&std::mem::take(&mut exact), &old, "\n", &new, "\n"]);
            }
        }
        (exact, inexact)
    }

    fn read(&mut self, file: &'g str) -> Option<Rc<str>> {
        self.texts.entry(file).or_insert_with(|| read_text(file.as_ref()).map(Rc::from)).clone()
    }
}

/// The disk, for following a line into the scripts and patches that it names.
pub struct MarkedFiles<'c>(pub &'c App);

impl Disk for MarkedFiles<'_> {
    fn real_path(&self, path: &str) -> Option<String> {
        RealDisk.real_path(path)
    }

    fn matching(&self, pattern: &str) -> Vec<String> {
        RealDisk.matching(pattern)
    }

    fn is_test(&self, path: &str) -> bool {
        is_test(self.0, path.as_ref())
    }

    fn marked_text(&self, path: &str) -> Option<String> {
        read_text(path.as_ref()).filter(|text| has_marker(text))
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

fn is_test(app: &App, file: &Path) -> bool {
    let in_project = app.project_root.as_ref().and_then(|root| file.strip_prefix(root).ok());
    let path = in_project.or(file.file_name().map(Path::new)).unwrap_or(file);
    rtk_text::paths::is_surely_test(&rtk_permissions::shell_text(path.into()))
}

fn is_code_or_document(app: &App, file: &Path) -> bool {
    is_test(app, file)
        || rtk_code::Language::detect(file, "").is_some()
        || file.extension().is_some_and(|found| DOCUMENT_EXTENSIONS.iter().any(|known| found == *known))
}

/// The same as [`refusal`], for an agent's own tool, whose paths may be relative or start with `~`.
pub fn refusal_of_tool(app: &App, mut contents: Vec<NewContent>) -> Option<String> {
    let resolve = |file: &mut String| {
        let (folder, path) = match file.strip_prefix("~/") {
            Some(rest) => (app.places.home.as_deref(), rest),
            None => (app.working_folder(), file.as_str()),
        };
        *file = folder.unwrap_or("".as_ref()).join(path).to_string_lossy().into_owned();
    };
    for content in &mut contents {
        resolve(&mut content.file);
        for part in &mut content.parts {
            if let Source::File(file) = &mut part.source {
                resolve(file);
            }
        }
    }
    Some(format!("rtk: {}", refusal(app, &contents)?))
}
