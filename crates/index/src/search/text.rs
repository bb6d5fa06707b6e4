//! A search's answer as text: `path:line`, the definition there with its span, then numbered lines.

use super::Hit;
use rtk_text::is_hidden;

pub fn render(hits: &[Hit]) -> String {
    let mut lines = Vec::new();
    for hit in hits {
        let path = hit.path.replace(is_hidden, "\u{fffd}");
        for snippet in &hit.snippets {
            let (start, end) = (snippet.start_line, snippet.end_line);
            let first = snippet.lines.first().map_or(start, |line| line.number);
            let symbol = snippet.symbol.as_ref().map_or(String::new(), |symbol| format!(" {symbol}"));
            lines.push(format!("{path}:{first}{symbol} ({start}-{end})"));
            lines.extend(snippet.lines.iter().map(|line| format!("  {}:{}", line.number, line.text)));
        }
    }
    if lines.is_empty() {
        "no matches: try other words, or grep for a literal".into()
    } else {
        lines.join("\n")
    }
}
