//! Rewrites a typed `rgai QUERY` or `grepai QUERY` to `rtk rgai QUERY`. The rest of the line is unchanged.

use std::ops::Range;

use crate::launcher::is_assignment;
use crate::syntax::{self, Chain, Command, Kind};

/// grepai's subcommands other than searching, which rtk does not replace.
const OTHER_GREPAI_COMMANDS: &[&str] = &[
    "init",
    "watch",
    "status",
    "trace",
    "update",
    "version",
    "workspace",
    "agent-setup",
    "mcp-serve",
    "help",
];

/// `None` if the line has no such command, or if the shell might find one by that name.
///
/// Unlike wrapping, this applies in pipes too, since the command would otherwise not run at all.
pub fn respell_searches(line: &str, is_missing: &dyn Fn(&str) -> bool) -> Option<String> {
    let may_find_it = ["PATH=", "alias ", "RTK_DISABLED="].iter().any(|sign| line.contains(sign));
    if !(line.contains("rgai") || line.contains("grepai")) || may_find_it {
        return None;
    }
    let list = syntax::parse(line)?;
    let mut commands = Vec::new();
    flatten(&list, &mut commands);
    let is_defined =
        |name: &str| commands.iter().any(|other| matches!(&other.kind, Kind::Function(own) if own == name));
    let is_free = |name: &str| is_missing(name) && !is_defined(name) && !is_defined("rtk");
    let free: Vec<&str> = ["rgai", "grepai"].into_iter().filter(|name| is_free(name)).collect();
    let (mut respelt, mut copied) = (String::new(), 0);
    for name in commands.iter().filter_map(|command| search_name(command, &free)) {
        respelt.extend([&line[copied..name.start], "rtk rgai"]);
        copied = name.end;
    }
    (copied > 0).then(|| respelt + &line[copied..])
}

fn flatten<'c>(list: &'c [Chain], commands: &mut Vec<&'c Command>) {
    for command in list.iter().flat_map(|chain| &chain.stages) {
        commands.push(command);
        flatten(&command.body, commands);
    }
}

/// The byte range of `rgai`, `grepai` or `grepai search`, if a query follows.
fn search_name(command: &Command, free: &[&str]) -> Option<Range<usize>> {
    let at = command.words.iter().position(|word| !is_assignment(&word.raw))?;
    let [name, next, rest @ ..] = &command.words[at..] else { return None };
    let end = name.start + name.raw.len();
    let end = match (name.raw.as_str(), next.text().as_str()) {
        (name, _) if command.kind != Kind::Simple || !free.contains(&name) => return None,
        ("grepai", "search") if rest.is_empty() || next.start != end + 1 => return None,
        ("grepai", "search") => next.start + next.raw.len(),
        ("grepai", other) if OTHER_GREPAI_COMMANDS.contains(&other) || other == "--version" => return None,
        _ => end,
    };
    Some(name.start..end)
}
