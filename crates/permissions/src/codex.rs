//! Reads the `prefix_rule(…)` calls in Codex's `.rules` files, and the rules in an administrator's requirements.

use std::path::{Path, PathBuf};

use rtk_agents::codex::AGENT;
use rtk_agents::{Environment, Scope};
use rtk_sh::Decision;

use crate::rule_files::{files, runs, strictest};

const SYSTEM_FOLDER: &str = "/etc/codex";
/// Each word's alternatives multiply the prefixes. Past this many the later words are ignored, so the rule matches more.
const MAX_PREFIXES: usize = 256;

/// Each word's alternatives.
type Pattern = Vec<Vec<String>>;

pub fn decide(environment: &Environment, line: &str) -> Decision {
    let folders: [PathBuf; 3] = [
        AGENT.folder(environment, Scope::Global),
        AGENT.folder(environment, Scope::Project),
        SYSTEM_FOLDER.into(),
    ];
    let mut decisions = required(line);
    for (path, text) in folders.iter().flat_map(|folder| files(&folder.join("rules"), "rules")) {
        let tokens = tokens(&text);
        for arguments in calls(&tokens) {
            decisions.push(match (decision_of(arguments), pattern_of(arguments)) {
                (Some("allow"), _) => Decision::Default,
                (decision, Some(pattern)) => judge(line, &pattern, decision),
                // Only Codex can evaluate a computed pattern, so the line must reach it without rtk.
                (_, None) => Decision::Ask(format!("computed in {}", path.display())),
            });
        }
    }
    strictest(decisions)
}

fn judge(line: &str, pattern: &Pattern, decision: Option<&str>) -> Decision {
    let mut prefixes = vec![String::new()];
    for words in pattern {
        if prefixes.len() * words.len() > MAX_PREFIXES {
            break;
        }
        let longer =
            prefixes.iter().flat_map(|prefix| words.iter().map(move |word| format!("{prefix} {word}")));
        prefixes = longer.collect();
    }
    match prefixes.iter().map(|prefix| prefix.trim_start()).find(|prefix| runs(line, prefix)) {
        Some(prefix) if decision == Some("forbidden") => Decision::Deny(format!("for `{prefix}`")),
        Some(prefix) => Decision::Ask(format!("for `{prefix}`")),
        None => Decision::Default,
    }
}

/// `[rules] prefix_rules = [{ pattern = [{ token = "git" }, { any_of = […] }], decision = "…" }]`
fn required(line: &str) -> Vec<Decision> {
    let decide = |rule: &toml::Value| {
        let words = |word: &toml::Value| {
            let choices = word.get("any_of").and_then(toml::Value::as_array).into_iter().flatten();
            choices.chain(word.get("token")).filter_map(toml::Value::as_str).map(String::from).collect()
        };
        let pattern = rule.get("pattern")?.as_array()?.iter().map(words).collect();
        Some(judge(line, &pattern, rule.get("decision")?.as_str()))
    };
    let in_file = |(_, text): (PathBuf, String)| {
        let table: toml::Table = text.parse().ok()?;
        Some(table.get("rules")?.get("prefix_rules")?.as_array()?.iter().filter_map(decide).collect())
    };
    files(&Path::new(SYSTEM_FOLDER).join("requirements.toml"), "toml")
        .pop()
        .and_then(in_file)
        .unwrap_or_default()
}

#[derive(PartialEq)]
enum Token<'t> {
    Name(&'t str),
    Text(String),
    Mark(char),
}

/// Starlark, without its spaces and comments.
fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '#' => length = rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => {
                let (text, after) = string(rest);
                tokens.push(Token::Text(text));
                length = rest.len() - after.len();
            }
            _ if is_in_name(first) => {
                length = rest.find(|character| !is_in_name(character)).unwrap_or(rest.len());
                tokens.push(Token::Name(&rest[..length]));
            }
            _ if first.is_whitespace() => {}
            _ => tokens.push(Token::Mark(first)),
        }
        rest = &rest[length..];
    }
    tokens
}

/// The string that `source` starts with, and what follows it.
fn string(source: &str) -> (String, &str) {
    let is_triple = source.starts_with("\"\"\"") || source.starts_with("'''");
    let (quote, body) = source.split_at(if is_triple { 3 } else { 1 });
    let (mut text, mut characters) = (String::new(), body.chars());
    loop {
        if let Some(after) = characters.as_str().strip_prefix(quote) {
            return (text, after);
        }
        match characters.next() {
            Some('\\') => text.extend(characters.next()),
            Some(character) => text.push(character),
            None => return (text, ""),
        }
    }
}

/// The arguments of each `prefix_rule` call.
fn calls<'a, 't>(tokens: &'a [Token<'t>]) -> impl Iterator<Item = &'a [Token<'t>]> {
    let after_each = tokens.split(|token| *token == Token::Name("prefix_rule")).skip(1);
    after_each.map(|rest| match rest {
        [Token::Mark('('), inside @ ..] => top_level(inside, ')').next().unwrap_or_default(),
        _ => &[],
    })
}

/// Splits at `separator`, outside brackets.
fn top_level<'a, 't>(tokens: &'a [Token<'t>], separator: char) -> impl Iterator<Item = &'a [Token<'t>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        let &Token::Mark(mark) = token else { return false };
        let is_separator = mark == separator && depth == 0;
        depth += i32::from("([{".contains(mark)) - i32::from(")]}".contains(mark));
        is_separator
    })
}

/// An argument, by its name or else its position.
fn argument<'a, 't>(arguments: &'a [Token<'t>], name: &str, position: usize) -> Option<&'a [Token<'t>]> {
    let mut each = top_level(arguments, ',').filter(|argument| !argument.is_empty()).enumerate();
    each.find_map(|(index, argument)| match argument {
        [Token::Name(found), Token::Mark('='), value @ ..] => (*found == name).then_some(value),
        [Token::Mark('*'), ..] => Some(argument),
        _ => (index == position).then_some(argument),
    })
}

/// `None` if it is computed.
fn decision_of<'a>(arguments: &'a [Token]) -> Option<&'a str> {
    match argument(arguments, "decision", 1) {
        None if !arguments.is_empty() => Some("allow"),
        Some([Token::Text(decision)]) => Some(decision),
        _ => None,
    }
}

/// `None` if any of it is computed.
fn pattern_of(arguments: &[Token]) -> Option<Pattern> {
    let word = |tokens: &[Token]| match tokens {
        [Token::Text(word)] => Some(word.clone()),
        _ => None,
    };
    let choices = |tokens: &[Token]| match list(tokens) {
        Some(items) => items.into_iter().map(word).collect(),
        None => Some(vec![word(tokens)?]),
    };
    list(argument(arguments, "pattern", 0)?)?.into_iter().map(choices).collect()
}

fn list<'a, 't>(tokens: &'a [Token<'t>]) -> Option<Vec<&'a [Token<'t>]>> {
    let [Token::Mark('['), items @ .., Token::Mark(']')] = tokens else { return None };
    Some(top_level(items, ',').filter(|item| !item.is_empty()).collect())
}
