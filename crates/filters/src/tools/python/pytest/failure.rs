//! The body of one pytest failure, in any `--tb` style: where, the failing statement, and the error.

use std::borrow::Cow;

use crate::generic;
use crate::report::{Layout, Report};
use crate::shapes::stack::{Frame, Owner, Raised, Stack};
use crate::text::{is_carets, is_number, ruled, starts_with_any};
use crate::tools::python::{traceback, warnings};

/// A frame's arguments are shown only up to this length.
const MAX_ARGUMENT_BYTES: usize = 120;
const MAX_STATEMENT_LINES: usize = 8;
const ADVICE: &[&str] = &[
    "Hint: make sure your test modules/packages have valid Python names.",
    "ImportError while importing test module ",
    ">       use 'pytest --fixtures [testpath]' for help on them.",
];

pub fn read<'a>(lines: &[&'a str], title: &str, report: &mut Report<'a>) {
    let is_captured = |line: &&str| ruled(line, '-').is_some_and(|title| title.starts_with("Captured "));
    let (trace, captured) = lines.split_at(lines.iter().position(is_captured).unwrap_or(lines.len()));
    let mut body = Body { title, frames: Vec::new(), report: report.draft() };
    body.read(trace);
    // `--tb=native` prints Python's own traceback.
    body.report.reread(traceback::collapse_test_body);
    report.append(body.report);

    let mut output = report.draft();
    for &line in captured {
        match ruled(line, '-') {
            Some(heading) if is_captured(&line) => output.show(format!("{heading}:")),
            _ => output.unknown(line),
        }
    }
    output.reread(traceback::collapse);
    output.reread(warnings::collapse);
    output.reread(generic::collapse);
    report.append(output);
}

struct Body<'t, 'a> {
    title: &'t str,
    /// The stack that is being read.
    frames: Vec<Frame<'a>>,
    report: Report<'a>,
}

impl<'a> Body<'_, 'a> {
    fn read(&mut self, lines: &[&'a str]) {
        let (mut start, mut at) = (0, 0);
        while let Some(&line) = lines.get(at) {
            let before = &lines[start..at];
            at += 1;
            match location(line) {
                Some((place, function)) if function.starts_with("in ") => {
                    self.message(before);
                    let length = lines[at..].iter().take_while(|line| line.starts_with("    ")).count();
                    let mut frame = frame(place, line.into());
                    self.statement(&lines[at..at + length], &mut frame);
                    self.frames.push(frame);
                    at += length;
                }
                Some((place, raised)) if !raised.contains(' ') => match before.iter().position(is_marked) {
                    Some(marked) => self.long_frame(place, raised, before, marked),
                    None => self.message(&lines[start..at]),
                },
                _ if line.starts_with("_ _ _ _ ") && line.chars().all(|c| c == '_' || c == ' ') => {
                    self.message(before);
                    self.report.noise(line);
                }
                _ if line.ends_with(" exception:") || line.ends_with(" exception occurred:") => {
                    self.message(&lines[start..at]);
                }
                _ => continue,
            }
            start = at;
        }
        self.message(&lines[start..]);
        self.end_stack();
    }

    /// Parses a `--tb=long` frame: arguments, source down to the line marked `>`, the error, then the place.
    fn long_frame(&mut self, place: &'a str, raised: &str, lines: &[&'a str], marked: usize) {
        let is_source = |line: &&&str| line.is_empty() || line.starts_with("    ");
        let source_start = marked - lines[..marked].iter().rev().take_while(is_source).count();
        let source = &lines[source_start..marked];
        let rest = &lines[marked..];
        let (statement, error) =
            rest.split_at(rest.iter().position(|line| is_error(line)).unwrap_or(rest.len()));

        let mut heading = place.to_owned();
        if let Some(function) =
            source.iter().find_map(|line| defined(line)).filter(|name| !self.title.contains(name))
        {
            heading = format!("{place}: in {function}");
        }
        if raised != "AssertionError" && !raised.is_empty() && !error.iter().any(|line| line.contains(raised))
        {
            heading = format!("{heading}: {raised}");
        }
        let mut frame = frame(place, heading.into());
        for &line in &lines[..source_start] {
            if is_filler(line) {
                self.report.noise(line);
            } else if is_argument(line) {
                match self.useful_arguments(line, frame.owner) {
                    Some(arguments) => frame.lines.push(arguments.into()),
                    None if !self.report.may_omit => frame.lines.push(line.into()),
                    None => self.report.omit(1),
                }
            } else {
                frame.lines.push(line.into());
            }
        }
        // The test's own signature only repeats its name and the arguments above it.
        let is_signature =
            |line: &str| line.ends_with("):") && defined(line).is_some_and(|name| self.title.contains(name));
        let source = source.iter().copied().filter(|line| !line.trim().is_empty() && !is_signature(line));
        if self.report.may_omit {
            self.report.omit(source.count());
        } else {
            frame.lines.extend(source.map(Cow::from));
        }
        self.statement(statement, &mut frame);
        self.frames.push(frame);
        self.message(error);
    }

    /// The arguments of a user's frame, without an opaque `self`, if they are short.
    fn useful_arguments(&self, line: &'a str, owner: Owner) -> Option<&'a str> {
        let arguments = match line.strip_prefix("self = <") {
            Some(rest) if rest.contains(" object at 0x") || rest.contains(" testMethod=") => {
                rest.split_once(">, ")?.1
            }
            _ => line,
        };
        let is_opaque = arguments.contains(" at 0x") && arguments.matches(" = ").count() == 1;
        let max_bytes =
            if self.report.layout == Layout::Dense { MAX_ARGUMENT_BYTES / 2 } else { MAX_ARGUMENT_BYTES };
        (owner == Owner::User && !is_opaque && arguments.len() <= max_bytes).then_some(arguments)
    }

    fn statement(&mut self, lines: &[&'a str], frame: &mut Frame<'a>) {
        let (mut shown, mut left_out) = (0, 0);
        for &line in lines {
            if line.trim().is_empty() || is_carets(line) {
                self.report.noise(line);
            } else if self.report.may_omit && shown >= MAX_STATEMENT_LINES && line.starts_with("    ") {
                left_out += 1;
            } else {
                shown += 1;
                frame.lines.push(line.into());
            }
        }
        if left_out > 0 {
            self.report.omit(left_out);
            frame.lines.push(format!("[… {left_out} lines]").into());
        }
    }

    /// Shows the text between frames. The error's lines lose their common indentation.
    fn message(&mut self, lines: &[&'a str]) {
        let mut indent = None;
        for &line in lines {
            if is_filler(line) {
                self.report.noise(line);
                continue;
            }
            self.end_stack();
            if line.starts_with(">       available fixtures: ") || is_remote_step(line) {
                self.report.omit_line(line);
                continue;
            }
            if !is_error(line) {
                self.report.unknown(ruled(line, '!').unwrap_or(line));
                continue;
            }
            let text = &line[1..];
            let own = text.len() - text.trim_start_matches(' ').len();
            if is_redundant(text.trim()) {
                self.report.noise(line);
            } else {
                self.report.show(format!("E {}", &text[own.min(*indent.get_or_insert(own))..]));
            }
        }
    }

    fn end_stack(&mut self) {
        Stack { frames: std::mem::take(&mut self.frames), raised: Raised::Last }.render(&mut self.report);
    }
}

fn frame<'a>(place: &str, heading: Cow<'a, str>) -> Frame<'a> {
    Frame { lines: vec![heading], owner: traceback::owner(place) }
}

