//! Turns a value as typed into the text that stands for it in the file.

use super::key::{self, Place, Step};
use super::tree::{Form, Node, Scalar, Value};
use super::{SetError, Syntax, insert, toml};

/// One value and nothing else, not even a comment.
pub(super) fn parse(syntax: Syntax, literal: &str) -> Option<Node> {
    let node = match syntax {
        Syntax::Json => syntax.parse(literal).ok()?,
        Syntax::Toml => match syntax.parse(&format!("value = {literal}")).ok()?.value {
            Value::Table(mut entries) if entries.len() == 1 => entries.pop()?.node,
            _ => return None,
        },
    };
    (node.span.len() == literal.len()).then_some(node)
}

pub(super) fn for_place(text: &str, syntax: Syntax, place: &Place, value: &str) -> Result<String, SetError> {
    let old = place.deepest();
    let key = || key::display(&place.route);
    let literal = match &old.value {
        _ if !place.missing().is_empty() => inferred(text, syntax, place, value),
        _ if old.form != Form::Inline => return Err(SetError::Spread { key: key() }),
        Value::Scalar(Scalar::Null, _) => inferred(text, syntax, place, value),
        Value::Scalar(Scalar::String, held) => {
            let string = unquoted(syntax, value).unwrap_or_else(|| value.into());
            if *held == value || *held == string {
                return Ok(text[old.span.clone()].into());
            }
            string_like(syntax, &text[old.span.clone()], &string)
        }
        _ => same_type(syntax, old, value.trim()).ok_or_else(|| SetError::WrongType {
            key: key(),
            held: old.type_name(),
            hint: hint(syntax, old),
        })?,
    };
    Ok(literal.replace("\r\n", "\n").replace('\n', insert::line_end(text)))
}

/// What a value in double quotes stands for.
fn unquoted(syntax: Syntax, value: &str) -> Option<String> {
    match parse(syntax, value).filter(|_| value.starts_with('"'))?.value {
        Value::Scalar(Scalar::String, string) => Some(string),
        _ => None,
    }
}

fn same_type(syntax: Syntax, old: &Node, value: &str) -> Option<String> {
    let mut spellings = [value.to_owned(), format!("{value}.0")].into_iter();
    spellings.find_map(|value| {
        typed(syntax, &value).filter(|(_, new)| new.type_name() == old.type_name()).map(|new| new.0)
    })
}

fn hint(syntax: Syntax, old: &Node) -> &'static str {
    match old.value {
        Value::Scalar(Scalar::Boolean, _) => "; give true or false",
        Value::Scalar(Scalar::Datetime, _) => "; give one such as 2024-05-27 or 2024-05-27T07:32:00Z",
        Value::Array(_) => "; give one such as [\"a\", \"b\"], or name an item by its index",
        Value::Table(_) if syntax == Syntax::Json => "; give one such as {\"a\": 1}, or name a key in it",
        Value::Table(_) => "; give one such as { a = 1 }, or name a key in it",
        Value::Scalar(..) => "",
    }
}

/// The value as the file's syntax reads it. TOML takes JSON's objects too.
fn typed(syntax: Syntax, value: &str) -> Option<(String, Node)> {
    let as_typed = parse(syntax, value).map(|node| (value.to_owned(), node));
    let (literal, node) = as_typed.or_else(|| {
        let literal = as_toml(&parse(Syntax::Json, value).filter(|_| syntax == Syntax::Toml)?);
        parse(syntax, &literal).map(|node| (literal, node))
    })?;
    is_portable(&node).then_some((literal, node))
}

/// Whether strict readers take the numbers in it.
fn is_portable(node: &Node) -> bool {
    match &node.value {
        Value::Scalar(Scalar::Number, number) => number.parse().is_ok_and(f64::is_finite),
        Value::Scalar(Scalar::Integer | Scalar::Float, number) => toml::fits(number),
        _ => node.children().all(is_portable),
    }
}

fn as_toml(node: &Node) -> String {
    match &node.value {
        Value::Scalar(Scalar::String, text) => quoted(text),
        Value::Scalar(_, text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(as_toml).collect::<Vec<_>>().join(", ")),
        Value::Table(entries) => {
            let pairs =
                entries.iter().map(|entry| format!("{} = {}", toml_key(&entry.name), as_toml(&entry.node)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

fn inferred(text: &str, syntax: Syntax, place: &Place, value: &str) -> String {
    let is_string = |node: &&Node| matches!(node.value, Value::Scalar(Scalar::String, _));
    let neighbour = place.deepest().children().filter(is_string).max_by_key(|node| node.span.start);
    let joins_strings =
        neighbour.is_some() && place.deepest().items().last().is_some_and(|last| is_string(&last));
    let is_meant = |(_, node): &(String, Node)| match node.value {
        Value::Scalar(Scalar::Datetime, _) => false,
        // A commit such as 12e4567, a code such as 0x1F and a telephone number are text.
        Value::Scalar(Scalar::Number | Scalar::Integer | Scalar::Float, _) => {
            let is_plain = value.chars().all(|sign| sign.is_ascii_digit() || "-.".contains(sign));
            (is_plain || value.contains("e-")) && !joins_strings && !holds_version(&place.route)
        }
        Value::Scalar(Scalar::String, _) => value.starts_with('"'),
        _ => true,
    };
    let trimmed = if value.starts_with(['[', '{']) { value.trim_end() } else { value };
    typed(syntax, trimmed).filter(is_meant).map(|(literal, _)| literal).unwrap_or_else(|| {
        string_like(syntax, neighbour.map_or("", |node| &text[node.span.start..][..1]), value)
    })
}

/// Package managers refuse `serde = 1.0`.
fn holds_version(route: &[Step]) -> bool {
    let is_dependencies = |name: &str| name.to_ascii_lowercase().ends_with("dependencies");
    match route {
        [.., Step::Name(table), _] if is_dependencies(table) || table == "engines" => true,
        [.., Step::Name(table), _, Step::Name(name)] if is_dependencies(table) => name == "version",
        [.., Step::Name(table), Step::Name(name)] if table == "package" || table == "project" => {
            name == "edition" || name.ends_with("version")
        }
        _ => false,
    }
}

/// A string in the quotes of `model`, where those can hold it.
fn string_like(syntax: Syntax, model: &str, value: &str) -> String {
    let quote = ["'''", "\"\"\"", "'"].into_iter().find(|quote| model.starts_with(quote));
    let styled = quote.filter(|_| !value.contains('\r')).map(|quote| {
        let opens_line = model[quote.len()..].starts_with(['\r', '\n']) || value.starts_with('\n');
        format!("{quote}{}{value}{quote}", if opens_line { "\n" } else { "" })
    });
    let reads_back = |literal: &String| {
        parse(syntax, literal)
            .is_some_and(|node| matches!(node.value, Value::Scalar(_, text) if text == value))
    };
    styled.filter(reads_back).unwrap_or_else(|| quoted(value))
}

/// A string with the escapes that JSON and TOML share.
pub(super) fn quoted(value: &str) -> String {
    let mut literal = String::from('"');
    for letter in value.chars() {
        match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => literal.extend(letter.escape_default()),
            _ if letter.is_control() => literal += &format!("\\u{:04x}", u32::from(letter)),
            _ => literal.push(letter),
        }
    }
    literal + "\""
}

pub(super) fn toml_key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|sign| sign.is_ascii_alphanumeric() || "_-".contains(sign));
    if is_bare { name.into() } else { quoted(name) }
}
