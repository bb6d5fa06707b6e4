//! A client's permission rules for shell commands, in the form `Bash(git push:*)`.

use crate::calls::{Call, Calls, Spelling};
use crate::expand::QUOTED_STAR;
use crate::invocation::Invocation;
use crate::launcher::{self, is_assignment};
use crate::shorthands;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Decision {
    /// Holds the rule as the user wrote it.
    Deny(String),
    Ask(String),
    Allow,
    /// No rule matches, so the client's normal approval applies.
    Default,
}

#[derive(Debug, Clone, Default)]
pub struct Rules {
    allow: Vec<Rule>,
    ask: Vec<Rule>,
    deny: Vec<Rule>,
}

impl Rules {
    /// Takes entries such as `Bash(git push:*)`, `Bash(git * main)` and `Bash`. Other tools' entries are ignored.
    pub fn new(allow: &[String], ask: &[String], deny: &[String]) -> Rules {
        let parse = |entries: &[String]| entries.iter().filter_map(|entry| Rule::parse(entry)).collect();
        Rules { allow: parse(allow), ask: parse(ask), deny: parse(deny) }
    }

    /// Deny wins over ask, and ask over allow.
    ///
    /// One command is enough for deny and ask, also behind launchers, env prefixes and a typed `rtk`. Allow needs
    /// every command to match as typed, and a line with no file redirection and nothing that does not parse.
    pub fn decide(&self, line: &str) -> Decision {
        let typed = Calls::of_line(line, Spelling::Typed);
        if !(self.deny.is_empty() && self.ask.is_empty()) {
            let expanded = Calls::of_line(line, Spelling::Expanded);
            let mut subjects: Vec<Subject> =
                typed.all.iter().chain(&expanded.all).flat_map(Subject::all).collect();
            subjects.push(Subject::whole(line.trim().into()));
            let broken = |rules: &[Rule]| {
                let matches = |rule: &&Rule| {
                    subjects.iter().any(|subject| rule.matches(&subject.text, &subject.starts))
                };
                rules.iter().find(matches).map(|rule| rule.entry.clone())
            };
            if let Some(decision) =
                broken(&self.deny).map(Decision::Deny).or_else(|| broken(&self.ask).map(Decision::Ask))
            {
                return decision;
            }
        }
        let is_allowed =
            |call: &Call| self.allow.iter().any(|rule| rule.matches(&call.typed.join(" "), &[0]));
        let is_plain = !(typed.has_unparsed || typed.has_side_effect || typed.all.is_empty());
        if is_plain && typed.all.iter().all(is_allowed) { Decision::Allow } else { Decision::Default }
    }
}

/// One command of a line, for clients whose rules have a different syntax from [`Rules`].
pub struct SpelledCommand {
    pub typed: String,
    /// What would have been typed without `rtk`. `None` if there is no typed `rtk`.
    pub without_rtk: Option<String>,
    subjects: Vec<Subject>,
}

impl SpelledCommand {
    /// Every form that a deny or ask rule may match: with and without launchers, env prefixes, paths and `rtk`.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.subjects.iter().flat_map(|subject| subject.starts.iter().map(|&start| &subject.text[start..]))
    }
}

/// Every command that the line may run, nested ones too.
pub fn spelled_commands(line: &str) -> Vec<SpelledCommand> {
    let spell = |call: &Call| {
        let words = call.quoted_words();
        let (mut kept, mut start) = (Vec::new(), 0);
        for layer in launcher::layers(&call.words()) {
            if !layer.kind.is_rtk() {
                kept.extend_from_slice(&words[start..layer.next]);
            }
            start = layer.next;
        }
        kept.extend_from_slice(&words[start..]);
        let without_rtk = (kept.len() < words.len()).then(|| kept.join(" "));
        SpelledCommand { typed: call.typed.join(" "), without_rtk, subjects: Subject::all(call) }
    };
    let [typed, expanded] =
        [Spelling::Typed, Spelling::Expanded].map(|spelling| Calls::of_line(line, spelling).all);
    let is_same = typed.iter().map(|call| &call.argv).eq(expanded.iter().map(|call| &call.argv));
    typed.iter().chain(expanded.iter().filter(|_| !is_same)).map(spell).collect()
}

