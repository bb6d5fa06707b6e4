//! Follows text through a line's redirections, pipes, copies and edits, to the files that it ends up in.
//!
//! Only scripts and patches are read from disk.

mod content;
mod patch;
mod programs;
mod script;
mod sed;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use content::Flow;
pub use content::{NewContent, Part, Source};
pub use patch::patched;
use programs::scripts;

use crate::calls::{Call, Output, RedirectedInput};
use crate::expand::QUOTED_STAR;
use crate::invocation::Invocation;
use crate::line::{Line, absolute, components, is_unknown};
use crate::operands;

/// How many parts and files are traced before the rest of the line is skipped, which keeps the time linear.
const MAX_STEPS: usize = 100_000;
const MAX_NAME_BYTES: usize = 1024;
const MAX_LOOPS: usize = 8;
/// Limits the scripts that are traced, since a script may run another, or itself.
const MAX_SCRIPTS: usize = 8;

impl Line<'_> {
    /// The files that the line may change, by their absolute paths.
    pub fn new_contents(&self) -> Vec<NewContent> {
        let mut files = Files { changed: BTreeMap::new(), steps: MAX_STEPS, scripts: MAX_SCRIPTS };
        Tracer { line: self, files: &mut files, whole: None }.run();
        files.changed.into_iter().map(|(file, flow)| flow.into_content(file)).collect()
    }
}

struct Files {
    changed: BTreeMap<String, Flow>,
    steps: usize,
    scripts: usize,
}

struct Tracer<'t> {
    line: &'t Line<'t>,
    files: &'t mut Files,
    /// The line's text, copied on first use.
    whole: Option<Rc<str>>,
}

