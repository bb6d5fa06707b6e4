//! Reads macro arguments. The grammar gives only tokens, which are read as expressions since most are.

use tree_sitter::Node;

use super::{call_result, given_to_closure, local, paths};
use crate::facts::reader::FactReader;
use crate::facts::{Expr, ExprId, Role, ScopeKind, Use};
use crate::site::{child_of_kind, children, is_capitals};

pub(super) fn invocation<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let name = reader.read_field(node, "macro");
    reader.mark(name, Role::Call);
    let last = child_of_kind(node, "token_tree").map_or(ExprId::UNKNOWN, |it| reader.read_with(tokens, it));
    match node.child_by_field_name("macro").map(|name| reader.text(name)) {
        Some("vec") => reader.add(Expr::Many(last)),
        Some(path) if path.rsplit("::").next() == Some("ready") => last,
        Some("format") => ExprId::FOREIGN,
        _ => ExprId::UNKNOWN,
    }
}

/// Notes the use of a macro that wraps items, which the parser was given as an `extern` block.
pub(super) fn wrapper<'a>(reader: &mut FactReader<'a>, block: Node<'a>) {
    let head = reader.text(block).split('{').next().unwrap_or_default();
    if let Some(name) = head.trim_end().strip_suffix('!').and_then(|path| path.rsplit(':').next()) {
        let used = reader.use_of(name, block);
        reader.add(Expr::Name(Use { role: Role::Call, ..used }));
    }
}

/// Reads a bracketed run of tokens, and returns what the last expression in it stands for.
pub(super) fn tokens<'a>(reader: &mut FactReader<'a>, tree: Node<'a>) -> ExprId {
    after(reader, tree, ExprId::UNKNOWN)
}

/// Reads the tokens in brackets. `before` is the function or type in front of the brackets.
fn after<'a>(reader: &mut FactReader<'a>, tree: Node<'a>, before: ExprId) -> ExprId {
    let all: Vec<_> = children(tree).filter(|token| !token.is_extra()).collect();
    let texts: Vec<_> = all.iter().map(|token| reader.text(*token)).collect();
    let text = |at: usize| texts.get(at).copied().unwrap_or_default();
    reader.within(ScopeKind::Block, None, |reader| {
        let (mut value, mut at) = (None, 1);
        while at + 1 < all.len() {
            let (token, previous, next) = (all[at], text(at - 1), text(at + 1));
            let is_word =
                matches!(token.kind(), "identifier" | "self" | "super" | "crate") || text(at) == "$crate";
            value = match (token.kind(), value) {
                ("token_tree" | "token_repetition", _) => Some(brackets(reader, token, value)),
                ("." | "?" | "await", Some(_)) => value,
                ("string_literal" | "raw_string_literal", _) => Some(captures(reader, token)),
                ("|", None) => {
                    let given = given_to_closure(reader, before);
                    let count = texts[at + 1..].iter().take_while(|text| **text != "|").count();
                    for &name in &all[at + 1..at + 1 + count] {
                        let value = if count == 1 { given } else { ExprId::UNKNOWN };
                        bind_all(reader, name, value);
                    }
                    at += count + 1;
                    None
                }
                _ if previous == "." && text(at).starts_with(char::is_alphanumeric) => {
                    Some(reader.member(value.unwrap_or(ExprId::UNKNOWN), token))
                }
                _ if !is_word || previous == "'" => None,
                _ if matches!(previous, "let" | "for" | "fn" | "mut")
                    && next != "::"
                    && text(at.saturating_sub(2)) != "&" =>
                {
                    bind_all(reader, token, ExprId::UNKNOWN);
                    None
                }
                _ if next == ":" && before != ExprId::UNKNOWN => {
                    let instance = reader.instance(before);
                    let field = reader.member(instance, token);
                    reader.mark(field, Role::Write);
                    None
                }
                _ if matches!(next, ":" | "=") => None,
                ("self", _) if next != "::" => Some(reader.add(Expr::This(reader.scope))),
                _ => {
                    let mut path = vec![token];
                    while text(at + 1) == "::"
                        && text(at + 2).starts_with(|c: char| c.is_alphabetic() || c == '_')
                    {
                        at += 2;
                        path.push(all[at]);
                    }
                    let named = paths::follow(reader, &path);
                    (text(at + 1) == "!").then(|| reader.mark(named, Role::Call));
                    Some(named)
                }
            };
            at += 1;
        }
        value.unwrap_or(ExprId::UNKNOWN)
    })
}

fn brackets<'a>(reader: &mut FactReader<'a>, tree: Node<'a>, before: Option<ExprId>) -> ExprId {
    let inner = reader.deeper(|reader| after(reader, tree, before.unwrap_or(ExprId::UNKNOWN)));
    let inner = inner.unwrap_or_else(|| reader.read_with(tokens, tree));
    match (reader.text(tree).chars().next(), before) {
        (Some('('), Some(callee)) => call_result(reader, callee),
        (Some('('), None) => inner,
        (Some('['), Some(whole)) => reader.add(Expr::Element(whole)),
        (Some('{'), Some(of_type)) => reader.add(Expr::Instance(of_type)),
        _ => ExprId::UNKNOWN,
    }
}

/// Binds a name in a pattern, or those directly in its brackets.
fn bind_all<'a>(reader: &mut FactReader<'a>, token: Node<'a>, value: ExprId) {
    for name in children(token).chain([token]).filter(|name| name.kind() == "identifier") {
        if reader.text(name).starts_with(char::is_uppercase) {
            reader.name(name);
        } else {
            local(reader, name, if name == token { value } else { ExprId::UNKNOWN });
        }
    }
}

/// The constants that a format string names, as in `"{LIMIT:>4}"`.
fn captures<'a>(reader: &mut FactReader<'a>, string: Node<'a>) -> ExprId {
    for (offset, line) in (0..).zip(reader.text(string).lines()) {
        for hole in line.split("{{").flat_map(|piece| piece.split('{').skip(1)) {
            let name = hole.split_once(['}', ':']).map_or("", |(name, _)| name);
            if is_capitals(name) && name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                let mut used = reader.use_of(name, string);
                used.line += offset;
                reader.add(Expr::Name(used));
            }
        }
    }
    ExprId::FOREIGN
}
