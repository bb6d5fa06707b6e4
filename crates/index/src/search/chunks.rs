//! Cuts a file into chunks: a definition each, with the lines between them in chunks of their own.

use rtk_code::{Kind, Symbol};

/// A longer stretch is cut into equal parts.
const MAX_LINES: usize = 60;

/// A range of lines, counted from 1 and inclusive.
#[derive(Debug, Clone, Default)]
pub struct Span {
    pub start_line: usize,
    pub end_line: usize,
    /// The definition that the span is, or is part of, as in `Session.renew`.
    pub symbol: String,
    pub is_test: bool,
}

/// Divides a file into spans, in order, that cover each line exactly once.
pub fn spans(symbols: &[Symbol], lines: usize) -> Vec<Span> {
    let mut spans = Vec::new();
    divide(&Span { start_line: 1, end_line: lines, ..Span::default() }, symbols, &mut spans);
    spans
}

fn divide(whole: &Span, symbols: &[Symbol], spans: &mut Vec<Span>) {
    let mut next = whole.start_line;
    for symbol in symbols.iter().filter(|symbol| stands_alone(symbol)) {
        let (start_line, end_line) = (symbol.start_line.max(next), symbol.end_line.min(whole.end_line));
        if start_line > end_line {
            continue;
        }
        add_parts(whole, next, start_line, spans);
        let dot = if whole.symbol.is_empty() { "" } else { "." };
        let is_test = whole.is_test || is_test(symbol);
        let span =
            Span { start_line, end_line, symbol: [&whole.symbol, dot, &symbol.name].concat(), is_test };
        let is_whole =
            matches!(symbol.kind, Kind::Function | Kind::Method) && end_line - start_line < MAX_LINES;
        divide(&span, if is_whole { &[] } else { &symbol.children }, spans);
        next = end_line + 1;
    }
    add_parts(whole, next, whole.end_line + 1, spans);
}

fn add_parts(whole: &Span, from: usize, before: usize, spans: &mut Vec<Span>) {
    let lines = before.saturating_sub(from);
    let parts = lines.div_ceil(MAX_LINES);
    spans.extend((0..parts).map(|part| Span {
        start_line: from + lines * part / parts,
        end_line: from + lines * (part + 1) / parts - 1,
        ..whole.clone()
    }));
}

/// Whether a symbol gets its own chunk. Short constants and fields are grouped with their neighbours.
fn stands_alone(symbol: &Symbol) -> bool {
    matches!(symbol.kind, Kind::Function | Kind::Method) || symbol.end_line >= symbol.start_line + 2
}

fn is_test(symbol: &Symbol) -> bool {
    symbol.kind == Kind::Test || symbol.kind == Kind::Module && matches!(&*symbol.name, "test" | "tests")
}

/// Every definition, including nested ones, sorted by line. `impl` blocks are skipped, as they only repeat a name.
pub fn definitions(symbols: &[Symbol]) -> Vec<&Symbol> {
    let mut all: Vec<&Symbol> = symbols.iter().collect();
    let mut next = 0;
    while let Some(&symbol) = all.get(next) {
        all.extend(&symbol.children);
        next += 1;
    }
    all.retain(|symbol| symbol.kind != Kind::Impl);
    all.sort_by_key(|symbol| symbol.line);
    all
}
