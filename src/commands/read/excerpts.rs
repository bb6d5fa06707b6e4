//! Answers a read of many names and ranges with one text.

use std::path::Path;

use anyhow::{Context as _, ensure};
use rtk_code::{Language, Outline, Symbol};
use rtk_index::excerpt::{self, Excerpt, Options};
use rtk_index::graph::{self, Query};
use rtk_read::Window;

use super::places::{LINES_AROUND, Part, Place};
use crate::app::App;
use crate::codebase::{self, Codebase};

/// `FILE:LINE` shows the definition around the line, unless that is longer.
const MAX_LINES_AROUND: usize = 150;
/// The line that names called functions takes this share of an answer, within these bounds.
const ANSWER_PER_CALLS: usize = 20;
const MIN_CALLS_BYTES: usize = 160;
const MAX_CALLS_BYTES: usize = 900;

/// What has been found so far.
pub struct Answer<'a> {
    app: &'a App,
    codebase: &'a Codebase<'a>,
    /// The lines that `--from` and `--to` choose of a whole file.
    window: Window,
    pub notes: Vec<String>,
    excerpts: Vec<Excerpt>,
    /// They come last, so that a long file cannot crowd out a definition.
    whole_files: Vec<Excerpt>,
    /// The names that only the index can find.
    names: Vec<String>,
    /// The names that were typed where files go.
    words: Vec<String>,
    /// Missing files that may be names, each with its error.
    doubtful: Vec<(String, String)>,
}

struct File {
    /// From the root, or absolute.
    path: String,
    text: String,
}

impl File {
    fn outline(&self) -> Outline {
        rtk_code::outline(Language::detect(self.path.as_ref(), &self.text), &self.text)
    }
}

impl<'a> Answer<'a> {
    pub fn new(app: &'a App, codebase: &'a Codebase, window: Window, notes: Vec<String>) -> Self {
        let (excerpts, whole_files, names, words, doubtful) = Default::default();
        Self { app, codebase, window, notes, excerpts, whole_files, names, words, doubtful }
    }

    /// A plain file that defines some of `symbols` stands for those definitions. Any other is read whole, unless a
    /// single name is being searched for in files.
    pub fn add(&mut self, places: &[&Place], symbols: &[String]) {
        let is_search = symbols.len() == 1 && places.iter().all(|place| matches!(place, Place::File(_)));
        let mut unfound: Vec<&String> = symbols.iter().collect();
        let mut searched = None;
        for place in places {
            match place {
                Place::Name(name) => {
                    self.words.push(name.clone());
                    self.names.push(name.clone());
                }
                Place::Missing { typed, nearest } => {
                    let error = format!("{}: No such file or directory{nearest}", typed.display());
                    self.doubtful.push((typed.to_string_lossy().into(), error));
                }
                Place::Parts(path, parts) => self.open(path).iter().for_each(|it| self.add_parts(it, parts)),
                Place::File(path) => {
                    let Some(file) = self.open(path) else { continue };
                    let outline = if symbols.is_empty() { Outline::default() } else { file.outline() };
                    let held: Vec<_> =
                        symbols.iter().filter(|it| self.add_named(&file, &outline, it)).collect();
                    unfound.retain(|name| !held.contains(name));
                    if is_search && !outline.symbols.is_empty() {
                        searched = Some(file.path);
                    } else if held.is_empty() {
                        let last = self.window.last.min(file.text.lines().count());
                        self.whole_files.push(Excerpt::of_lines(&file.path, self.window.first..=last));
                    }
                }
            }
        }
        let placed = |name: &String| searched.as_ref().map_or(name.clone(), |path| format!("{path}:{name}"));
        self.names.extend(unfound.into_iter().map(placed));
    }

