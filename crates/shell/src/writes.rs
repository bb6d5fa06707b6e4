//! Follows text through a line's redirections, pipes, copies and edits, to the files that it ends up in.
//!
//! No file is read for this, but a script or a patch. A file's content is described by what it is made from.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use crate::calls::{Call, Fed, Output};
use crate::expand::{QUOTED_STAR, with_home};
use crate::git::GitCall;
use crate::in_place::{self, Dialect};
use crate::interpreter::SHELLS;
use crate::invocation::{Invocation, Lookup};
use crate::launcher::base_name;
use crate::line::{Line, Place, is_unknown};
use crate::{operands, patch, script, sed};

/// How many parts and files are followed before the rest of the line is left out, which keeps the time linear.
const MAX_STEPS: usize = 100_000;
const MAX_NAME_BYTES: usize = 1024;
/// A script may run another, or itself.
const MAX_SCRIPTS: usize = 8;

/// What a file would hold: its parts one after another, and then the edits made to them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewContent {
    pub file: String,
    pub parts: Vec<Part>,
    /// Each is an old text and the new one. An empty old text adds the new one.
    pub edits: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub source: Source,
    /// It arrives as it is. Otherwise it passes through a program that may keep any of it.
    pub is_exact: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Text(Rc<str>),
    /// What the file holds before the change.
    File(String),
}

impl NewContent {
    pub fn whole(file: &str, text: &str) -> Self {
        Self {
            file: file.into(),
            parts: vec![Part { source: Source::Text(text.into()), is_exact: true }],
            edits: Vec::new(),
        }
    }

    pub fn edited(file: &str, edits: Vec<(String, String)>) -> Self {
        Self { edits, ..Self::unchanged(file) }
    }

    pub(crate) fn unchanged(file: &str) -> Self {
        Self {
            file: file.into(),
            parts: vec![Part { source: Source::File(file.into()), is_exact: true }],
            edits: Vec::new(),
        }
    }
}

/// The same as [`NewContent`], on its way to a file.
#[derive(Clone, Default)]
struct Flow {
    parts: Vec<Part>,
    edits: Vec<(String, String)>,
}

impl Flow {
    fn text(text: impl Into<Rc<str>>) -> Flow {
        Flow { parts: vec![Part { source: Source::Text(text.into()), is_exact: true }], edits: Vec::new() }
    }

    fn and(mut self, more: Flow) -> Flow {
        self.parts.extend(more.parts);
        self.edits.extend(more.edits);
        self
    }

    fn inexact(mut self) -> Flow {
        self.parts.iter_mut().for_each(|part| part.is_exact = false);
        self
    }

    fn size(&self) -> usize {
        1 + self.parts.len()
            + self.edits.iter().map(|(old, new)| 1 + (old.len() + new.len()) / 64).sum::<usize>()
    }
}