impl Tracer<'_> {
    fn run(&mut self) {
        let calls = &self.line.calls;
        let mut outputs = calls.outputs.iter().peekable();
        for index in 0..=calls.all.len() {
            while let Some(output) = outputs.next_if(|output| output.calls.end <= index) {
                self.redirect(output);
            }
            if index < calls.all.len() && self.files.steps > 0 {
                self.call(index);
            }
        }
    }

    fn redirect(&mut self, output: &Output) {
        let is_for_later =
            self.line.calls.all[output.calls.clone()].last().is_some_and(|call| call.argv == ["exec"]);
        let flow = if is_for_later { self.unknown_content() } else { self.printed(output.calls.clone()) };
        self.write(self.line.place.path(&output.file, None), output.appends, &flow);
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.files.steps = self.files.steps.saturating_sub(steps);
        self.files.steps > 0
    }

    /// What the file holds at this point of the line.
    fn content(&mut self, file: Option<String>) -> Flow {
        let Some(file) = file.filter(|file| file.len() <= MAX_NAME_BYTES && !file.contains('\n')) else {
            return Flow::default();
        };
        let flow = match self.files.changed.get(&key(&file)) {
            Some(flow) if self.files.steps > 0 => flow.clone(),
            _ if self.is_unknown(&file) || file.contains("<(") => self.unknown_content(),
            _ => Flow { parts: NewContent::unchanged(&key(&file)).parts, edits: Vec::new() },
        };
        self.spend(flow.size());
        flow
    }

    /// The content of a value that is known only at run time: it may include any text of the line.
    fn unknown_content(&mut self) -> Flow {
        Flow::text(Rc::clone(self.whole.get_or_insert_with(|| self.line.text.into()))).inexact()
    }

    fn write(&mut self, file: Option<String>, appends: bool, flow: &Flow) {
        self.change(file, |old| if appends { old.and(flow.clone()) } else { flow.clone() });
    }

    fn change(&mut self, file: Option<String>, change: impl Fn(Flow) -> Flow) {
        for file in file.map(|file| self.expanded(file)).unwrap_or_default() {
            let old = self.content(Some(file.clone()));
            if self.files.steps > 0 {
                let new = change(old);
                self.spend(new.size());
                self.files.changed.insert(key(&file), new);
            }
        }
    }

    fn remove(&mut self, file: &str) {
        self.files.changed.insert(key(file), Flow::default());
    }

    /// Whether the path is known only at run time. An existing file with a `$` in its name is known.
    fn is_unknown(&self, path: &str) -> bool {
        is_unknown(path) && self.line.place.disk.real_path(path).is_none()
    }

    /// The files that a path may expand to.
    fn expanded(&self, path: String) -> Vec<String> {
        let guesses = if self.is_unknown(&path) { self.guesses(&path) } else { Vec::new() };
        let matching = |path: String| {
            let matches = path.contains(['*', '?', '[']).then(|| self.line.place.disk.matching(&path));
            matches.filter(|paths| !paths.is_empty()).unwrap_or(vec![path])
        };
        guesses.into_iter().chain([path]).flat_map(matching).collect()
    }

    /// Guesses at a path with a variable. A loop variable takes each of its items. Any other unknown folder
    /// is assumed to be the working one, as in `$PROJECT/.env`, unless it is a temporary folder.
    fn guesses(&self, path: &str) -> Vec<String> {
        let place = self.line.place;
        let in_loop = self.line.calls.loops.iter().rev().take(MAX_LOOPS).find_map(|(name, items)| {
            let bare = path
                .split_once(&format!("/${name}"))
                .filter(|(_, rest)| !rest.starts_with(char::is_alphanumeric));
            let (folder, rest) = bare.or_else(|| path.split_once(&format!("/${{{name}}}")))?;
            Some(items.iter().filter_map(|item| place.path(&format!("{item}{rest}"), Some(folder))).collect())
        });
        in_loop.unwrap_or_else(|| {
            let unknown = path[path.find(['$', '`', '{']).unwrap_or(0)..].to_ascii_lowercase();
            let known = path.rfind(['$', '`', ')', '}']).and_then(|at| path[at..].split_once('/'));
            let known = known.filter(|_| !unknown.contains("tmp") && !unknown.contains("temp"));
            known.and_then(|(_, rest)| place.path(rest, place.folder)).into_iter().collect()
        })
    }

    /// The output of these calls, which form a pipeline or a group.
    fn printed(&mut self, calls: Range<usize>) -> Flow {
        if !self.spend(calls.len()) {
            return Flow::default();
        }
        let (mut flow, mut is_exact) = (self.redirected_input(calls.clone()), true);
        for call in &self.line.calls.all[calls] {
            let Some(program) = Invocation::from_argv(&call.argv) else { continue };
            let name = program.program.as_str();
            is_exact &= matches!(name, "cat" | "echo" | "printf" | "tee");
            let text = match name {
                "grep" | "egrep" | "fgrep" | "rg" | "cat" | "tee" => String::new(),
                "sed" | "gsed" => sed::written(&scripts(&program).join("\n")).text,
                _ => program.args.join("\n"),
            };
            flow = flow.and(Flow::text(text + "\n"));
            if program.args.iter().any(|arg| is_unknown(arg)) && matches!(name, "echo" | "printf") {
                flow = flow.and(self.unknown_content());
            }
            if !matches!(name, "echo" | "printf" | "tee") {
                flow = flow.and(self.contents(call, &operands::files(&program)));
            }
        }
        if is_exact { flow } else { flow.inexact() }
    }

    fn contents(&mut self, call: &Call, words: &[&str]) -> Flow {
        words.iter().fold(Flow::default(), |flow, word| flow.and(self.content(self.line.path(word, call))))
    }

    fn redirected_input(&mut self, calls: Range<usize>) -> Flow {
        self.line.calls.inputs_of(calls).fold(Flow::default(), |flow, input| match input {
            // The text is a variable that was too long to expand.
            RedirectedInput::Text(text) if text.starts_with('$') => flow.and(self.unknown_content()),
            RedirectedInput::Text(text) => flow.and(Flow::text(Rc::clone(text))),
            RedirectedInput::File(file) => flow.and(self.content(self.line.place.path(file, None))),
        })
    }

    fn stdin(&mut self, index: usize) -> Flow {
        self.printed(self.line.calls.all[index].pipeline_start..index)
            .and(self.redirected_input(index..index + 1))
    }

    /// The text of a script or a patch.
    fn text_of(&self, flow: &Flow) -> String {
        let texts = flow.parts.iter().filter_map(|part| match &part.source {
            Source::Text(text) => Some(text.replace(QUOTED_STAR, "*")),
            Source::File(file) => self.line.place.disk.marked_text(file),
        });
        texts.collect::<Vec<_>>().join("\n")
    }
}

/// The normalised path under which a file is tracked.
fn key(path: &str) -> String {
    absolute(&components(path), path)
}
