//! The coverage tables of Istanbul, c8, node and bun: every row and number, without padding or rulers.

use rtk_text::squeezed;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::indent;

pub static COVERAGE: Filter =
    Filter::new("js-coverage", parse).detected_by(|lines| lines.iter().any(|line| is_header(line)));

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let bars = |line: &str| line.matches('|').count();
    let mut columns = None;
    for (at, &line) in input.lines.iter().enumerate() {
        let is_ruler = line.starts_with("----") && line.bytes().all(|byte| matches!(byte, b'-' | b'|'));
        if is_ruler && (columns.is_some() || input.lines.get(at + 1).is_some_and(|next| is_header(next))) {
            report.noise(line);
        } else if is_header(line) || columns == Some(bars(line)) {
            columns = Some(bars(line));
            // The indentation says which folder a file is in.
            report.show(format!("{}{}", &line[..indent(line)], squeezed(line).trim_end_matches(" |")));
        } else {
            columns = None;
            report.unknown(line);
        }
    }
}

fn is_header(line: &str) -> bool {
    (line.starts_with("File ") && line.contains("| % Funcs |"))
        || (line.starts_with("file ") && line.contains("| line % |"))
}
