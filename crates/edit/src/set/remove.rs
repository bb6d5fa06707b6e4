//! Takes a key or an item out, and leaves the comments around it.

use std::ops::Range;

use super::key::{self, Step};
use super::tree::{Form, Node};
use super::{SetError, Syntax};

const BLANKS: [char; 2] = [' ', '\t'];

/// The text without the value at `key`; the same text if there is none.
pub fn remove(text: &str, syntax: Syntax, key: &str) -> Result<String, SetError> {
    if let Some(body) = text.strip_prefix('\u{feff}') {
        return Ok(format!("\u{feff}{}", remove(body, syntax, key)?));
    }
    let before = syntax.parse(text)?;
    let place = key::locate(text, &before, &key::parse(key)?)?;
    let ([.., parent, node], Some((step, parent_route)), []) =
        (&place.nodes[..], place.route.split_last(), place.missing())
    else {
        return Ok(text.into());
    };
    let key = key::display(&place.route);
    if node.form != Form::Inline {
        return Err(SetError::Spread { key });
    }
    let container = place.nodes.iter().rev().skip(1).find(|node| node.form != Form::Implied);
    let edited = match container.filter(|container| container.form == Form::Inline) {
        Some(_) => without_item(text, parent, node),
        None => without_line(text, written(text, parent, node)),
    };

    let is_sound = |after: &Node| match step {
        Step::Name(_) => after.at(&place.route).is_none() && after.equals(&before, &place.route),
        Step::Index(_) => {
            let is_shorter = |list: &Node| list.items().len() + 1 == parent.items().len();
            after.at(parent_route).is_some_and(is_shorter) && after.equals(&before, parent_route)
        }
    };
    syntax.parse(&edited).ok().filter(is_sound).map(|_| edited).ok_or(SetError::SideEffect { key })
}

/// Takes an item out of brackets, with its comma. This undoes an insertion to the byte, which uninstalling relies on.
pub(super) fn without_item(text: &str, parent: &Node, node: &Node) -> String {
    let own = written(text, parent, node);
    let previous = parent.children().map(|child| child.span.end).filter(|&end| end <= own.start).max();
    let (comma_before, comma_behind) =
        (previous.and_then(|end| comma_after(text, end)), comma_after(text, own.end));
    let (mut before, mut after) = (text[..own.start].to_owned(), text[own.end..].to_owned());
    match (comma_before, comma_behind) {
        (Some(comma), behind) if behind != Some(own.end) => _ = before.remove(comma),
        (_, Some(comma)) => _ = after.remove(comma - own.end),
        _ => {}
    }

    let (kept, rest) = (before.trim_end_matches(BLANKS), after.trim_start_matches(BLANKS));
    let Some(above) = ["\r\n", "\n", "\r"].iter().find_map(|line_end| kept.strip_suffix(line_end)) else {
        return match (previous, comma_behind) {
            (None, Some(_)) if after.starts_with(' ') => before + &after[1..],
            _ => [kept, &after].concat(),
        };
    };
    // The item began its line. A closing bracket must not move up into a comment.
    let gap = above.get(previous.unwrap_or(parent.span.start)..).unwrap_or_default();
    let is_below_comment =
        gap.rsplit('\n').next().is_some_and(|line| line.contains("//") || line.contains('#'));
    if rest.starts_with(['\r', '\n']) || rest.starts_with([']', '}']) && !is_below_comment {
        [above, &after].concat()
    } else {
        before + rest
    }
}

/// Takes a TOML pair out, and its line too unless a comment is left on it.
fn without_line(text: &str, pair: Range<usize>) -> String {
    let (before, rest) = (&text[..pair.start], text[pair.end..].trim_start_matches(BLANKS));
    match rest.starts_with('#') {
        true => [before, rest].concat(),
        false => {
            [before.trim_end_matches(BLANKS), rest.split_once('\n').map_or("", |(_, next)| next)].concat()
        }
    }
}

/// The span of an item, or of a value with the whole of its key.
fn written(text: &str, parent: &Node, node: &Node) -> Range<usize> {
    let entry = parent.entries().iter().find(|entry| std::ptr::eq(&entry.node, node));
    let mut start = entry.map_or(node.span.start, |entry| entry.key.start);
    if parent.form == Form::Implied {
        let separator = text[..start].rfind(['\n', '{', ',']).map_or(0, |at| at + 1);
        start -= text[separator..start].trim_start().len();
    }
    start..node.span.end
}

/// The offset of the comma that follows a value, past any comments.
fn comma_after(text: &str, end: usize) -> Option<usize> {
    let mut rest = text[end..].trim_start();
    loop {
        rest = match rest.as_bytes() {
            [b',', ..] => return Some(text.len() - rest.len()),
            [b'/', b'*', ..] => rest.split_once("*/")?.1,
            [b'/' | b'#', ..] => rest.split_once('\n')?.1,
            _ => return None,
        }
        .trim_start();
    }
}
