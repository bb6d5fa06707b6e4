//! Two lines on what a file is and what it holds.

use std::io::BufRead;
use std::path::Path;

use rtk_code::{Kind, Outline, Symbol};
use rtk_data::ReadError;
use rtk_data::digest::Format;
use rtk_text::counted;

use crate::document::Document;
use crate::{Input, Reading, code, digest};

const MAX_NAMES: usize = 6;
const MAX_IMPORTS: usize = 4;
const MAX_QUOTED_CHARS: usize = 200;

pub fn summary(reading: &Reading, path: &Path) -> anyhow::Result<[String; 2]> {
    let mut input = Input::open(path)?;
    if let Err(binary) = input.text.detect()? {
        let size = counted(input.measure()? as usize, "byte");
        return Ok([format!("{}, {size}", binary.kind), "It is not text.".into()]);
    }
    let size = |lines, input: &Input| {
        let encoding = input.text.foreign_encoding().map(|encoding| format!(" in {}", encoding.name()));
        counted(lines, "line") + &encoding.unwrap_or_default()
    };
    if let Some(format) = Format::of(path) {
        reading.view.sample_input(input.text.fill_buf()?);
        let made = match digest::digest(reading, path, format, &mut input.text) {
            Ok(made) => made,
            Err(ReadError::Syntax(error)) => {
                return Ok([format.name().into(), format!("It does not parse: {error}")]);
            }
            Err(ReadError::Io(error)) => return Err(error.into()),
        };
        reading.view.count_input(made.bytes, made.redactions);
        let about = excerpt(&made.digest.lines().map(str::trim).collect::<Vec<_>>().join("; "));
        return Ok([format!("{}, {}", format.name(), size(made.lines, &input)), about]);
    }
    let document = Document::new(reading, path, &input.rest()?);
    reading.view.sample_input(document.text.as_bytes());
    reading.view.count_input(document.text.len(), document.redactions);
    let size = size(document.lines().count(), &input);
    let outline = document.outline();
    let language = document.language().map_or("text", |language| language.name());
    Ok([format!("{language}, {size}{}", inventory(&outline)), about(&document, &outline)])
}

/// `; 3 functions, 1 class; imports os, re`
fn inventory(outline: &Outline) -> String {
    let mut counts: Vec<(Kind, usize)> = Vec::new();
    for symbol in code::all(&outline.symbols).into_iter().filter(|symbol| symbol.kind != Kind::Impl) {
        match counts.iter_mut().find(|(kind, _)| *kind == symbol.kind) {
            Some((_, count)) => *count += 1,
            None => counts.push((symbol.kind, 1)),
        }
    }
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let counts: Vec<_> = (counts.iter())
        .map(|&(kind, count)| match kind {
            Kind::Class if count > 1 => format!("{count} classes"),
            Kind::Property if count > 1 => format!("{count} properties"),
            _ => counted(count, kind.name()),
        })
        .collect();
    let mut text = String::new();
    if !counts.is_empty() {
        text += &format!("; {}{}", counts.join(", "), if outline.by_pattern { " (by pattern)" } else { "" });
    }
    if outline.has_errors {
        text += "; not fully parsed";
    }
    if !outline.imports.is_empty() {
        text += &format!("; imports {}", first_few(&outline.imports, MAX_IMPORTS));
    }
    text
}

/// The file's own first sentence, and its longest definitions, which are likeliest to be its point.
fn about(document: &Document, outline: &Outline) -> String {
    let mut symbols: Vec<&Symbol> = outline.symbols.iter().collect();
    // A namespace or class that holds everything says less than its members do.
    while let [only] = symbols[..]
        && !only.children.is_empty()
    {
        symbols = only.children.iter().collect();
    }
    symbols.retain(|symbol| symbol.kind != Kind::Impl);
    symbols.sort_by_key(|symbol| std::cmp::Reverse(symbol.end_line - symbol.start_line));
    let mut seen = std::collections::HashSet::new();
    let names: Vec<_> =
        symbols.iter().map(|symbol| symbol.name.clone()).filter(|name| seen.insert(name.clone())).collect();
    let defines = (!names.is_empty()).then(|| format!("Defines {}", first_few(&names, MAX_NAMES)));
    let sentence = outline.summary.as_deref().map(|summary| excerpt(summary.trim_end_matches('.')) + ".");
    match sentence.into_iter().chain(defines).collect::<Vec<_>>() {
        parts if !parts.is_empty() => parts.join(" "),
        _ => match document.lines().map(str::trim).find(|line| !line.is_empty()) {
            Some(line) => format!("Starts with: {}", excerpt(line)),
            None => "It is blank.".into(),
        },
    }
}

fn first_few(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

fn excerpt(text: &str) -> String {
    rtk_text::shortened(text, MAX_QUOTED_CHARS).replace(['\r', '\n'], " ")
}
