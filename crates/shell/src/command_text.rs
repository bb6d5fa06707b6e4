//! The text of each command in a line, for the user's deny patterns to match. Text that never runs is left out.

use crate::calls::{Calls, Spelling};
use crate::expand::{HOME, QUOTED_STAR};
use crate::git::GitCall;
use crate::launcher::{self, base_name};

/// Replaces an argument that is prose, such as a commit message.
const PROSE_PLACEHOLDER: &str = "\u{2026}";
/// Limits the copies of a command, since one is made for each launcher.
const MAX_LAUNCHERS: usize = 8;

/// One command: its words without quotes, with one space between them.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CommandText {
    text: String,
    /// The offset from which the words are data: only printed or searched for.
    data_start: usize,
}

impl CommandText {
    /// Whether a pattern matches outside the data. `find` returns the start of the pattern's first match.
    pub fn matches(&self, find: impl FnOnce(&str) -> Option<usize>) -> bool {
        find(&self.text).is_some_and(|start| start < self.data_start)
    }
}

/// Every command that the line may run: as typed and expanded, with and without its launchers and its path.
pub fn command_texts(line: &str) -> Vec<CommandText> {
    let mut texts = Vec::new();
    for spelling in [Spelling::Typed, Spelling::Expanded] {
        for call in Calls::of_line(line, spelling).all.iter().filter(|call| !call.argv.is_empty()) {
            spell(&call.words(), &mut texts);
        }
    }
    texts.sort();
    texts.dedup();
    texts
}

fn spell(words: &[&str], texts: &mut Vec<CommandText>) {
    let layers: Vec<_> = launcher::layers(words).collect();
    let (before, launched) = words.split_at(layers.last().map_or(0, |layer| layer.next));
    let Some((&program, args)) = launched.split_first() else { return };
    let name = layers.last().and_then(|layer| layer.program).unwrap_or(base_name(program));
    let takes_data = matches!(name, "echo" | "printf" | "grep" | "egrep" | "fgrep" | "rg" | "rtk");
    let mut add = |head: &[&[&str]], args: &[&str]| {
        let head = joined(&head.concat());
        let text = if args.is_empty() { head.clone() } else { format!("{head} {}", joined(args)) };
        texts.push(CommandText { data_start: if takes_data { head.len() } else { text.len() }, text });
    };
    add(&[before, &[program]], args);
    for layer in layers.iter().take(MAX_LAUNCHERS) {
        add(&[&[base_name(words[layer.start])], &before[layer.start + 1..], &[name]], args);
    }
    add(&[&[name]], args);
    if let Some(git) = GitCall::parse(launched) {
        add(&[&["git"]], &[&[git.subcommand], &git.args[..]].concat());
    }
}

fn joined(words: &[&str]) -> String {
    let is_gits_verb = |word: &&str| matches!(*word, "commit" | "tag" | "merge" | "stash" | "notes");
    let takes_message = words.iter().any(is_gits_verb);
    let shown = words.iter().enumerate().map(|(index, word)| {
        let is_message = takes_message && index > 0 && matches!(words[index - 1], "-m" | "-am" | "--message");
        match word.split_once('=') {
            _ if is_message => PROSE_PLACEHOLDER.into(),
            _ if !word.contains(char::is_whitespace) => word.replace(HOME, "~").replace(QUOTED_STAR, "*"),
            Some((name, _)) if !name.contains(char::is_whitespace) => format!("{name}={PROSE_PLACEHOLDER}"),
            _ => PROSE_PLACEHOLDER.into(),
        }
    });
    shown.collect::<Vec<_>>().join(" ")
}
