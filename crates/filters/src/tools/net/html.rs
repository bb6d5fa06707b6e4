//! A web page as its text, links and form fields.

use crate::report::Report;

const BLOCKS: &str = "address article aside blockquote body br caption dd details div dl dt fieldset figcaption figure \
                      footer form h1 h2 h3 h4 h5 h6 head header hr li main nav ol option p pre section summary table \
                      textarea title tr ul";
const MAX_ENTITY_BYTES: usize = 10;

/// The page that the text starts with, and what follows it.
pub fn split_page(text: &str) -> Option<(&str, &str)> {
    let starts_with =
        |start: &str| text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
    if !starts_with("<!doctype html") && !starts_with("<html") {
        return None;
    }
    Some(text.split_at(after_closing(text, "html").unwrap_or(text.len())))
}

/// Where the element's closing tag ends.
fn after_closing(text: &str, name: &str) -> Option<usize> {
    text.match_indices("</").find_map(|(at, _)| {
        let (found, rest) = text[at + 2..].split_at_checked(name.len())?;
        (found.eq_ignore_ascii_case(name) && rest.starts_with('>')).then_some(text.len() - rest.len() + 1)
    })
}

pub fn show(markup: &str, report: &mut Report) {
    let mut page = Page::default();
    let mut rest = markup;
    while let Some(at) = rest.find('<') {
        page.add_text(&rest[..at]);
        rest = &rest[at..];
        if !rest[1..].starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c)) {
            page.add_text("<");
            rest = &rest[1..];
            continue;
        }
        // Markup that is never closed was cut off, and what follows may be anything.
        let Some(after) = page.add_markup(rest) else {
            page.end_line();
            page.preformatted = true;
            break;
        };
        rest = after;
    }
    page.add_text(rest);
    page.end_line();
    page.lines.into_iter().for_each(|line| report.show(line));
    report.omit_marked(markup.lines().count(), "HTML markup, styles and inline scripts");
}

#[derive(Default)]
struct Page<'t> {
    lines: Vec<String>,
    line: String,
    /// The prefix for the line's first word: `# `, `- `.
    prefix: String,
    link: Option<&'t str>,
    preformatted: bool,
}

impl<'t> Page<'t> {
    /// Reads the tag, comment or hidden element that the text starts with, and returns what follows it.
    fn add_markup(&mut self, text: &'t str) -> Option<&'t str> {
        if text.starts_with("<!--") {
            return Some(text.split_once("-->")?.1);
        }
        let end = tag_end(text)?;
        let (tag, rest) = (&text[1..end], &text[end + 1..]);
        let name =
            tag.trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next()?;
        let (name, opens) = (name.to_ascii_lowercase(), !tag.starts_with('/'));
        if BLOCKS.split(' ').any(|block| block == name) && !(self.preformatted && name == "div" && opens) {
            self.end_line();
        }
        match (name.as_str(), opens) {
            ("script" | "style" | "svg", true) if !tag.ends_with('/') => {
                self.add_element("script", tag, &["src"]);
                return Some(&rest[after_closing(rest, &name)?..]);
            }
            ("pre" | "textarea", _) => self.preformatted = opens,
            ("title", true) => self.prefix = "title: ".into(),
            ("li", true) => self.prefix = "- ".into(),
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", true) => {
                self.prefix = "#".repeat(usize::from(name.as_bytes()[1] - b'0')) + " ";
            }
            ("title" | "li" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6", false) => self.prefix.clear(),
            ("td" | "th", true) if !self.line.is_empty() => self.add_text(" | "),
            ("a", true) => self.link = attribute(tag, "href").filter(|target| !target.starts_with('#')),
            ("a", false) => {
                if let Some(target) = self.link.take().filter(|_| !self.preformatted) {
                    self.add_text(&format!(" ({target}) "));
                }
            }
            ("img", true) => self.add_element("img", tag, &["alt"]),
            ("iframe", true) => self.add_element("iframe", tag, &["src"]),
            ("form", true) => self.add_element("form", tag, &["method", "action"]),
            ("input" | "select", true) => self.add_element(&name, tag, &["type", "name", "value"]),
            ("meta", true)
                if attribute(tag, "name") == Some("description")
                    || attribute(tag, "http-equiv") == Some("refresh") =>
            {
                self.add_element("meta", tag, &["content"]);
            }
            ("button" | "label", _) if !self.preformatted => self.add_text(" "),
            _ => {}
        }
        Some(rest)
    }

    fn add_element(&mut self, name: &str, tag: &str, attributes: &[&str]) {
        let spelled = |key: &&str| Some(format!("{key}={}", attribute(tag, key)?));
        let values: Vec<_> = attributes.iter().filter_map(spelled).collect();
        if !values.is_empty() {
            self.add_text(&format!(" [{name} {}] ", values.join(" ")));
        }
    }

    fn add_text(&mut self, mut text: &str) {
        while let Some(first) = text.chars().next() {
            let (character, length) = entity(text).unwrap_or((first, first.len_utf8()));
            text = &text[length..];
            match character {
                '\n' if self.preformatted => self.lines.push(std::mem::take(&mut self.line)),
                _ if self.preformatted || !character.is_whitespace() => {
                    self.line.push_str(&std::mem::take(&mut self.prefix));
                    self.line.push(character);
                }
                _ if self.line.is_empty() || self.line.ends_with(' ') => {}
                _ => self.line.push(' '),
            }
        }
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        if !line.trim().is_empty() {
            self.lines.push(line.trim_end().to_owned());
        }
    }
}

/// A `>` inside an attribute's quotes does not end the tag.
fn tag_end(text: &str) -> Option<usize> {
    let (mut quote, mut previous) = (None, b'<');
    text.bytes().position(|byte| {
        match quote {
            Some(open) if byte == open => quote = None,
            None if previous == b'=' && matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => {}
        }
        previous = byte;
        byte == b'>' && quote.is_none()
    })
}

fn attribute<'t>(tag: &'t str, name: &str) -> Option<&'t str> {
    let value = tag.match_indices(name).find_map(|(at, _)| {
        tag[at + name.len()..].strip_prefix('=').filter(|_| tag[..at].ends_with(char::is_whitespace))
    })?;
    let value = match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].split(quote).next(),
        _ => value.split_whitespace().next(),
    };
    value.filter(|value| !value.is_empty())
}

/// The character that the text's first entity stands for, and the entity's length.
fn entity(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix('&')?;
    let name = &rest[..rest.bytes().take(MAX_ENTITY_BYTES).position(|byte| byte == b';')?];
    let character = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" | "ldquo" | "rdquo" => '"',
        "apos" | "lsquo" | "rsquo" => '\'',
        "nbsp" => ' ',
        "ndash" => '–',
        "mdash" => '—',
        "hellip" => '…',
        "copy" => '©',
        _ => {
            let number = name.strip_prefix('#')?;
            let code =
                number.strip_prefix(['x', 'X']).map_or(number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)
                .filter(|character| !character.is_control() || character.is_whitespace())?
        }
    };
    Some((character, name.len() + 2))
}
