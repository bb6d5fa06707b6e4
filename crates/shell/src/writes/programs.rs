//! Traces the programs that write files without a redirection: copies, editors, patches and scripts.

use super::content::{Flow, NewContent, Source};
use super::{Tracer, patch, script, sed};
use crate::expand::{QUOTED_STAR, with_home};
use crate::git::GitCall;
use crate::in_place::{self, Dialect};
use crate::interpreter::SHELLS;
use crate::invocation::{Invocation, Lookup};
use crate::launcher::base_name;
use crate::line::{Line, Place, is_unknown};
use crate::operands;

/// How many files of a folder are followed when it is copied over another.
const MAX_COPIED_FILES: usize = 200;

impl Tracer<'_> {
    pub(super) fn call(&mut self, index: usize) {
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
            "sort" => {
                if let Some(file) = program.flag_value(&["-o", "--output"]) {
                    let flow = self.stdin(index).and(self.printed(index..index + 1));
                    self.write(path(file), false, &flow);
                }
            }
            "rm" | "truncate" => {
                operands::files(&program).into_iter().filter_map(path).for_each(|file| self.remove(&file));
            }
            "cp" | "mv" | "install" | "rsync" | "ln" => self.copy(index, &program),
            "patch" | "apply_patch" | "applypatch" => self.patch(index, &program),
            "git" => self.git(index, &program),
            "ed" | "ex" | "vi" | "vim" | "nvim" | "sd" | "crudini" => self.edit(index, &program),
            _ if operands::edits_in_place(&program) => self.edit(index, &program),
            _ => self.script(index, &program),
        }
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
        let is_recursive = "rRa".chars().any(|letter| program.has_short(letter))
            || program.has_flag(&["--recursive", "--archive"]);
        let sources = sources.into_iter().filter_map(|word| self.line.path(word, call));
        for source in sources.flat_map(|source| self.expanded(source)).collect::<Vec<_>>() {
            let flow =
                if source == "/dev/stdin" { self.stdin(index) } else { self.content(Some(source.clone())) };
            // The target may be a file or a folder, so both destinations are recorded.
            for file in [format!("{target}/{}", base_name(&source)), target.clone()] {
                self.write(Some(file.clone()), false, &flow);
                if is_recursive {
                    self.copy_folder(&source, &file);
                }
            }
            if program.program == "mv" {
                self.remove(&source);
            }
        }
    }

    /// Traces a recursive copy, only for the files that already exist in the target.
    fn copy_folder(&mut self, source: &str, target: &str) {
        let disk = self.line.place.disk;
        let (mut pending, mut room) = (vec![(source.to_owned(), target.to_owned())], MAX_COPIED_FILES);
        while let Some((source, target)) = pending.pop() {
            let entries = disk
                .real_path(&target)
                .into_iter()
                .flat_map(|_| [".*", "*"])
                .flat_map(|all| disk.matching(&format!("{source}/{all}")));
            for entry in entries.take(room) {
                room -= 1;
                let (flow, copy) =
                    (self.content(Some(entry.clone())), format!("{target}/{}", base_name(&entry)));
                self.write(Some(copy.clone()), false, &flow);
                pending.push((entry, copy));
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
        if program.under_xargs || files.contains(&"{}") {
            // The files come from `find` or `xargs`, so any word of the line with a dot may name one.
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
        // `patch FILE` changes that file, whatever name the patch gives.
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

    /// Traces a script that is given inline, on an interpreter's stdin, or as a file.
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
        // Test scripts are skipped, since they write markers only into their own folders.
        if file
            .and_then(|file| self.line.path(file, call))
            .is_some_and(|file| self.line.place.disk.is_test(&file))
        {
            return;
        }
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
        let path = |name: &String| self.line.path(&with_home(name), call);
        let read = names.read.iter().fold(Flow::text(text), |flow, name| {
            flow.and(self.content(path(name).filter(|path| !is_unknown(path))))
        });
        for name in names.written.iter().filter(|name| !name.contains('*')) {
            self.change(path(name), |old| old.and(read.clone()).inexact());
        }
    }
}

/// The scripts of sed or perl: the values of `-e`, or else the first operand.
pub(super) fn scripts(program: &Invocation) -> Vec<String> {
    let ends_in_e = |flag: &str| {
        flag == "--expression" || flag.starts_with('-') && !flag.starts_with("--") && flag.ends_with('e')
    };
    let given = program.args.windows(2).filter(|pair| ends_in_e(&pair[0])).map(|pair| pair[1].as_str());
    let attached = program.args.iter().filter_map(|arg| arg.strip_prefix("--expression="));
    let mut scripts: Vec<&str> = given.chain(attached).collect();
    if scripts.is_empty() && !program.has_flag(&["-f"]) {
        // BSD sed takes a backup suffix after `-i`, usually an empty word.
        scripts.extend(program.operands(&[]).into_iter().find(|operand| !operand.is_empty()));
    }
    scripts.into_iter().map(|script| script.replace(QUOTED_STAR, "*")).collect()
}
