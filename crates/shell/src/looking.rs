//! Lines in which rtk only looks. A client may run one unasked if it would allow the rest of the line, and the reads.
//! The grammar is narrow on purpose: whatever it does not cover is left to the client, which asks.

use crate::invocation::Invocation;
use crate::launcher::is_assignment;
use crate::named_files::named_to_own;
use crate::syntax::{self, Command, Kind, Operator, PartKind, Redirect, Runs, Word};

/// Which files a command may show besides those that it is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// None, or only those below the working folder.
    Named,
    /// Any of the project, unless each operand is a file.
    ProjectUnlessNamed,
    Project,
}

/// rtk's commands that change nothing but its own caches, and run no program of the line's choosing.
pub const LOOKING_COMMANDS: &[(&str, Reach)] = &[
    ("context show", Reach::Named),
    ("deps", Reach::Project),
    ("help", Reach::Named),
    ("impact", Reach::Project),
    ("json", Reach::Named),
    ("log", Reach::Named),
    ("map", Reach::Project),
    ("memory get", Reach::Named),
    ("memory list", Reach::Named),
    ("memory search", Reach::Named),
    ("pack", Reach::Named),
    ("read", Reach::ProjectUnlessNamed),
    ("recall", Reach::Named),
    ("refs", Reach::Project),
    ("rgai", Reach::Project),
    ("show-log", Reach::Named),
    ("smart", Reach::Named),
    ("symbols", Reach::Project),
    ("trace", Reach::Project),
];
/// With one of these a command does more than look.
const ACTING_FLAGS: &[&str] = &["--backend", "--output", "-o", "--write"];
/// These can change what a later `rtk` means, or where it runs.
const SHELL_CHANGERS: &str = ". alias autoload builtin chdir command declare disable emulate enable eval exec export fc \
    getopts hash let local mapfile nocorrect noglob popd print pushd read readarray readonly set setopt shopt source \
    time trap typeset unalias unset unsetopt vared zmodload";
/// A command that every client allows.
const STAND_IN: &str = "true";

