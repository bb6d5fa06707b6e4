//! A plain outline for text that no grammar reads: keywords find definitions, and indentation ends them.

use crate::prose::{first_sentence, one_line};
use crate::symbol::{Kind, Outline, Symbol, TreeBuilder};

const MODIFIERS: &str = "public private protected internal fileprivate open final abstract sealed static \
    override virtual inline suspend data value inner annotation companion case implicit lazy local export \
    default async pub pub(crate) pub(super) extern unsafe mutating nonisolated indirect operator infix \
    tailrec actual expect external partial global convenience required rec";

pub(crate) fn outline(text: &str) -> Outline {
    let mut outline = Outline { by_pattern: true, summary: summary(text), ..Outline::default() };
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().collect();
    let mut tree: TreeBuilder<usize> = TreeBuilder::new();
    let mut preamble = None;
    let mut quoted_until: Option<&str> = None;
    for (index, line) in lines.iter().enumerate() {
        let (number, code) = (index + 1, line.trim());
        if let Some(closer) = quoted_until {
            quoted_until = (!code.contains(closer)).then_some(closer);
            continue;
        }
        quoted_until = opens_quote(code);
        if code.is_empty() {
            preamble = None;
            continue;
        }
        let found = definition(code).or_else(|| make_target(line, lines.get(index + 1).copied()));
        if found.is_none() && (is_comment(code) || code.starts_with('@')) {
            preamble =
                preamble.or((!code.starts_with("#!") && !code.starts_with("@moduledoc")).then_some(number));
            continue;
        }
        let indent = line.len() - line.trim_start().len();
        while let Some((symbol, own_indent)) = tree.innermost() {
            let is_own = indent == *own_indent && found.is_none() && continues(code, symbol, &lines);
            if indent > *own_indent || is_own {
                symbol.end_line = number;
                break;
            }
            tree.close();
        }
        let start_line = preamble.take().unwrap_or(number);
        if let Some((kind, name)) = found {
            let signature = one_line(code.split(" {").next().unwrap_or(code));
            let (name, children) = (one_line(name), Vec::new());
            let symbol =
                Symbol { name, kind, start_line, line: number, end_line: number, signature, children };
            tree.open(symbol, indent);
        } else if let Some(module) = import(code) {
            outline.imports.push(module.to_owned());
        }
    }
    outline.symbols = tree.finish();
    outline
}

fn is_comment(code: &str) -> bool {
    ["//", "/*", "* ", "*/", "#", "--", ";", "%"].iter().any(|mark| code.starts_with(mark))
}

/// The closing delimiter of a block comment, long string, here-document or POD section that this line leaves open.
fn opens_quote(code: &str) -> Option<&str> {
    let blocks = [("/*", "*/"), ("--[[", "]]"), ("=head", "=cut"), ("=pod", "=cut"), ("=item", "=cut")];
    if let Some((_, closer)) = blocks.iter().find(|(opener, _)| code.starts_with(opener)) {
        return (!code.contains(closer)).then_some(closer);
    }
    if is_comment(code) {
        return None;
    }
    if code.matches("\"\"\"").count() % 2 == 1 {
        return Some("\"\"\"");
    }
    let (before, after) = code.split_once("<<")?;
    let tag = word(after.trim_start_matches(['-', '~', '\'', '"']));
    let is_tag = tag.len() > 2 && tag.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    (is_tag && !before.contains("((")).then_some(tag)
}

/// Whether a line with the same indentation as a definition's first line still belongs to that definition.
fn continues(code: &str, symbol: &Symbol, lines: &[&str]) -> bool {
    let head = lines[symbol.line - 1].trim();
    let last = lines[symbol.end_line - 1].trim();
    if head.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("create ")) {
        let has_quoted_body = matches!(symbol.kind, Kind::Function) && symbol.end_line > symbol.line;
        return !last.ends_with(';')
            || (has_quoted_body && (code.starts_with('$') || code.starts_with("END")));
    }
    let is_closed = last.starts_with('}')
        && lines[symbol.end_line - 1].len() <= lines[symbol.line - 1].len() - head.len() + 1;
    !is_closed
        && (code.starts_with(['}', ')', ']', '{'])
            || matches!(word(code), "end" | "begin" | "rescue" | "catch" | "after" | "endfunction" | "endef"))
}

