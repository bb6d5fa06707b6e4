//! The files that a line passes to rtk. A client's own file checks miss them, since it does not know rtk.

use crate::calls::RedirectedInput;
use crate::expand::QUOTED_STAR;
use crate::find::ALL_BELOW;
use crate::invocation::Invocation;
use crate::launcher;
use crate::line::{Line, is_unknown};
use crate::operands;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// The file is read if it exists. Otherwise the word is part of a query, or a flag's value.
    Search,
    /// The file is changed, and its text may show in a diff or an error.
    Edit,
    /// The file is made, replaced or removed.
    Write,
    /// An `rtk write batch` plan is read from it, which names the files to edit.
    Plan,
    /// A file is read; for a folder, its manifests are read.
    Manifests,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedFile {
    /// Absolute, and with any wildcards. `None` if it is known only when the line runs.
    pub path: Option<String>,
    /// The path if the line's `cd`s failed or were skipped.
    pub without_cd: Option<String>,
    pub access: Access,
    /// The program after a typed `rtk` that gets the file. `None` for rtk's and rgt's own commands.
    pub program: Option<String>,
    /// For [`Access::Plan`]: the plan's text, where the line itself has it, and the folder that it is relative to.
    pub plan: Option<String>,
    pub folder: Option<String>,
}

/// A command of rtk or rgt that takes paths. A test checks this table against their definitions.
struct OwnCommand {
    /// The program and the subcommand. `*` is any one word.
    words: &'static str,
    /// What is done with the remaining operands.
    operands: Option<Access>,
    path_flags: &'static [(&'static str, Access)],
    /// The other flags that take a value.
    valued: &'static str,
}

const fn reads(words: &'static str, valued: &'static str) -> OwnCommand {
    OwnCommand { words, operands: Some(Access::Read), path_flags: &[], valued }
}

const fn by_flags(
    words: &'static str,
    path_flags: &'static [(&'static str, Access)],
    valued: &'static str,
) -> OwnCommand {
    OwnCommand { words, operands: None, path_flags, valued }
}

/// The first matching entry applies.
const OWN: &[OwnCommand] = &[
    reads("rtk read", "-l --level --symbol --lines --since --context --from --to --max-lines --tail-lines"),
    reads("rtk smart", ""),
    reads("rtk json", "-d --depth"),
    reads("rtk log", ""),
    reads("rtk map", "--budget"),
    reads("rtk pack", "--limit --focus"),
    OwnCommand { operands: Some(Access::Search), ..reads("rtk rgai *", "-n --max --limit --backend") },
    reads("rtk index *", ""),
    reads("rtk plugin test", ""),
    OwnCommand { operands: Some(Access::Manifests), ..reads("rtk deps", "--max") },
    OwnCommand {
        words: "rtk write *",
        operands: Some(Access::Edit),
        path_flags: &[("--old-file", Access::Read), ("--new-file", Access::Read), ("--plan", Access::Plan)],
        valued: "--from --to --old --new --key --value --like --output --durability --if-hash --if-mtime",
    },
    by_flags("rtk memory set", &[("--about", Access::Read)], ""),
    reads("rtk memory import|explore|delta|refresh|watch|gain|setup|doctor|devenv", "--budget --interval"),
    by_flags("rtk config import", &[("--path", Access::Read)], ""),
    by_flags("rtk mcp start", &[("--root", Access::Read)], ""),
    by_flags("rtk audit", &[("-o", Access::Write), ("--output", Access::Write)], "--format"),
    by_flags("rtk build sh", &[("--dir", Access::Write)], "--set-version"),
    by_flags("rtk|rgt completions", &[("--man", Access::Write)], ""),
    OwnCommand { path_flags: &[("--source", Access::Read)], ..reads("rgt record", "--number-format") },
    reads("rgt check", ""),
    by_flags("rgt derive|verify", &[("--from", Access::Read)], ""),
];

/// The programs whose path arguments Claude Code and other clients check themselves.
const READERS: &str = "cat head tail nl tac wc sort uniq cut paste column diff cmp comm strings od hexdump base64 file \
    stat ls find rev fold md5sum sha1sum sha256sum grep egrep fgrep rg sed awk jq";
const WRITERS: &str = "tee touch mkdir rm rmdir mv";

