//! Which lines `head`, `tail` and `sed -n` select, and so how many a pipeline can print.

use std::ops::RangeInclusive;

use rtk_sh::{Invocation, printed_files};

#[derive(Debug, Clone)]
pub(super) enum Selection {
    /// Line numbers, from 1.
    Ranges(Vec<RangeInclusive<usize>>),
    Last(usize),
}

impl Selection {
    /// `None` if the stage may do anything but select lines by their position.
    pub fn of(stage: &Invocation) -> Option<Self> {
        let files = printed_files(stage);
        let words = stage.args.iter().map(String::as_str).filter(|word| !files.contains(word));
        let words: Vec<&str> = words.collect();
        let number =
            |text: &str| text.parse::<u32>().ok().filter(|_| !text.starts_with('+')).map(|n| n as usize);
        let count = || match words[..] {
            [] => Some(10),
            ["-n" | "--lines", count] => number(count),
            [flag] => number(["--lines=", "-n", "-"].iter().find_map(|name| flag.strip_prefix(name))?),
            _ => None,
        };
        let range = |command: &str| {
            let address = command.trim().strip_suffix('p')?;
            let (from, to) = address.split_once(',').unwrap_or((address, address));
            let from = number(from)?;
            let to = to.strip_prefix('+').map_or(number(to), |more| from.checked_add(number(more)?))?;
            Some(from..=to.max(from))
        };
        match (stage.program.as_str(), &words[..]) {
            _ if stage.under_xargs => None,
            ("cat", []) | ("rtk", ["read"]) => Some(Self::Ranges(vec![1..=usize::MAX])),
            ("head", _) => Some(Self::Ranges(vec![1..=count()?])),
            ("tail", _) => count().map(Self::Last),
            ("sed", ["-n", script]) => script.split(';').map(range).collect::<Option<_>>().map(Self::Ranges),
            _ => None,
        }
    }

    pub fn apply<'t>(&self, lines: Vec<&'t [u8]>) -> Vec<&'t [u8]> {
        match self {
            Self::Last(count) => lines[lines.len().saturating_sub(*count)..].to_vec(),
            Self::Ranges(ranges) => {
                let copies =
                    |(line, number)| ranges.iter().filter(move |to| to.contains(&number)).map(move |_| line);
                lines.into_iter().zip(1..).flat_map(copies).collect()
            }
        }
    }

    fn max_lines(&self) -> usize {
        match self {
            Self::Last(count) => *count,
            Self::Ranges(ranges) => ranges
                .iter()
                .map(|range| range.end() - (range.start().max(&1) - 1))
                .fold(0, usize::saturating_add),
        }
    }
}

/// The most lines that the stages can print. `is_literal` is false if one operand may stand for many files.
pub(super) fn max_lines(stages: &[Invocation], is_literal: bool) -> usize {
    stages.iter().fold(usize::MAX, |so_far, stage| {
        let files = printed_files(stage).len();
        match (Selection::of(stage), files) {
            (Some(selection), 0) if stage.program != "cat" => selection.max_lines(),
            (Some(selection), 1) if is_literal => selection.max_lines(),
            // Each file gets a heading and a blank line.
            (Some(selection), 2..) if is_literal => {
                selection.max_lines().saturating_add(2).saturating_mul(files)
            }
            (_, 0) if !stage.under_xargs && matches!(&*stage.program, "cat" | "nl" | "cut" | "uniq") => {
                so_far
            }
            _ => usize::MAX,
        }
    })
}