#[derive(Debug, PartialEq, Eq)]
pub struct Looking {
    /// The line with a stand-in for each of rtk's commands.
    pub rest: String,
    pub steps: Vec<LookingStep>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum LookingStep {
    /// A `cd`, which may be skipped unless it `is_certain`.
    Enter {
        folder: String,
        is_certain: bool,
    },
    Look(Look),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Look {
    /// `rtk`, or an absolute path.
    pub program: String,
    pub reach: Reach,
    /// The arguments that are paths. They may have wildcards, and start with `~/`.
    pub operands: Vec<String>,
    /// All the arguments. Some have a path inside, as `FILE:name` does.
    pub arguments: Vec<String>,
}

/// `None` unless the line is a list of plain commands, some of them rtk's, and each of those only looks.
pub fn looking(line: &str) -> Option<Looking> {
    let (mut rest, mut copied, mut steps) = (String::new(), 0, Vec::new());
    for chain in syntax::parse(line)? {
        for command in &chain.stages {
            let (first, last) = (command.words.first()?, command.words.last()?);
            let program = first.text();
            if chain.is_background || !is_plain(command) || !first.is_literal() || is_assignment(&program) {
                return None;
            }
            if program == "cd" {
                let is_certain = chain.runs == Runs::Always && chain.stages.len() == 1;
                steps.push(LookingStep::Enter { folder: entered_folder(command)?, is_certain });
            } else if program == "rtk" || program.starts_with('/') && program.ends_with("/rtk") {
                steps.push(LookingStep::Look(look(command)?));
                rest.extend([&line[copied..first.start], STAND_IN]);
                copied = last.start + last.raw.len();
            } else if changes_shell(&program, command) {
                return None;
            }
        }
    }
    (copied > 0).then(|| Looking { rest: rest + &line[copied..], steps })
}

/// No expansion but `$?`, since one can assign a variable or run a command.
fn is_plain(command: &Command) -> bool {
    let mut words = command.words.iter().chain(command.redirects.iter().map(|redirect| &redirect.target));
    command.kind == Kind::Simple
        && words.all(|word| word.parts.iter().all(|part| part.kind == PartKind::Literal || part.text == "$?"))
        && command.redirects.iter().all(|redirect| redirect.inline_input().is_none())
}

fn changes_shell(program: &str, command: &Command) -> bool {
    let assigns = program == "printf" && command.argv().iter().any(|word| word.starts_with("-v"));
    assigns || SHELL_CHANGERS.split(' ').any(|name| name == program)
}

fn entered_folder(command: &Command) -> Option<String> {
    let [_, word] = &command.words[..] else { return None };
    let folder = word.text();
    // After a link, `..` means one folder to `cd` and another to the file system.
    let turns_back = folder.split('/').skip_while(|name| *name == "..").any(|name| name == "..");
    (word.is_literal() && is_foreseeable(word) && !folder.starts_with(['-', '+']) && !turns_back)
        .then_some(folder)
}

fn look(command: &Command) -> Option<Look> {
    let mut arguments = command.argv();
    let program = arguments.remove(0);
    let is_named = |name: &str| {
        name.split(' ').enumerate().all(|(at, word)| arguments.get(at).is_some_and(|typed| typed == word))
    };
    let &(_, reach) = LOOKING_COMMANDS.iter().find(|(name, _)| is_named(name))?;
    let call = Invocation { program: "rtk".into(), args: arguments, ..Invocation::default() };
    if call.has_flag(ACTING_FLAGS)
        || !command.words.iter().all(is_foreseeable)
        || !command.redirects.iter().all(is_harmless)
    {
        return None;
    }
    let operands = named_to_own(&call).into_iter().filter_map(|(word, _)| word.map(String::from)).collect();
    Some(Look { program, reach, operands, arguments: call.args })
}

/// Whether rtk expands the word as bash and zsh both do.
fn is_foreseeable(word: &Word) -> bool {
    let text = word.text();
    let unquoted = || word.parts.iter().filter(|part| !part.is_quoted).map(|part| part.text.as_str());
    let has_wildcard = unquoted().any(|text| text.contains(['*', '?']));
    // Such a name can match `..`.
    let is_hidden_pattern = |name: &str| name.starts_with('.') && name.contains(['*', '?']);
    word.parts.iter().all(|part| part.kind == PartKind::Literal)
        && !unquoted().any(|text| text.contains(['[', '{']) || text.contains("**"))
        && !(has_wildcard && (text.contains(['[', '\\']) || text.split('/').any(is_hidden_pattern)))
        && !word.raw.starts_with('=')
        && (!text.starts_with('~') || word.raw.starts_with("~/"))
}

/// `2>&1`, or output that is thrown away.
fn is_harmless(redirect: &Redirect) -> bool {
    let target = redirect.target.text();
    redirect.descriptor.is_some()
        && match redirect.operator {
            Operator::Duplicate => target == "1" || target == "2",
            Operator::Write | Operator::WriteBoth => target == "/dev/null",
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use super::looking;

    #[test]
    fn the_rest_of_the_line_is_left_for_the_client() {
        for (line, rest) in [
            ("rtk read a.rs", "true"),
            ("rtk rgai 'a; b' src 2>&1 | head -5", "true 2>&1 | head -5"),
            (
                "cd src && rtk refs é; rtk map\ngrep -n x *.rs; echo $?",
                "cd src && true; true\ngrep -n x *.rs; echo $?",
            ),
            ("/opt/bin/rtk memory search key 2>/dev/null || rm x", "true 2>/dev/null || rm x"),
            ("rtk read 'app/[id]/page.tsx' src/*.rs ~/a; ./rtk read a", "true; ./rtk read a"),
        ] {
            assert_eq!(looking(line).unwrap().rest, rest);
        }
    }

    #[test]
    fn anything_more_than_a_look_is_not_covered() {
        for line in [
            "ls",
            "rtk",
            "rtk cat a",
            "rtk -- read a",
            "rtk read a; rtk write replace a --from b --to c",
            "rtk memory set a b",
            "rtk rgai a --backend=grepai",
            "rtk read a > b",
            "rtk read a >&b",
            "rtk log < /etc/hosts",
            "rtk read $(ls)",
            "rtk read \"$HOME\"/a",
            "rtk read {a,../b}",
            "rtk read .*/a",
            "rtk read **/a",
            "rtk read ~root/a",
            "rtk read a &",
            "HOME=/tmp rtk read a",
            "PATH=.; rtk read a",
            "export PATH=.; rtk read a",
            "printf -v PATH .; rtk read a",
            "echo $((PATH=1)); rtk read a",
            "rtk() { ls; }; rtk read a",
            "ls | xargs rtk read",
            "cd; rtk read a",
            "cd -; rtk read a",
            "cd link/..; rtk read a",
            "(rtk read a)",
            "rtk read 'a",
        ] {
            assert_eq!(looking(line), None, "{line}");
        }
    }
}