impl Line<'_> {
    /// The files that the line may change, by their absolute paths.
    pub fn new_contents(&self) -> Vec<NewContent> {
        let mut files = Files { changed: BTreeMap::new(), steps: MAX_STEPS, scripts: MAX_SCRIPTS };
        Tracer { line: self, files: &mut files, whole: None }.run();
        files
            .changed
            .into_iter()
            .map(|(file, Flow { parts, edits })| NewContent { file, parts, edits })
            .collect()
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
    /// The line's text, once it has been needed.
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
        let flow = self.printed(output.calls.clone());
        self.write(self.line.place.path(&output.file, None), output.appends, &flow);
    }

    fn call(&mut self, index: usize) {
        let call = &self.line.calls.all[index];
        let Some(mut program) = Invocation::from_argv(&call.argv) else { return };
        if program.program == "git" && program.args.first().is_some_and(|verb| verb == "mv") {
            program.program = program.args.remove(0);
        }
        let path = |word: &str| self.line.path(word, call);
        match program.program.as_str() {
            "tee" | "sponge" => {
                let (flow, appends) =
                    (self.stdin(index), program.has_short('a') || program.has_flag(&["--append"]));
                operands::files(&program).into_iter().for_each(|file| self.write(path(file), appends, &flow));
            }
            "dd" => {
                let value = |key: &str| program.args.iter().find_map(|arg| arg.strip_prefix(key));
                let flow = value("if=").map_or_else(|| self.stdin(index), |_| Flow::default());
                let flow = flow.and(self.content(value("if=").and_then(path)));
                value("of=").into_iter().for_each(|file| self.write(path(file), false, &flow));
            }
            "rm" | "truncate" => {
                let files = operands::files(&program).into_iter().filter_map(path);
                self.files.changed.extend(files.map(|file| (file, Flow::default())));
            }
            "cp" | "mv" | "install" | "rsync" | "ln" => self.copy(index, &program),
            "patch" | "apply_patch" | "applypatch" => self.patch(index, &program),
            "git" => self.git(index, &program),
            "ed" | "ex" | "vi" | "vim" | "nvim" | "sd" | "crudini" => self.edit(index, &program),
            _ if operands::edits_in_place(&program) => self.edit(index, &program),
            _ => self.script(index, &program),
        }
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
        let flow = match self.files.changed.get(&file) {
            Some(flow) if self.files.steps > 0 => flow.clone(),
            _ if is_unknown(&file) => self.anything(),
            _ => Flow { parts: NewContent::unchanged(&file).parts, edits: Vec::new() },
        };
        self.spend(flow.size());
        flow
    }

    /// Stands for a value that is known only when the line runs, which any text of the line may have gone into.
    fn anything(&mut self) -> Flow {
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
                self.files.changed.insert(file, new);
            }
        }
    }

    /// What a path's wildcards match, or else the path itself.
    fn expanded(&self, path: String) -> Vec<String> {
        let matches = path.contains(['*', '?', '[']).then(|| self.line.place.disk.matching(&path));
        matches.filter(|paths| !paths.is_empty()).unwrap_or(vec![path])
    }

    /// The output of these calls, which form a pipeline or a group.
    fn printed(&mut self, calls: Range<usize>) -> Flow {
        if !self.spend(calls.len()) {
            return Flow::default();
        }
        let (mut flow, mut is_exact) = (self.fed(calls.clone()), true);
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
                flow = flow.and(self.anything());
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

    fn fed(&mut self, calls: Range<usize>) -> Flow {
        self.line.calls.fed(calls).fold(Flow::default(), |flow, fed| match fed {
            // A variable too long to expand.
            Fed::Text(text) if text.starts_with('$') => flow.and(self.anything()),
            Fed::Text(text) => flow.and(Flow::text(Rc::clone(text))),
            Fed::File(file) => flow.and(self.content(self.line.place.path(file, None))),
        })
    }

    fn stdin(&mut self, index: usize) -> Flow {
        self.printed(self.line.calls.all[index].pipeline_start..index).and(self.fed(index..index + 1))
    }

    /// The text of a script or a patch.
    fn text_of(&self, flow: &Flow) -> String {
        let texts = flow.parts.iter().filter_map(|part| match &part.source {
            Source::Text(text) => Some(text.replace(QUOTED_STAR, "*")),
            Source::File(file) => self.line.place.disk.marked_text(file),
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    fn copy(&mut self, index: usize, program: &Invocation) {
        let call = &self.line.calls.all[index];
        let mut sources = operands::files(program);
        let target = program.flag_value(&["-t", "--target-directory"]).filter(|_| program.program != "rsync");
        let Some(target) = target.or_else(|| sources.pop()).and_then(|word| self.line.path(word, call))
        else {
            return;
        };
        if program.has_flag(&["-n", "--no-clobber", "--dry-run"]) {
            return;
        }
        let sources = sources.into_iter().filter_map(|word| self.line.path(word, call));
        for source in sources.flat_map(|source| self.expanded(source)).collect::<Vec<_>>() {
            let flow =
                if source == "/dev/stdin" { self.stdin(index) } else { self.content(Some(source.clone())) };
            // Whether the target is a folder shows later, when only one of the two is a file.
            for file in [format!("{target}/{}", base_name(&source)), target.clone()] {
                self.write(Some(file), false, &flow);
            }
            if program.program == "mv" {
                self.files.changed.insert(source, Flow::default());
            }
        }
    }

    /// `sed -i` and other editors.
    fn edit(&mut self, index: usize, program: &Invocation) {
        let call = &self.line.calls.all[index];
        let name = program.program.as_str();
        let is_sed = matches!(name, "sed" | "gsed");
        let mut script =
            if is_sed || name == "perl" { scripts(program) } else { program.args.clone() }.join("\n");
        if program.args.iter().any(|arg| arg == "-f") || !is_sed && name != "perl" {
            let (stdin, file) =
                (self.stdin(index), self.contents(call, &Vec::from_iter(program.flag_value(&["-f"]))));
            script += &self.text_of(&stdin.and(file));
        }
        let dialect = match name {
            "perl" => Dialect::Perl,
            _ if program.has_short('E') || program.has_short('r') => Dialect::Extended,
            _ => Dialect::Basic,
        };
        let literal = in_place::literal_substitution(&script, dialect)
            .filter(|(.., flags)| matches!(flags.as_str(), "" | "g"));
        let is_substitution =
            name == "perl" && script.starts_with('s') && script[1..].starts_with(['/', '|', '#']);
        let written = match is_sed || is_substitution {
            true => sed::written(&script),
            false => sed::Written { text: script, changes_lines: true },
        };
        let brought = Flow::text(written.text);
        let change = |old: Flow| match &literal {
            Some((from, to, _)) => {
                old.and(Flow { parts: Vec::new(), edits: vec![(from.clone(), to.clone())] })
            }
            None if written.changes_lines => old.and(brought.clone()).inexact(),
            None => old.and(brought.clone()),
        };
        let mut files: Vec<&str> =
            if is_sed { operands::files(program) } else { program.operands(&["-e", "-E", "-c"]) };
        if program.under_xargs || files.iter().any(|file| is_unknown(file) && file.len() < 32) {
            // A loop's list, or the name that `find` looks for.
            files.extend(
                self.line.text.split([' ', '\n', ';', '\'', '"']).filter(|word| word.contains('.')).take(64),
            );
        }
        files.sort_unstable();
        files.dedup();
        files.into_iter().for_each(|file| self.change(self.line.path(file, call), change));
    }

    fn git(&mut self, index: usize, program: &Invocation) {
        let call = &self.line.calls.all[index];
        let words: Vec<&str> =
            std::iter::once("git").chain(program.args.iter().map(String::as_str)).collect();
        let Some(git) = GitCall::parse(&words) else { return };
        match (git.subcommand, git.args.first()) {
            ("apply" | "am", _) if !program.has_flag(&["--check", "--stat", "--numstat", "--cached"]) => {
                self.patch(index, program);
            }
            // A remote's address may hold a token.
            ("remote", Some(&"set-url")) => {
                let brought = Flow::text(git.args.join("\n"));
                self.change(self.line.path(".git/config", call), |old| old.and(brought.clone()).inexact());
            }
            _ => {}
        }
    }

    fn patch(&mut self, index: usize, program: &Invocation) {
        if program.has_flag(&["--dry-run"]) {
            return;
        }
        let call = &self.line.calls.all[index];
        let operands = program.operands(&["-p", "-d", "-C", "-c", "-F"]);
        let stdin = self.stdin(index);
        let inline = operands.iter().filter(|operand| operand.contains('\n')).map(|&text| Flow::text(text));
        let flow = inline.fold(stdin.and(self.contents(call, &operands)), Flow::and);
        let folder = program.flag_value(&["-d", "--directory", "-C"]).unwrap_or(".");
        let folder = self.line.path(folder, call);
        // `patch FILE` is for that file, whatever the patch says.
        let named = operands.first().filter(|_| program.program == "patch");
        for NewContent { file, parts, edits } in patch::patched(&self.text_of(&flow)) {
            let replaces = matches!(parts[0].source, Source::Text(_));
            let edits = Flow { parts: Vec::new(), edits };
            let stripped = file.split_once('/').map(|(_, rest)| rest);
            let mut names: Vec<&str> =
                [Some(file.as_str()), stripped, named.copied()].into_iter().flatten().collect();
            names.dedup();
            for name in names {
                let file = self.line.place.path(name, folder.as_deref());
                self.change(file, |old| if replaces { edits.clone() } else { old.and(edits.clone()) });
            }
        }
    }

    /// A script that the line spells out, feeds to an interpreter, or names.
    fn script(&mut self, index: usize, program: &Invocation) {
        let call = &self.line.calls.all[index];
        let name = program.program.as_str();
        let by_path =
            call.argv.iter().find(|word| program.lookup != Lookup::Shell && base_name(word) == name);
        let extension = by_path.and_then(|_| name.rsplit_once('.')).map_or("", |(_, extension)| extension);
        let is_shell = SHELLS.contains(&name) || matches!(name, "source" | ".") || extension == "sh";
        if !is_shell
            && !script::is_interpreter(name)
            && !matches!(extension, "py" | "js" | "mjs" | "rb" | "pl")
        {
            return;
        }
        let operands = program.operands(&["-c", "-e", "-E", "-p", "-r", "--eval"]);
        let file =
            by_path.filter(|_| !extension.is_empty()).map(String::as_str).or(operands.first().copied());
        let mut flow = self.contents(call, &Vec::from_iter(file.filter(|file| !is_unknown(file))));
        if is_shell {
            let text = self.text_of(&flow);
            if !text.is_empty() && self.files.scripts > 0 {
                self.files.scripts -= 1;
                let line = Line::new(&text, Place { folder: call.directory.as_deref(), ..self.line.place });
                Tracer { line: &line, files: self.files, whole: None }.run();
            }
            return;
        }
        flow = flow.and(Flow::text(program.args.join("\n"))).and(self.stdin(index));
        let text = self.text_of(&flow);
        let names = script::names(
            &text,
            &operands
                [usize::from(!operands.is_empty() && program.args.first().map(String::as_str) == file)..],
        );
        let path = |name: &String| self.line.path(&with_home(name), call).filter(|path| !is_unknown(path));
        let read = names.read.iter().fold(Flow::text(text), |flow, name| flow.and(self.content(path(name))));
        for name in names.written.iter().filter(|name| !name.contains('*')) {
            self.change(path(name), |old| old.and(read.clone()).inexact());
        }
    }
}

/// The scripts of sed or perl: the values of `-e`, or else the first operand.
fn scripts(program: &Invocation) -> Vec<String> {
    let ends_in_e = |flag: &str| {
        flag == "--expression" || flag.starts_with('-') && !flag.starts_with("--") && flag.ends_with('e')
    };
    let given = program.args.windows(2).filter(|pair| ends_in_e(&pair[0])).map(|pair| pair[1].as_str());
    let attached = program.args.iter().filter_map(|arg| arg.strip_prefix("--expression="));
    let mut scripts: Vec<&str> = given.chain(attached).collect();
    if scripts.is_empty() && !program.has_flag(&["-f"]) {
        // The BSD sed takes a suffix after `-i`, which is mostly empty.
        scripts.extend(program.operands(&[]).into_iter().find(|operand| !operand.is_empty()));
    }
    scripts.into_iter().map(|script| script.replace(QUOTED_STAR, "*")).collect()
}