impl Line<'_> {
    /// The files passed to rtk's and rgt's own commands, and to file tools after a typed `rtk`.
    pub fn hidden_files(&self) -> Vec<NamedFile> {
        let mut files = Vec::new();
        for (index, call) in self.calls.all.iter().enumerate() {
            let words = call.words();
            let start = launcher::program_index(&words);
            let Some(mut program) = Invocation::from_argv(&words[start..]) else { continue };
            program.under_xargs = words[..start].iter().any(|word| launcher::base_name(word) == "xargs");
            let is_own = matches!(program.program.as_str(), "rtk" | "rgt");
            let named = match is_own {
                true => named_to_own(&program),
                false if launcher::layers(&words).any(|layer| layer.kind.is_rtk()) => named_to_tool(&program),
                false => continue,
            };
            // `rtk read FILE:10-20` reads FILE.
            let takes_parts = is_own && program.operands(&[]).first() == Some(&"read");
            let words = named.iter().filter_map(|&(word, _)| word.filter(|_| takes_parts));
            let of_parts = words
                .flat_map(|word| word.match_indices(':').map(|(at, _)| (Some(&word[..at]), Access::Read)));
            let named: Named = of_parts.chain(named.iter().copied()).collect();
            files.extend(named.into_iter().filter_map(|(word, access)| {
                self.named_file(index, word, access, (!is_own).then_some(&program.program))
            }));
        }
        files
    }

    /// `word` is `None` for the arguments that `xargs` adds.
    fn named_file(
        &self,
        index: usize,
        word: Option<&str>,
        access: Access,
        program: Option<&str>,
    ) -> Option<NamedFile> {
        let call = &self.calls.all[index];
        let (word, plan) = match (access, word) {
            (Access::Plan, Some("-" | "@-")) => match self.calls.inputs_of(index..index + 1).last() {
                Some(RedirectedInput::File(file)) => (Some(file.as_str()), None),
                Some(RedirectedInput::Text(text)) => (None, Some(text.as_ref())),
                None => (None, None),
            },
            (Access::Plan, Some(word)) => {
                word.strip_prefix('@').map_or((None, Some(word)), |file| (Some(file), None))
            }
            (_, Some("-")) => return None,
            (_, word) => (word, None),
        };
        // An earlier command of the line may rewrite the plan, so the file on disk cannot be trusted.
        let is_stale =
            access == Access::Plan && self.calls.all[..index].iter().any(|call| call.argv[0] != "cd");
        let is_known = |path: &String| {
            !path.ends_with(ALL_BELOW) && (!is_unknown(path) || self.place.disk.real_path(path).is_some())
        };
        let path = word.and_then(|word| self.path(word, call)).filter(|path| is_known(path) && !is_stale);
        Some(NamedFile {
            without_cd: word.and_then(|word| self.place.path(word, self.place.folder)).filter(is_known),
            path,
            access,
            program: program.map(String::from),
            plan: plan.map(|text| text.replace(QUOTED_STAR, "*")),
            folder: self.path(".", call).filter(is_known),
        })
    }
}

type Named<'a> = Vec<(Option<&'a str>, Access)>;

pub(crate) fn named_to_own(call: &Invocation) -> Named<'_> {
    let named_by = |command: &OwnCommand| {
        let path_flags = command.path_flags.iter().map(|(flag, _)| *flag);
        let valued: Vec<&str> = command.valued.split(' ').chain(path_flags).collect();
        let mut operands = std::iter::once(call.program.as_str()).chain(call.operands(&valued));
        let is_next = |names: &str| {
            operands.next().is_some_and(|word| names.split('|').any(|name| name == "*" || name == word))
        };
        if !command.words.split(' ').all(is_next) {
            return None;
        }
        let operands = operands.map(Some).chain(call.under_xargs.then_some(None));
        let mut named: Named =
            command.operands.into_iter().cycle().zip(operands).map(|(access, word)| (word, access)).collect();
        if named.is_empty() && command.operands == Some(Access::Manifests) {
            named.push((Some("."), Access::Manifests));
        }
        let mut args = call.args.iter().map(String::as_str).take_while(|arg| *arg != "--");
        while let Some(arg) = args.next() {
            let (flag, value) = match arg.split_once('=') {
                _ if valued.contains(&arg) => (arg, args.next()),
                _ if !arg.starts_with("--") => (arg.get(..2).unwrap_or(arg), arg.get(2..)),
                Some((flag, value)) => (flag, Some(value)),
                None => continue,
            };
            let access = command.path_flags.iter().find(|(name, _)| *name == flag).map(|(_, access)| *access);
            named.extend(value.zip(access).map(|(value, access)| (Some(value), access)));
        }
        Some(named)
    };
    OWN.iter().find_map(named_by).unwrap_or_default()
}

fn named_to_tool(call: &Invocation) -> Named<'_> {
    let is_in = |list: &str| list.split(' ').any(|name| name == call.program);
    let mut files = operands::files(call);
    let access = match call.program.as_str() {
        "sed" if operands::edits_in_place(call) => Access::Edit,
        "git" if files.first() == Some(&"diff") => {
            files.remove(0);
            Access::Search
        }
        "cp" => {
            let target = call.flag_value(&["-t", "--target-directory"]).or_else(|| files.pop());
            return files
                .into_iter()
                .map(|file| (Some(file), Access::Read))
                .chain([(target, Access::Write)])
                .collect();
        }
        _ if is_in(READERS) => Access::Search,
        _ if is_in(WRITERS) => Access::Write,
        _ => return Vec::new(),
    };
    files.into_iter().map(Some).chain(call.under_xargs.then_some(None)).map(|word| (word, access)).collect()
}
