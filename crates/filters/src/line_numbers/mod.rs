//! Thins the line numbers that a tool has put before a file's lines. The lines between two numbers are bare source.

mod definition;
mod shell;

use std::fmt::Write;

pub(crate) use definition::starts_definition;
pub(crate) use shell::Numbering;
pub use shell::thin_view;

use crate::text::{split_digits, starts_with_any};

/// No line is further than this from the last number above it.
pub(crate) const MAX_BARE_LINES: usize = 9;
/// How rtk's markers, clients' notes and tools' headers begin.
const NOTE_OPENINGS: &[&str] = &["[", "(", "<", "==", "--", "…", "..."];

/// How a tool writes a line's number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gutter {
    /// `    12⇥`, from `cat -n` and `nl`. The padding tells it from a table's first column.
    Padded,
    /// `12⇥`
    Tab,
    /// `12→`
    Arrow,
    /// `12: `
    Colon,
    /// `12|`
    Bar,
}

impl Gutter {
    /// The gutter of a line that is known to have one.
    pub fn of(line: &str) -> Option<Self> {
        [Self::Tab, Self::Arrow, Self::Colon, Self::Bar].into_iter().find(|it| it.split(line).is_some())
    }

    /// A line's number and its text.
    pub fn split(self, line: &str) -> Option<(usize, &str)> {
        let (digits, rest) = split_digits(line.trim_start_matches(' '));
        if self == Self::Padded && !(line.starts_with(' ') && line.len() - rest.len() == 6) {
            return None;
        }
        Some((digits.parse::<u32>().ok()? as usize, rest.strip_prefix(self.separator())?))
    }

    fn separator(self) -> &'static str {
        match self {
            Self::Padded | Self::Tab => "\t",
            Self::Arrow => "→",
            Self::Colon => ": ",
            Self::Bar => "|",
        }
    }
}

/// Keeps the numbers of each run's first and last line, of definitions, of lines that could be misread without one,
/// and of every tenth line at least. Lines without a gutter stay as they are.
///
/// The caller must know that a tool added the numbers, and decides whether the saving is worth a view.
pub fn thin_line_numbers(text: &str, gutter: Gutter) -> String {
    let lines: Vec<_> = text.split_inclusive('\n').map(|line| (line, gutter.split(line))).collect();
    let numbered = || lines.iter().enumerate().filter_map(|(at, (_, split))| Some((at, (*split)?.0)));
    // As in `10`, `---`, `12`: once bare lines are source, that rule would pass for line 11.
    let hides_a_gap = |((at, from), (next, to)): ((usize, usize), (usize, usize))| {
        next > at + 1 && to == from + (next - at)
    };
    if numbered().zip(numbered().skip(1)).any(hides_a_gap) {
        return text.into();
    }
    let number_at = |at: usize| Some(lines.get(at)?.1?.0);
    let (mut view, mut bare_lines) = (String::with_capacity(text.len()), 0);
    for (at, &(line, split)) in lines.iter().enumerate() {
        let Some((number, source)) = split else {
            view.push_str(line);
            continue;
        };
        let follows = at.checked_sub(1).and_then(number_at).is_some_and(|above| above + 1 == number);
        let is_inner = follows && number_at(at + 1) == Some(number + 1);
        if is_inner && may_be_bare(source, bare_lines) {
            view.push_str(source);
            bare_lines += 1;
        } else {
            view.push_str(line.trim_start_matches(' '));
            bare_lines = 0;
        }
    }
    view
}

/// Whether a line needs no number, when it follows this many others without one.
pub fn may_be_bare(source: &str, bare_above: usize) -> bool {
    bare_above < MAX_BARE_LINES && !could_be_misread(source) && !starts_definition(source)
}

fn could_be_misread(source: &str) -> bool {
    source.trim_start().starts_with(|c: char| c.is_ascii_digit()) || starts_with_any(source, NOTE_OPENINGS)
}

