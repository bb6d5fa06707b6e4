//! Puts `rtk` before the commands whose output reaches the agent. The rest of the line is unchanged.

use std::collections::HashSet;
use std::ops::Range;

use crate::invocation::Invocation;
use crate::launcher::{self, Launcher, Layer, is_assignment, is_reserved_by_rtk};
use crate::shorthands;
use crate::streams::{Sink, Streams};
use crate::syntax::{self, Chain, Command, Kind, Word};

/// The line with its commands wrapped, or `None` if it is to be left alone. Guardrails are not checked here.
///
/// `wraps` says whether rtk has a filter for a call. `excluded` lists programs or command prefixes to skip.
pub fn rewrite(line: &str, wraps: &dyn Fn(&Invocation) -> bool, excluded: &[String]) -> Option<String> {
    splice(line, wraps, excluded, |_| None)
}

/// As [`rewrite`], and a `sed -i` or `perl -pi` of literal text becomes `rtk write replace`.
pub fn rewrite_with_writes(
    line: &str,
    wraps: &dyn Fn(&Invocation) -> bool,
    excluded: &[String],
) -> Option<String> {
    splice(line, wraps, excluded, crate::in_place::as_write)
}

fn splice(
    line: &str,
    wraps: &dyn Fn(&Invocation) -> bool,
    excluded: &[String],
    as_write: fn(&Command) -> Option<String>,
) -> Option<String> {
    // Shells differ on what a NUL does.
    if line.contains('\0') {
        return None;
    }
    let mut splicer =
        Splicer { wraps, excluded, as_write, functions: HashSet::new(), is_off: false, edits: Vec::new() };
    splicer.list(&syntax::parse(line)?, &mut Streams::INHERITED.clone());
    let mut rewritten = String::new();
    let mut copied = 0;
    for (range, text) in &splicer.edits {
        rewritten.extend([&line[copied..range.start], text]);
        copied = range.end;
    }
    (!splicer.edits.is_empty()).then(|| rewritten + &line[copied..])
}

type Edit = (Range<usize>, String);

struct Splicer<'a> {
    wraps: &'a dyn Fn(&Invocation) -> bool,
    excluded: &'a [String],
    as_write: fn(&Command) -> Option<String>,
    /// Functions that the line defines. rtk could not run them, so they are not wrapped.
    functions: HashSet<String>,
    /// An earlier command turned rtk off, or took it off the `PATH`.
    is_off: bool,
    edits: Vec<Edit>,
}

impl Splicer<'_> {
    fn list(&mut self, list: &[Chain], shell: &mut Streams) {
        for chain in list.iter().filter(|chain| !chain.is_background && !chain.pipes_stderr) {
            match &chain.stages[..] {
                [command] => self.command(command, shell),
                [.., last] if last.kind == Kind::Simple && !chain.stages.iter().any(has_heredoc) => {
                    let is_search = |call: Invocation| matches!(call.program.as_str(), "grep" | "rg");
                    let is_disabled =
                        chain.stages.iter().flat_map(Command::argv).any(|word| disables_rtk(&word));
                    if Invocation::from_argv(&last.argv()).is_some_and(is_search) && !is_disabled {
                        self.command(last, &mut shell.clone());
                    }
                }
                _ => {}
            }
        }
    }

    fn command(&mut self, command: &Command, shell: &mut Streams) {
        let mut streams = shell.of(command);
        *shell = shell.after(command);
        match &command.kind {
            Kind::Function(name) => drop(self.functions.insert(name.clone())),
            _ if has_heredoc(command) => {}
            Kind::Simple => self.simple(command, streams),
            Kind::Group | Kind::Loop(_) if command.redirects.is_empty() => self.list(&command.body, shell),
            Kind::Group | Kind::Loop(_) | Kind::Subshell => self.list(&command.body, &mut streams),
            Kind::Unparsed(_) => {}
        }
    }

    fn simple(&mut self, command: &Command, streams: Streams) {
        let argv = command.argv();
        let words: Vec<&str> = argv.iter().map(String::as_str).collect();
        match words[..] {
            ["alias", ref definitions @ ..] => {
                self.functions
                    .extend(definitions.iter().filter_map(|word| Some(word.split_once('=')?.0.into())));
            }
            ["export" | "declare", ..] => self.is_off |= words.iter().any(|word| disables_rtk(word)),
            _ if words.iter().all(|word| is_assignment(word)) => {
                self.is_off |= words.iter().any(|word| disables_rtk(word))
            }
            _ if self.is_off || streams.stdout != Sink::Stdout || streams.stderr == Sink::Elsewhere => {}
            _ => self.edits.extend(self.edit(command, &words)),
        }
    }

    fn edit(&self, command: &Command, words: &[&str]) -> Option<Edit> {
        let layers: Vec<Layer> = launcher::layers(words).collect();
        let blocks = |layer: &Layer| match layer.kind {
            Launcher::Assignment => disables_rtk(words[layer.start]),
            Launcher::Prefix => clears_path(&words[layer.start..layer.next]),
            Launcher::Runner => false,
            Launcher::Direct | Launcher::Rtk | Launcher::RtkCommand => true,
        };
        if layers.iter().any(blocks) || is_excluded(self.excluded, words, &layers) {
            return None;
        }
        let at = layers
            .iter()
            .take_while(|layer| layer.kind != Launcher::Runner)
            .last()
            .map_or(0, |layer| layer.next);
        let name = &command.words[at];
        // Quoting a name is how a user asks for the program itself.
        let is_plain_name = name.raw == words[at] || (words[at].contains('/') && !name.raw.starts_with('\\'));
        if !is_plain_name
            || is_reserved_by_rtk(words[at])
            || self.functions.contains(words[at])
            || self.functions.contains("rtk")
        {
            return None;
        }
        if let (Some(write), Some(last)) = ((self.as_write)(command), command.words.last()) {
            return Some((name.start..last.start + last.raw.len(), write));
        }
        let invocation = Invocation::from_argv(words)?;
        if matches!(invocation.program.as_str(), "cat" | "head") && !(self.wraps)(&invocation) {
            return as_read(&command.words[at..], command);
        }
        let is_wrapped = (self.wraps)(&invocation) || self.wraps_as_script(&invocation, words, &layers);
        (is_wrapped && invocation.program != "rtk" && !shorthands::changes(&words[at..]))
            .then(|| (name.start..name.start, "rtk ".into()))
    }

    /// Whether to wrap `python -m MODULE` as an ordinary Python script, when rtk does not know the module.
    fn wraps_as_script(&self, invocation: &Invocation, words: &[&str], layers: &[Layer]) -> bool {
        const INTERACTIVE: &[&str] = &["pdb", "ipdb", "pudb", "code", "asyncio", "IPython", "sqlite3"];
        let is_module =
            layers.last().is_some_and(|layer| launcher::is_python(launcher::base_name(words[layer.start])));
        let call = |program: &str, args: Vec<String>| Invocation {
            program: program.into(),
            args,
            ..invocation.clone()
        };
        is_module
            && !INTERACTIVE.contains(&invocation.program.as_str())
            && !(self.wraps)(&call(&invocation.program, Vec::new()))
            && (self.wraps)(&call(
                "python",
                [std::slice::from_ref(&invocation.program), &invocation.args].concat(),
            ))
    }
}

