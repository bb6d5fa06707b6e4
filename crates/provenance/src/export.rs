//! Renders part of the graph as text, Mermaid or Graphviz. Labels hold users' text, so markup in them is escaped.

use std::collections::HashSet;

use rtk_values::arithmetic::letter;

use crate::Reason;

/// Mermaid's default limits on the size of a diagram.
const MAX_MERMAID_EDGES: usize = 500;
const MAX_MERMAID_CHARACTERS: usize = 50_000;
/// The limit for one line of a drawn label.
const MAX_LABEL_CHARACTERS: usize = 100;

/// The nodes to draw, most relevant first, so that a truncated picture is still useful.
#[derive(Debug, Default)]
pub struct Picture {
    pub figures: Vec<Figure>,
    /// How many further nodes were omitted.
    pub left_out: usize,
}

#[derive(Debug)]
pub struct Figure {
    pub id: String,
    pub value: String,
    /// The place of a raw value, or how a derived one was worked out.
    pub origin: String,
    pub stale: Option<Reason>,
    /// Empty for a raw value.
    pub parents: Vec<String>,
}

struct Edge<'a> {
    parent: &'a str,
    child: &'a str,
    letter: char,
}

impl Picture {
    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        for figure in &self.figures {
            let stale = figure.stale.map(|why| format!("  STALE: {why}")).unwrap_or_default();
            lines.push(visible(&format!("{}  {}  {}{stale}", figure.id, figure.value, figure.origin)));
            let parents = figure.parents.iter().enumerate();
            lines.extend(parents.map(|(index, parent)| format!("  {} <- {parent}", letter(index))));
        }
        lines.extend(self.note());
        joined(lines)
    }

    pub fn dot(&self) -> String {
        let mut lines =
            vec!["digraph rgt {".to_owned(), "  rankdir=LR;".into(), "  node [shape=box];".into()];
        for figure in &self.figures {
            let label: Vec<String> = figure.label().map(|line| dot_text(&line)).collect();
            let style = match (figure.parents.is_empty(), figure.stale.is_some()) {
                (true, false) => "",
                (false, false) => ", style=rounded",
                (true, true) => ", style=dashed, color=red",
                (false, true) => ", style=\"rounded,dashed\", color=red",
            };
            lines.push(format!("  \"{}\" [label=\"{}\"{style}];", figure.id, label.join("\\n")));
        }
        lines.extend(self.edges().map(|Edge { parent, child, letter }| {
            format!("  \"{parent}\" -> \"{child}\" [label=\"{letter}\"];")
        }));
        lines.extend(self.note().map(|note| format!("  left_out [shape=plaintext, label=\"{note}\"];")));
        lines.push("}".into());
        joined(lines)
    }

    pub fn mermaid(&self) -> String {
        let mut lines = vec!["graph LR".to_owned()];
        for figure in &self.figures {
            let (open, close) = if figure.parents.is_empty() { ('[', ']') } else { ('(', ')') };
            lines.push(format!("  {}{open}{}{close}", figure.id, mermaid_label(figure.label())));
            lines.extend(figure.stale.map(|_| format!("  class {} stale", figure.id)));
        }
        lines.extend(
            self.edges().map(|Edge { parent, child, letter }| format!("  {parent} -->|{letter}| {child}")),
        );
        lines.extend(self.note().map(|note| format!("  left_out[{}]", mermaid_label([note]))));
        lines.push("  classDef stale stroke:red,stroke-dasharray:4".into());
        joined(lines)
    }

    /// Leaves out the last nodes, until Mermaid will render the rest.
    pub fn fit_mermaid(&mut self) {
        while self.edges().count() > MAX_MERMAID_EDGES || self.mermaid().len() > MAX_MERMAID_CHARACTERS {
            let dropped = self.figures.len().div_ceil(10);
            self.figures.truncate(self.figures.len() - dropped);
            self.left_out += dropped;
        }
    }

    /// The edges with both ends in the picture.
    fn edges(&self) -> impl Iterator<Item = Edge<'_>> {
        let shown: HashSet<&str> = self.figures.iter().map(|figure| figure.id.as_str()).collect();
        let all = self.figures.iter().flat_map(|child| {
            let parents = child.parents.iter().enumerate();
            parents.map(|(index, parent)| Edge { parent, child: &child.id, letter: letter(index) })
        });
        all.filter(move |edge| shown.contains(edge.parent))
    }

    fn note(&self) -> Option<String> {
        (self.left_out > 0).then(|| format!("{} more not shown, see rgt graph --all", self.left_out))
    }
}

impl Figure {
    fn label(&self) -> impl Iterator<Item = String> {
        let stale = self.stale.map(|why| format!("STALE: {why}"));
        let lines = [Some(self.value.clone()), Some(self.origin.clone()), stale, Some(self.id.clone())];
        lines.into_iter().flatten().map(|line| both_ends(&visible(&line)))
    }
}

fn joined(lines: Vec<String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}

/// Replaces the characters that would break a line, control a terminal, reorder the text or be illegal in SVG.
fn visible(text: &str) -> String {
    let shown = |next: char| match next {
        _ if next.is_whitespace() => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if next.is_control() => '\u{fffd}',
        _ => next,
    };
    text.chars().map(shown).collect()
}

/// Cuts out the middle, because a location starts with its file and ends with the value's names.
fn both_ends(line: &str) -> String {
    let (length, half) = (line.chars().count(), MAX_LABEL_CHARACTERS / 2);
    if length <= MAX_LABEL_CHARACTERS {
        return line.to_owned();
    }
    line.chars().take(half).chain(['…']).chain(line.chars().skip(length - half)).collect()
}

/// Escapes a label for Graphviz, which interprets HTML entities and escapes such as `\N`.
fn dot_text(line: &str) -> String {
    line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn mermaid_label(lines: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<String> = lines.into_iter().map(|line| mermaid_text(&line)).collect();
    format!("\"{}\"", lines.join("<br>"))
}

/// Escapes a label for Mermaid, which interprets HTML, Markdown, icons and formulas. Entities stop only HTML, as
/// version 11 decodes them before it looks for other markup. A zero-width space breaks up the other kinds.
fn mermaid_text(line: &str) -> String {
    let mut text = String::new();
    // A backtick opens code whatever follows it, so it is replaced by a look-alike.
    let line = line.replace('`', "ˋ");
    for (at, next) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + next.len_utf8()..]);
        // Mermaid takes `direction TB` as a statement even inside a label.
        let is_plain_space = next == ' ' && !before.ends_with("direction");
        if is_plain_space || next.is_alphanumeric() || ".,_+-*/^=()…".contains(next) {
            text.push(next);
        } else {
            text += &format!("#{};", u32::from(next));
        }
        let may_start_markup = match next {
            '_' => !before.ends_with(char::is_alphanumeric),
            'w' | 'W' => after.starts_with('.'),
            // `ﬂ` and `¶` start Mermaid's internal placeholders for entities.
            _ => "*~\\]@:$<ﬂ¶".contains(next),
        };
        if may_start_markup && !after.starts_with(' ') {
            text += "#65279;";
        }
    }
    text
}