/// The output of `cat -n` or `nl` that `view` was thinned from. `None` if it is no such view.
pub fn restore_line_numbers(view: &str) -> Option<String> {
    let lines: Vec<_> = view.split_inclusive('\n').collect();
    let mut numbered: Vec<_> = lines.iter().map(|line| Gutter::Tab.split(line)).collect();
    let shown: Vec<_> =
        numbered.iter().enumerate().filter_map(|(at, split)| Some((at, (*split)?.0))).collect();
    for (&(at, from), &(next, to)) in shown.iter().zip(shown.iter().skip(1)) {
        if to == from + (next - at) {
            (at + 1..next).for_each(|bare| numbered[bare] = Some((from + (bare - at), lines[bare])));
        }
    }
    let mut text = String::new();
    for (line, split) in lines.into_iter().zip(numbered) {
        match split {
            Some((number, source)) => _ = write!(text, "{number:>6}\t{source}"),
            None => text.push_str(line),
        }
    }
    (text != view && thin_line_numbers(&text, Gutter::Padded) == view).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(from: usize, lines: &[&str]) -> String {
        lines.iter().zip(from..).map(|(line, number)| format!("{number:>6}\t{line}\n")).collect()
    }

    #[test]
    fn the_ends_definitions_and_lines_that_look_like_numbers_or_markers_keep_theirs() {
        let lines = ["import os", "", "def total():", "\treturn [", "  7: 8,", "[exit 1]", "  ]", "x = 1"];
        assert_eq!(
            thin_line_numbers(&numbered(5, &lines), Gutter::Padded),
            "5\timport os\n\n7\tdef total():\n\treturn [\n9\t  7: 8,\n10\t[exit 1]\n  ]\n12\tx = 1\n"
        );
    }

    #[test]
    fn other_output_never_passes_for_the_lines_of_a_gap() {
        let text = numbered(1, &["a"; 10]) + "next part\n" + &numbered(12, &["b"; 10]);
        assert_eq!(thin_line_numbers(&text, Gutter::Padded), text);
    }

    #[test]
    fn a_table_of_ids_is_not_the_output_of_nl() {
        for first in [1, 100_000] {
            let table: String = (first..first + 30).map(|id| format!("{id}\tname\n")).collect();
            assert_eq!(thin_line_numbers(&table, Gutter::Padded), table);
        }
    }

    #[test]
    fn every_number_is_true_and_the_source_can_be_recovered() {
        const LINES: &[&str] = &[
            "",
            " ",
            "\tx()",
            "x\r",
            "12\ty",
            "     3\tz",
            "4: é",
            "fn f() {",
            "}",
            "[lines 1-2]",
            "\t",
            "a",
        ];
        let mut dice = fastrand::Rng::with_seed(15);
        let mut thinned = 0;
        for _ in 0..500 {
            let mut text = String::new();
            for _ in 0..dice.usize(1..4) {
                let lines: Vec<_> =
                    (0..dice.usize(1..60)).map(|_| LINES[dice.usize(..LINES.len())]).collect();
                text += &numbered(dice.usize(1..80), &lines);
                text += &"other output\n".repeat(dice.usize(..3));
            }
            let view = thin_line_numbers(&text, Gutter::Padded);
            assert_eq!(restore_line_numbers(&view).as_ref().unwrap_or(&view), &text);
            let mut bare_lines = 0;
            for (shown, line) in view.split('\n').zip(text.split('\n')) {
                let Some((number, source)) = Gutter::Padded.split(line) else { continue };
                match Gutter::of(shown) {
                    Some(gutter) => {
                        assert_eq!(gutter.split(shown), Some((number, source)));
                        bare_lines = 0;
                    }
                    None => {
                        assert_eq!(shown, source);
                        bare_lines += 1;
                    }
                }
                assert!(bare_lines < 10);
            }
            thinned += usize::from(view != text);
        }
        assert!(thinned > 450);
    }
}