pub(crate) fn is_excluded(excluded: &[String], words: &[&str], layers: &[Layer]) -> bool {
    let starts = || std::iter::once((0, None)).chain(layers.iter().map(|layer| (layer.next, layer.program)));
    excluded.iter().any(|entry| {
        let prefix: Vec<&str> = entry.split_whitespace().collect();
        prefix.split_first().is_some_and(|(name, args)| {
            starts().any(|(at, program)| {
                [words[at], program.unwrap_or(launcher::base_name(words[at]))].contains(name)
                    && words[at + 1..].starts_with(args)
            })
        })
    })
}

fn has_heredoc(command: &Command) -> bool {
    command.redirects.iter().any(|redirect| {
        matches!(redirect.operator, syntax::Operator::Heredoc(_) | syntax::Operator::HereString)
    })
}

/// Whether the word is an assignment that turns rtk off, or after which the shell might not find it.
fn disables_rtk(word: &str) -> bool {
    match word.split_once('=') {
        Some(("RTK_DISABLED", value)) => !matches!(value, "" | "0" | "false"),
        Some(("PATH", value)) => !value.contains("$PATH") && !value.contains("${PATH"),
        _ => false,
    }
}

fn clears_path(launcher: &[&str]) -> bool {
    launcher::base_name(launcher[0]) == "env"
        && launcher[1..].iter().any(|word| {
            *word == "-" || word.starts_with("-i") || word.starts_with("--ignore-e") || word.ends_with("PATH")
        })
}

/// Rewrites `cat` or `head` of one file to `rtk read`, which prints the same except for large data files.
fn as_read(words: &[Word], command: &Command) -> Option<Edit> {
    let (file, before) = words.split_last()?;
    let start = before.first()?.start;
    let path = file.text();
    // Devices and pipes may never end, and rtk would wait for all of them.
    let is_plain_file = !path.is_empty()
        && !path.starts_with('-')
        && !path.starts_with("/dev/")
        && !path.starts_with("/proc/");
    let has_redirect_between =
        command.redirects.iter().any(|redirect| (start..file.start).contains(&redirect.target.start));
    if !file.is_literal() || !is_plain_file || has_redirect_between {
        return None;
    }
    let max_lines = |count: &str| {
        let is_count = count.bytes().all(|byte| byte.is_ascii_digit())
            && count.parse::<u32>().is_ok_and(|count| count > 0);
        is_count.then(|| format!("--max-lines {count} "))
    };
    let flags = match before.iter().map(|word| word.raw.as_str()).collect::<Vec<_>>()[..] {
        ["cat"] => String::new(),
        ["cat", "-n"] => "-n ".into(),
        ["head"] => max_lines("10")?,
        ["head", "-n" | "--lines", count] => max_lines(count)?,
        ["head", flag] => {
            max_lines(["--lines=", "-n", "-"].iter().find_map(|prefix| flag.strip_prefix(prefix))?)?
        }
        _ => return None,
    };
    Some((start..file.start, format!("rtk read {flags}")))
}