    fn open(&mut self, typed: &Path) -> Option<File> {
        let open = || {
            let real = self.app.resolve(typed)?;
            let path = rtk_files::with_slashes(real.strip_prefix(&self.codebase.root).unwrap_or(&real));
            let as_typed = rtk_files::with_slashes(&std::path::absolute(typed)?);
            let may_read = self.codebase.may_read(&path) && self.codebase.may_read(&as_typed);
            ensure!(may_read, "{}: a Read rule denies it", typed.display());
            ensure!(!real.is_dir(), "{}: Is a directory", typed.display());
            let text = excerpt::text(&self.codebase.root, &path, self.app.redactor()).ok();
            let advice = "--from N --to M reads any text";
            let text = text.with_context(|| format!("{} is no plain source; {advice}", typed.display()))?;
            Ok(File { path, text })
        };
        open().map_err(|error: anyhow::Error| self.notes.push(format!("{error:#}"))).ok()
    }

    fn add_parts(&mut self, file: &File, parts: &[Part]) {
        let needs_outline = parts.iter().any(|part| !matches!(part, Part::Lines(_)));
        let outline = if needs_outline { file.outline() } else { Outline::default() };
        let count = file.text.lines().count();
        for part in parts {
            let lines = match part {
                Part::Name(name) if self.add_named(file, &outline, name) => continue,
                Part::Name(name) => {
                    self.names.push(format!("{}:{name}", file.path));
                    continue;
                }
                Part::Lines(lines) => *lines.start().min(lines.end())..=*lines.start().max(lines.end()),
                Part::Around(line) if *line > count => *line..=*line,
                Part::Around(line) => (innermost(&outline.symbols, *line))
                    .filter(|it| (1..MAX_LINES_AROUND).contains(&(it.end_line - it.start_line)))
                    .map_or(line.saturating_sub(LINES_AROUND)..=line + LINES_AROUND, |it| {
                        it.start_line..=it.end_line
                    }),
            };
            if *lines.start() > count || *lines.end() == 0 {
                let (name, size) = (self.shown(&file.path), rtk_text::counted(count, "line"));
                self.notes.push(format!("{name} has no line {}, but {size}", lines.start()));
            } else {
                self.excerpts
                    .push(Excerpt::of_lines(&file.path, 1.max(*lines.start())..=count.min(*lines.end())));
            }
        }
    }

    /// Whether the file's outline has the name.
    fn add_named(&mut self, file: &File, outline: &Outline, name: &str) -> bool {
        let found = outline.find(name.trim_end_matches("()"));
        if found.iter().any(|(qualified, _)| *qualified != found[0].0) {
            let each: Vec<_> =
                found.iter().map(|(name, symbol)| format!("{name} ({})", symbol.line)).collect();
            self.notes.push(format!("{name} in {}: {}", self.shown(&file.path), each.join(", ")));
        }
        self.excerpts.extend(found.iter().map(|(qualified, symbol)| Excerpt {
            fetch: format!("{}:{qualified}", file.path),
            ..Excerpt::of_lines(&file.path, symbol.start_line..=symbol.end_line)
        }));
        !found.is_empty()
    }

    fn shown(&self, path: &str) -> String {
        excerpt::path_from(&self.codebase.folder(), path)
    }