/// One spelling of a command, and the offsets at which a command begins in it: after each launcher or path.
struct Subject {
    text: String,
    starts: Vec<usize>,
}

impl Subject {
    fn whole(text: String) -> Subject {
        Subject { text, starts: vec![0] }
    }

    /// Each spelling that a rule may use: with the quotes, without them, and by the program's bare name.
    fn all(call: &Call) -> Vec<Subject> {
        let words = call.words();
        let commands: Vec<usize> =
            std::iter::once(0).chain(launcher::layers(&words).map(|layer| layer.next)).collect();
        // The name may be only a part of its word: `-mpytest`, `tsc@5`, `git.exe`.
        let innermost = &words[commands[commands.len().saturating_sub(2)]..];
        let renamed = Invocation::from_argv(innermost)
            .map(|invocation| Subject::whole([vec![invocation.program], invocation.args].concat().join(" ")));
        let is_typed_rtk = launcher::layers(&words).any(|layer| layer.kind.is_rtk());
        let meant = is_typed_rtk.then(|| shorthands::meanings(&words[launcher::program_index(&words)..]));
        let spellings = [&call.argv, &call.typed].map(|words| Subject::joined(words, &commands));
        spellings.into_iter().chain(renamed).chain(meant.into_iter().flatten().map(Subject::whole)).collect()
    }

    fn joined(words: &[String], commands: &[usize]) -> Subject {
        let mut subject = Subject { text: String::new(), starts: Vec::new() };
        for (index, word) in words.iter().enumerate() {
            if commands.binary_search(&index).is_ok() {
                let start = subject.text.len();
                subject.starts.push(start);
                subject
                    .starts
                    .extend(word.rfind('/').filter(|_| !is_assignment(word)).map(|slash| start + slash + 1));
            }
            subject.text.push_str(&word.replace(QUOTED_STAR, "*"));
            subject.text.push(' ');
        }
        subject.text.pop();
        subject
    }
}

#[derive(Debug, Clone)]
struct Rule {
    entry: String,
    /// Alternatives, in which `*` matches any text.
    patterns: Vec<String>,
}

impl Rule {
    fn parse(entry: &str) -> Option<Rule> {
        let pattern = match entry.trim().strip_prefix("Bash")? {
            "" | "()" => "*",
            rest => rest.strip_prefix('(')?.strip_suffix(')')?.trim(),
        };
        let pattern = pattern.replace("\\(", "(").replace("\\)", ")");
        // A prefix ends at a word: `ls:*` and `ls *` match `ls` and `ls -l`, but not `lsof`.
        let patterns = match pattern.strip_suffix(":*").or_else(|| pattern.strip_suffix(" *")) {
            Some(prefix) => vec![prefix.trim_end().into(), format!("{} *", prefix.trim_end())],
            None => vec![pattern],
        };
        Some(Rule { entry: entry.into(), patterns })
    }

    /// Whether the rule matches the text from one of the ascending offsets `starts` to its end.
    fn matches(&self, text: &str, starts: &[usize]) -> bool {
        self.patterns.iter().any(|pattern| {
            let mut candidates = starts.iter().map(|&start| &text[start..]);
            let Some((head, rest)) = pattern.split_once('*') else {
                return candidates.any(|text| text == pattern);
            };
            let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
            // The first wildcard can cover anything, so matching each piece at its earliest place is enough.
            (candidates.find_map(|text| text.strip_prefix(head)))
                .and_then(|text| {
                    middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1))
                })
                .is_some_and(|text| text.ends_with(tail))
        })
    }
}
