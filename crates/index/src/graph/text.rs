//! The symbol graph's answers as text.

use std::fmt::Write as _;

use super::{Answer, Caller, Definition, Definitions, Dependencies, Impact};

pub struct GraphView<'v> {
    /// Turns a path from the project's root into the one to show.
    pub path: &'v dyn Fn(&str) -> String,
    pub hints: Hints,
}

/// How the reader asks for more: by flags and commands, or by a tool's arguments.
pub struct Hints {
    /// The option that raises the limit. The number is appended to it.
    pub max: &'static str,
    pub depth: &'static str,
    pub search: &'static str,
    pub refs: &'static str,
}

impl GraphView<'_> {
    pub fn answer<T>(&self, name: &str, answer: &Answer<T>, found: fn(&Self, &T) -> String) -> String {
        match answer {
            Answer::Found(answer) => found(self, answer),
            Answer::Ambiguous(all) => format!(
                "{name} is ambiguous: {} candidates. Name one as Type.name, PATH:name or PATH:LINE:name\n{}",
                all.total,
                self.definitions(all)
            ),
            Answer::NotFound => {
                format!(
                    "no definition of {name} in this project; {} searches by meaning\n",
                    self.hints.search
                )
            }
        }
    }

    pub fn definitions(&self, all: &Definitions) -> String {
        let lines: String = all.definitions.iter().map(|definition| self.definition(definition)).collect();
        lines + &self.hints.more(all.total, all.definitions.len(), "definition")
    }

    fn definition(&self, Definition { name, kind, path, line, signature, .. }: &Definition) -> String {
        format!("{}:{line} {} {name}: {signature}\n", (self.path)(path), kind.name())
    }

    pub fn impact(&self, impact: &Impact) -> String {
        let mut view = self.definition(&impact.definition);
        let total = impact.callers_by_distance.iter().sum();
        let tests = match (impact.total_tests, impact.may_have_more_tests) {
            (0, true) => "tests unknown: the search stopped before it found one".into(),
            (0, false) => "no test found by resolved calls, though one may reach it in another way".into(),
            (tests, true) => format!("at least {}", count(tests, "test")),
            (tests, false) => count(tests, "test"),
        };
        let _ = writeln!(view, "{}, {tests}", count(total, "caller"));
        for (distance, &callers) in
            (1..).zip(&impact.callers_by_distance).filter(|(_, callers)| **callers > 0)
        {
            let _ = writeln!(view, "distance {distance}: {}", count(callers, "caller"));
            view.extend(impact.callers.iter().filter(|it| it.distance == distance).map(|it| self.caller(it)));
        }
        view += &self.hints.more(total, impact.callers.len(), "caller");
        if impact.total_tests > 0 {
            view += "tests:\n";
            view.extend(impact.tests.iter().map(|test| self.caller(test)));
            view += &self.hints.more(impact.total_tests, impact.tests.len(), "test");
        }
        if !impact.possible_tests.is_empty() {
            view += "the nearest tests that may reach it, by a guess:\n";
            view.extend(impact.possible_tests.iter().map(|test| self.caller(test)));
        }
        if impact.guesses > 0 {
            let _ = writeln!(
                view,
                "{} by name alone not followed: see {}",
                count(impact.guesses, "guess"),
                self.hints.refs
            );
        }
        if impact.has_more {
            let depth = self.hints.depth;
            let _ = writeln!(
                view,
                "the furthest callers are not listed: raise {depth}, or ask about one of them"
            );
        }
        view
    }

    fn caller(&self, Caller { name, path, line, distance, uses }: &Caller) -> String {
        let through = if *distance > 1 { format!(" -> {uses}") } else { String::new() };
        format!("  {}:{line} {}{through}\n", (self.path)(path), name.as_deref().unwrap_or("(top level)"))
    }

    pub fn dependencies(&self, all: &Dependencies, max: usize) -> String {
        let list = |title: &str, paths: &[String]| {
            let lines: String =
                paths.iter().take(max).map(|path| format!("  {}\n", (self.path)(path))).collect();
            format!(
                "{title} {}\n{lines}{}",
                count(paths.len(), "file"),
                self.hints.more(paths.len(), max, "file")
            )
        };
        let external = if all.external.is_empty() {
            String::new()
        } else {
            format!("external: {}\n", all.external.join(", "))
        };
        let imports = list(&format!("{} imports", (self.path)(&all.path)), &all.imports);
        imports + &external + &list("imported by", &all.imported_by)
    }
}

fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 {
        ""
    } else if noun.ends_with('s') {
        "es"
    } else {
        "s"
    };
    format!("{number} {noun}{ending}")
}

impl Hints {
    pub const COMMANDS: Self = Self { max: "--max ", depth: "--depth", search: "rtk rgai", refs: "rtk refs" };

    pub fn more(&self, total: usize, shown: usize, noun: &str) -> String {
        match total.saturating_sub(shown) {
            0 => String::new(),
            rest => format!("[{} not shown: {}{total}]\n", count(rest, noun), self.max),
        }
    }
}