    /// Looks the remaining names up in the index, if there are any.
    pub fn look_up(&mut self) {
        let (doubtful, errors): (Vec<_>, Vec<_>) = std::mem::take(&mut self.doubtful).into_iter().unzip();
        let may_be_name = |word: &&String| !word.contains(['/', '\\']) && !word.starts_with('.');
        let names: Vec<&String> = self.names.iter().chain(doubtful.iter().filter(may_be_name)).collect();
        let (folder, may_read) = (self.codebase.folder(), |path: &str| self.codebase.may_read(path));
        let query = |name| Query { name, kind: None, folder: &folder, max: usize::MAX, may_read: &may_read };
        let queries: Vec<_> = names.iter().map(|name| query(name.as_str())).collect();
        let locate = || Codebase::at(self.app, None)?.query(|index| graph::locate(index, &queries));
        let found = if names.is_empty() { Ok(Vec::new()) } else { locate() };
        let found = found.map_err(|error| self.notes.push(format!("{error:#}"))).unwrap_or_default();
        let is_meant = |(name, named): &(&str, graph::Named<_>)| {
            !doubtful.iter().any(|word| word == name)
                || named.note.is_none()
                || name.starts_with(char::is_uppercase) && !named.symbols.is_empty()
        };
        let mut found: Vec<_> = names.iter().map(|name| name.as_str()).zip(found).filter(is_meant).collect();
        for (name, named) in found.iter_mut().filter(|(_, named)| named.symbols.is_empty()) {
            let is_word = !name.contains(':') && self.words.iter().any(|word| word == name);
            named
                .note
                .iter_mut()
                .filter(|_| is_word)
                .for_each(|note| *note = format!("{name}: No such file, and {note}"));
        }
        let unanswered =
            doubtful.iter().zip(errors).filter(|(word, _)| !found.iter().any(|it| it.0 == *word));
        self.notes.extend(unanswered.map(|(_, error)| error));
        let (excerpts, notes) = graph::choose(found, &self.excerpts, &folder);
        self.excerpts.extend(excerpts);
        self.notes.extend(notes);
    }

    pub fn has_parts(&self) -> bool {
        !self.excerpts.is_empty()
    }

    /// `None` if nothing was found.
    pub fn text(&self, options: Options) -> Option<String> {
        let excerpts = [&self.excerpts[..], &self.whole_files].concat();
        let notes: String = self.notes.iter().map(|note| format!("[{note}]\n")).collect();
        let mut notes = self.app.redactor().redact_command(&notes);
        if options.is_code_only {
            notes += "[without comments, docstrings and blank lines]\n";
        }
        // A read of files alone never waits for a project to be indexed for the first time.
        let names_calls = options.is_code_only
            && (!self.names.is_empty() || codebase::locations(self.app).know(&self.codebase.root));
        let for_calls =
            if names_calls { MAX_CALLS_BYTES.min(options.max_bytes / ANSWER_PER_CALLS) } else { 0 };
        let options =
            Options { max_bytes: options.max_bytes.saturating_sub(notes.len() + for_calls), ..options };
        let text =
            (!excerpts.is_empty()).then(|| excerpt::render(&self.codebase.root, &excerpts, &options))?;
        let max_bytes = for_calls.min(MIN_CALLS_BYTES.max(text.len() / ANSWER_PER_CALLS));
        let calls = names_calls.then(|| self.calls(&text, &Options { max_bytes, ..options })).flatten();
        Some(notes + &text + &calls.unwrap_or_default())
    }

    /// Where the functions are that `text` calls. The answer stands without it, so a failure is not reported.
    fn calls(&self, text: &str, options: &Options) -> Option<String> {
        let codebase = Codebase::at(self.app, None).ok()?;
        let line = codebase.query(|index| graph::called_elsewhere(index, text, options)).ok()?;
        Some(self.app.redactor().redact_command(&line))
    }
}

fn innermost(symbols: &[Symbol], line: usize) -> Option<&Symbol> {
    let holder = symbols.iter().find(|symbol| (symbol.start_line..=symbol.end_line).contains(&line))?;
    let is_local = |inner: &&Symbol| inner.start_line == inner.end_line;
    innermost(&holder.children, line).filter(|inner| !is_local(inner)).or(Some(holder))
}

/// Whether each of the files has the name in its outline, or is one that cannot be looked into beforehand.
pub fn all_define(app: &App, files: &[&Path], name: &str) -> bool {
    files.iter().all(|&file| {
        let path = rtk_files::with_slashes(file);
        let text = excerpt::text("".as_ref(), &path, app.redactor());
        text.map_or(true, |text| !File { path, text }.outline().find(name).is_empty())
    })
}
