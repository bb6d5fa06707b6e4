//! Reads a key such as `a."b.c"[0]`, and finds its place in a document.

use super::tree::{Form, Node, Scalar, Value};
use super::{SetError, Syntax, line_at, literal};

/// More than either parser would read back.
const MAX_PARTS: usize = 64;

/// A part of a key as typed.
pub(super) enum Part {
    /// A name or an index, as the document decides.
    Bare(String),
    Quoted(String),
    Bracketed(usize),
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Step {
    Name(String),
    Index(usize),
}

pub(super) struct Place<'a> {
    pub route: Vec<Step>,
    /// The root, and a node for each step as far as the route exists.
    pub nodes: Vec<&'a Node>,
}

impl Place<'_> {
    pub fn deepest(&self) -> &Node {
        self.nodes[self.nodes.len() - 1]
    }

    pub fn missing(&self) -> &[Step] {
        &self.route[self.nodes.len() - 1..]
    }
}

pub(super) fn parse(key: &str) -> Result<Vec<Part>, SetError> {
    let (mut parts, mut rest) = (Vec::new(), key);
    while parts.len() < MAX_PARTS {
        let (part, after) = match rest.strip_prefix('[') {
            Some(inside) => bracketed(inside)?,
            None if rest.starts_with(['"', '\'']) => quoted(rest)?,
            None => match rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())) {
                ("", _) => return Err(SetError::BadKey("a part of it is empty")),
                (name, after) => (Part::Bare(name.into()), after),
            },
        };
        parts.push(part);
        rest = match after.strip_prefix('.') {
            Some(next) => next,
            None if after.is_empty() => return Ok(parts),
            None if after.starts_with('[') => after,
            None => return Err(SetError::BadKey("a dot is missing")),
        };
    }
    Err(SetError::BadKey("it has too many parts"))
}

fn bracketed(inside: &str) -> Result<(Part, &str), SetError> {
    let (part, after) = if inside.starts_with(['"', '\'']) {
        quoted(inside)?
    } else {
        let (digits, after) = inside.split_at(inside.find(']').unwrap_or(inside.len()));
        let index =
            digits.parse().map_err(|_| SetError::BadKey("brackets hold an index or a quoted name"))?;
        (Part::Bracketed(index), after)
    };
    Ok((part, after.strip_prefix(']').ok_or(SetError::BadKey("a bracket is never closed"))?))
}

fn quoted(text: &str) -> Result<(Part, &str), SetError> {
    let mut ends = text.match_indices(&text[..1]).skip(1).map(|(at, _)| text.split_at(at + 1));
    ends.find_map(|(name, after)| match literal::parse(Syntax::Toml, name)?.value {
        Value::Scalar(Scalar::String, name) => Some((Part::Quoted(name), after)),
        _ => None,
    })
    .ok_or(SetError::BadKey("a quote is never closed"))
}

pub(super) fn display(route: &[Step]) -> String {
    let steps = route.iter().map(|step| match step {
        Step::Name(name) => format!(".{}", literal::toml_key(name)),
        Step::Index(index) => format!("[{index}]"),
    });
    match steps.collect::<String>().trim_start_matches('.') {
        "" => "the document".into(),
        key => key.into(),
    }
}

pub(super) fn locate<'a>(text: &str, root: &'a Node, mut parts: &[Part]) -> Result<Place<'a>, SetError> {
    let mut place = Place { route: Vec::new(), nodes: vec![root] };
    let mut node = Some(root);
    while let Some(part) = parts.first() {
        let key = || display(&place.route);
        let (step, taken) = match (node, part) {
            (Some(node), _) => step_into(text, node, parts, &place.route)?,
            (None, Part::Bracketed(index @ 1..)) => {
                return Err(SetError::NoSuchItem { key: key(), length: 0, index: *index });
            }
            (None, Part::Bracketed(_)) => (Step::Index(0), 1),
            (None, Part::Bare(name) | Part::Quoted(name)) => (Step::Name(name.clone()), 1),
        };
        node = node.and_then(|node| node.at(std::slice::from_ref(&step)));
        place.nodes.extend(node);
        place.route.push(step);
        parts = &parts[taken..];
    }
    Ok(place)
}

/// The next step, and how many parts it takes.
fn step_into(text: &str, node: &Node, parts: &[Part], route: &[Step]) -> Result<(Step, usize), SetError> {
    let key = display(route);
    let (name, index) = match &parts[0] {
        Part::Bare(name) => (Some(name), name.parse().ok()),
        Part::Quoted(name) => (Some(name), None),
        Part::Bracketed(index) => (None, Some(*index)),
    };
    match (&node.value, name, index) {
        (Value::Array(items), _, Some(index)) => {
            let appends = index == items.len() && node.form == Form::Inline;
            let absent = SetError::NoSuchItem { key, length: items.len(), index };
            (index < items.len() || appends).then_some((Step::Index(index), 1)).ok_or(absent)
        }
        (Value::Table(entries), Some(name), _) => {
            let (name, taken) = name_with_dots(node, parts).unwrap_or((name.clone(), 1));
            let named = entries.iter().filter(|entry| entry.name == name);
            let lines: Vec<_> = named.take(2).map(|entry| line_at(text, entry.key.start)).collect();
            let step = Step::Name(name);
            match lines[..] {
                [first, second] => {
                    Err(SetError::Duplicate { key: display(&[route, &[step]].concat()), first, second })
                }
                _ => Ok((step, taken)),
            }
        }
        _ => {
            let wanted = name.map_or("items".into(), |name| format!("key {}", literal::toml_key(name)));
            Err(SetError::WrongKey { key, held: node.type_name(), wanted })
        }
    }
}

/// Editors' settings have names such as `editor.tabSize`, which nobody thinks of quoting. Several bare parts
/// are one name if the table has that name, or names like it, and they lead nowhere one by one.
fn name_with_dots(table: &Node, parts: &[Part]) -> Option<(String, usize)> {
    let bare: Vec<_> = parts
        .iter()
        .map_while(|part| if let Part::Bare(name) = part { Some(name.as_str()) } else { None })
        .collect();
    let has = |names: &[&str]| {
        table.at(&names.iter().map(|name| Step::Name((*name).into())).collect::<Vec<_>>()).is_some()
    };
    let start = format!("{}.", bare.first()?);
    let has_like = || !has(&bare[..1]) && table.entries().iter().any(|entry| entry.name.starts_with(&start));
    let existing =
        (2..=bare.len()).rev().find(|&count| has(&[&bare[..count].join(".")]) && !has(&bare[..count]));
    let count = existing.or_else(|| has_like().then_some(bare.len()))?;
    Some((bare[..count].join("."), count))
}
