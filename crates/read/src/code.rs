//! The views that come from a syntax tree: outline, symbols, one definition, and the reduced levels.

use rtk_code::{Language, Level, Outline, Symbol};
use rtk_text::counted;

use super::document::Document;
use super::window::{Row, Window};

/// Of the JSON that `--symbols` prints.
const SYMBOLS_VERSION: u32 = 1;
const MAX_SUGGESTIONS: usize = 5;

pub fn outline(document: &Document, window: Window) -> String {
    let outline = document.outline();
    let mut rows = Vec::new();
    add_rows(&within(&outline.symbols, window), 0, &mut rows);
    let language = document.language().map(|language| format!("{}, ", language.name())).unwrap_or_default();
    let advice = match rows.is_empty() {
        true => "no definitions found; text: --level none",
        false => "text: --symbol NAME, or --from N --to M",
    };
    let size = counted(document.lines().count(), "line");
    format!("[outline{}: {language}{size}; {advice}]\n", caveat(&outline))
        + &window.unnumbered().render(&rows)
}

fn caveat(outline: &Outline) -> &'static str {
    match outline {
        Outline { by_pattern: true, .. } => " by pattern, may be inexact",
        Outline { has_errors: true, .. } => " of a partial parse, may be incomplete",
        _ => "",
    }
}

fn add_rows(symbols: &[Symbol], depth: usize, rows: &mut Vec<Row>) {
    for symbol in symbols {
        let text = format!("{}{} {}", "  ".repeat(depth), span(symbol), symbol.signature);
        rows.push(Row { number: None, text });
        add_rows(&symbol.children, depth + 1, rows);
    }
}

fn span(symbol: &Symbol) -> String {
    let (first, last) = (symbol.start_line, symbol.end_line);
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

fn within(symbols: &[Symbol], window: Window) -> Vec<Symbol> {
    let inside = symbols.iter().filter(|symbol| window.overlaps(symbol.start_line, symbol.end_line));
    inside.map(|symbol| Symbol { children: within(&symbol.children, window), ..symbol.clone() }).collect()
}

pub fn symbols(document: &Document, window: Window) -> String {
    let outline = document.outline();
    let json = serde_json::json!({
        "version": SYMBOLS_VERSION,
        "file": document.path.to_string_lossy(),
        "language": document.language().map(Language::name),
        "lines": document.lines().count(),
        "by_pattern": outline.by_pattern,
        "has_errors": outline.has_errors,
        "symbols": within(&outline.symbols, window),
    });
    format!("{json}\n")
}

/// Each definition of that name. The error names the nearest.
pub fn symbol(
    document: &Document,
    name: &str,
    level: Option<Level>,
    window: Window,
) -> Result<String, String> {
    let outline = document.outline();
    let found = outline.find(name);
    if found.is_empty() {
        let hint = match nearest(&outline, name).join(", ") {
            names if names.is_empty() => "no definitions found".into(),
            names => format!("nearest: {names}"),
        };
        return Err(format!("no symbol `{name}` in the outline{}; {hint}", caveat(&outline)));
    }
    let (lines, reduction) = match level.zip(document.language()) {
        Some((level, language)) => {
            (document.reduced(language, level), format!(", {}; text: --level none", reduction(level)))
        }
        None => ((1..).zip(document.lines().map(String::from)).collect(), String::new()),
    };
    let total = document.lines().count();
    let views = found.iter().filter(|(_, symbol)| window.overlaps(symbol.start_line, symbol.end_line));
    let views: Vec<String> = (views.map(|(qualified, symbol)| {
        let start = lines.partition_point(|&(number, _)| number < symbol.start_line);
        let end = lines.partition_point(|&(number, _)| number <= symbol.end_line);
        let noun = if symbol.start_line == symbol.end_line { "line" } else { "lines" };
        format!("[{qualified}: {noun} {} of {total}{reduction}{}]\n", span(symbol), found_by(&outline))
            + &window.render(&rows(&lines[start..end.max(start)], window))
    }))
    .collect();
    if views.is_empty() {
        let spans: Vec<_> = found.iter().map(|(_, symbol)| span(symbol)).collect();
        return Err(format!("`{name}` lies outside that range, at {}", spans.join(", ")));
    }
    Ok(views.concat())
}

fn found_by(outline: &Outline) -> String {
    match caveat(outline) {
        "" => String::new(),
        caveat => format!("; from an outline{caveat}"),
    }
}

/// Names that hold the wanted one come first, then those that are spelled most like it.
fn nearest(outline: &Outline, wanted: &str) -> Vec<String> {
    let wanted = wanted.rsplit(['.', ':']).next().unwrap_or(wanted).to_lowercase();
    let mut ranked: Vec<(f32, &Symbol)> = (all(&outline.symbols).into_iter())
        .map(|symbol| {
            let name = symbol.name.to_lowercase();
            let likeness = similar::TextDiff::from_chars(&name, &wanted).ratio();
            (likeness + f32::from(name.contains(&wanted)) / 2.0, symbol)
        })
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = ranked.iter().take(MAX_SUGGESTIONS);
    best.map(|(_, symbol)| format!("{} ({})", symbol.name, span(symbol))).collect()
}

/// Every symbol at any depth, a parent before its children.
pub fn all(symbols: &[Symbol]) -> Vec<&Symbol> {
    symbols.iter().flat_map(|symbol| std::iter::once(symbol).chain(all(&symbol.children))).collect()
}

pub fn reduced(document: &Document, language: Language, level: Level, window: Window) -> String {
    let rows = rows(&document.reduced(language, level), window);
    if rows.iter().map(|row| row.text.as_str()).eq(document.lines()) {
        return window.render(&rows);
    }
    let total = counted(document.lines().count(), "line");
    format!("[{}: {} of {total}; text: --level none]\n", reduction(level), rows.len()) + &window.render(&rows)
}

fn reduction(level: Level) -> &'static str {
    match level {
        Level::Minimal => "without comments",
        Level::Aggressive => "signatures only",
    }
}

fn rows(lines: &[(usize, String)], window: Window) -> Vec<Row> {
    let inside = lines.iter().filter(|&&(number, _)| window.overlaps(number, number));
    inside.map(|(number, text)| Row { number: Some(*number), text: text.clone() }).collect()
}