/// The place, and what follows it, in `path:12: in function`, `path:12: KeyError` or `path:12: `.
fn location(line: &str) -> Option<(&str, &str)> {
    let (place, rest) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
    let (path, number) = place.rsplit_once(':')?;
    let is_path = path.starts_with('<') || (path.contains('.') && !path.contains(" = "));
    (is_number(number) && is_path && !starts_with_any(line, &[" ", "E ", "> "]))
        .then_some((place, rest.trim_end()))
}

fn is_marked(line: &&str) -> bool {
    line.starts_with(">   ")
}

fn is_error(line: &str) -> bool {
    line == "E" || line.starts_with("E  ")
}

/// Whether the line explains a value three or more calls away from the compared value.
fn is_remote_step(line: &str) -> bool {
    let step = line.strip_prefix("E  ").and_then(|text| text.trim_start().strip_prefix("+      "));
    step.is_some_and(|step| starts_with_any(step.trim_start(), &["where ", "and "]) && step.contains(" = "))
}

fn is_filler(line: &str) -> bool {
    line.trim().is_empty()
        || line == "Traceback:"
        || starts_with_any(line, ADVICE)
        || (line.starts_with("[gw") && line.contains(" -- Python "))
}

fn is_argument(line: &str) -> bool {
    line.split_once(" = ").is_some_and(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

fn defined(line: &str) -> Option<&str> {
    let code = line.trim_start();
    Some(code.strip_prefix("async ").unwrap_or(code).strip_prefix("def ")?.split_once('(')?.0)
}

/// Advice on flags, and explanations such as `+ where Decimal('1') = Decimal('1')`.
fn is_redundant(text: &str) -> bool {
    let explained = text
        .strip_prefix('+')
        .map(str::trim_start)
        .and_then(|text| text.strip_prefix("where ").or_else(|| text.strip_prefix("and ")));
    text.is_empty()
        || matches!(text, "Use -v to get more diff" | "Use -v to get the full diff")
        || (text.starts_with("Omitting ") && text.ends_with(" identical items, use -vv to show"))
        || explained
            .and_then(|text| text.split_once(" = "))
            .is_some_and(|(value, code)| value.trim_start() == code)
}