fn word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// Splits off a name, which may be qualified (`M.run`, `Foo::bar`) or hold hyphens.
fn split_name(text: &str) -> Option<(&str, &str)> {
    if let Some(quoted) = text.strip_prefix('`') {
        return quoted.split_once('`');
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_.:-?!$".contains(c)).unwrap_or(text.len());
    let name = text[..end].trim_end_matches([':', '-']);
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !name.ends_with('.');
    is_name.then(|| (name, text[name.len()..].trim_start()))
}

fn definition(code: &str) -> Option<(Kind, &str)> {
    let mut rest = code;
    while let Some((first, after)) = rest.split_once(' ') {
        let after = after.trim_start();
        let qualifies =
            matches!((first, word(after)), ("enum", "class") | ("class", "func") | ("fun", "interface"));
        if !(qualifies || first.starts_with('@') || MODIFIERS.split(' ').any(|modifier| modifier == first)) {
            break;
        }
        rest = after;
    }
    by_keyword(rest).or_else(|| sql_object(code)).or_else(|| by_shape(rest))
}

fn by_keyword(code: &str) -> Option<(Kind, &str)> {
    let (keyword, rest) = code.split_once([' ', '\t'])?;
    let mut rest = rest.trim_start();
    let kind = match keyword {
        "fun" | "func" | "function" | "function!" | "fn" | "def" | "defp" | "sub" | "proc" | "procedure"
        | "subroutine" | "rpc" | "(defn" | "(defn-" | "(defun" => Kind::Function,
        "class" | "object" | "actor" | "contract" | "record" => Kind::Class,
        "struct" | "message" => Kind::Struct,
        "enum" => Kind::Enum,
        "trait" | "mixin" => Kind::Trait,
        "interface" | "protocol" | "defprotocol" | "service" => Kind::Interface,
        "type" | "typealias" | "newtype" => Kind::Type,
        "module" | "defmodule" | "namespace" | "mod" => Kind::Module,
        "extension" | "defimpl" | "impl" => Kind::Impl,
        "macro" | "defmacro" | "defmacrop" | "(defmacro" => Kind::Macro,
        "test" | "describe" | "it" if code.ends_with(" do") || code.ends_with('{') => {
            return Some((Kind::Test, rest.strip_prefix('"')?.split_once('"')?.0));
        }
        _ => return None,
    };
    if rest.starts_with('<') {
        rest = rest.split_once("> ")?.1;
    }
    // A Kotlin extension of a generic type: `List<T>.second()`.
    if let Some((_, member)) = rest.split_once(">.").filter(|(receiver, _)| !receiver.contains('(')) {
        rest = member;
    }
    let (name, after) = split_name(rest)?;
    // Prose lines can also begin with "class" or "function". In code, punctuation or a keyword follows the name.
    let is_code = after.is_empty()
        || keyword.starts_with('(')
        || after.starts_with(['(', '{', '<', '[', ':', '=', '@', '#'])
        || after.starts_with(", do:")
        || after.ends_with(['{', '('])
        || after.ends_with(" do")
        || matches!(word(after), "do" | "extends" | "implements" | "where" | "private" | "constructor");
    is_code.then_some((kind, name))
}

/// Functions without a leading keyword: the shell's `name() {`, and `name = function(` in Lua and R.
fn by_shape(code: &str) -> Option<(Kind, &str)> {
    let (name, after) = split_name(code)?;
    let is_shell = after.strip_prefix("()").is_some_and(|body| body.trim_start().starts_with(['{', '(']));
    let value = after.strip_prefix('=').or_else(|| after.strip_prefix("<-")).unwrap_or_default().trim_start();
    let is_initializer = name == "init" && after.starts_with('(') && after.ends_with('{');
    (is_shell || is_initializer || word(value) == "function").then_some((Kind::Function, name))
}

fn sql_object(code: &str) -> Option<(Kind, &str)> {
    let mut words = code.split_whitespace();
    words.next().filter(|first| first.eq_ignore_ascii_case("create"))?;
    let kind = words.by_ref().take(4).find_map(|word| match word.to_ascii_lowercase().as_str() {
        "table" | "view" | "index" => Some(Kind::Table),
        "function" | "procedure" | "trigger" => Some(Kind::Function),
        "type" | "domain" => Some(Kind::Type),
        "schema" => Some(Kind::Module),
        _ => None,
    })?;
    let is_filler =
        |word: &str| ["if", "not", "exists", "concurrently"].iter().any(|w| w.eq_ignore_ascii_case(word));
    let name = words.find(|word| !is_filler(word))?.split(['(', ';']).next()?;
    Some((kind, name.trim_matches(['"', '`', '[', ']'])))
}

fn make_target<'a>(line: &'a str, next: Option<&str>) -> Option<(Kind, &'a str)> {
    let (name, rest) = line.split_once(':')?;
    let is_name = name.starts_with(|c: char| c.is_alphanumeric() || "%$_".contains(c)) && !name.contains('=');
    (is_name && !rest.starts_with('=') && next?.starts_with('\t')).then(|| (Kind::Target, name.trim_end()))
}

fn import(code: &str) -> Option<&str> {
    let (keyword, rest) = code.split_once([' ', '('])?;
    let mut words = rest.split_whitespace();
    let module = words
        .next()?
        .split([';', '{', '('])
        .next()?
        .trim_matches(['"', '\'', ')', ','])
        .trim_end_matches('.');
    let is_code = words.next().is_none() || code.ends_with([';', '}']);
    let is_import =
        matches!(keyword, "import" | "use" | "using" | "require" | "include" | "source" | "alias");
    (is_import && is_code && !module.is_empty() && !module.contains('=')).then_some(module)
}

fn summary(text: &str) -> Option<String> {
    let head = text.lines().skip_while(|line| line.starts_with("#!") || line.trim().is_empty());
    let comment: Vec<&str> = head.take_while(|line| is_comment(line.trim_start())).take(40).collect();
    first_sentence(&comment.join("\n"))
}
