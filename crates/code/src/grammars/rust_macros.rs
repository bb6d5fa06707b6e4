//! Lets the grammar see the items that a macro call wraps, as in `cfg_net! { pub fn connect() {} }`.
//!
//! The grammar reads a call's contents as mere tokens, but an `extern` block's as items. So the parser is given
//! `extern` in place of the macro's name.

use std::borrow::Cow;

use tree_sitter::{Node, Parser};

use crate::parse::parse_bytes;
use crate::site::{child_of_kind, children};

const KEYWORD: &[u8] = b"extern";
const MAX_NESTING: usize = 6;

pub(super) fn prepare(text: &str) -> Option<Cow<'_, [u8]>> {
    let opens_block = |line: &str| {
        let name = line.trim_start().split_once("! {").map(|(name, _)| name);
        name.is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || "_:".contains(c)))
    };
    if !text.lines().any(opens_block) {
        return Some(Cow::Borrowed(text.as_bytes()));
    }
    let (mut bytes, mut parser) = (text.as_bytes().to_vec(), Parser::new());
    parser.set_language(&tree_sitter_rust::LANGUAGE.into()).ok()?;
    let tree = parse_bytes(&mut parser, &bytes)?;
    open_calls(&mut parser, tree.root_node(), &mut bytes, 0);
    Some(Cow::Owned(bytes))
}

/// Rewrites the calls among the items of `list`. Returns whether it defines or imports anything.
fn open_calls(parser: &mut Parser, list: Node, bytes: &mut [u8], depth: usize) -> bool {
    let mut has_items = false;
    for item in children(list).filter(|_| depth < MAX_NESTING) {
        has_items |= match item.kind() {
            "macro_invocation" => open_call(parser, item, bytes, depth).is_some(),
            "attribute_item" | "inner_attribute_item" => false,
            kind => {
                if let Some(members) = child_of_kind(item, "declaration_list") {
                    open_calls(parser, members, bytes, depth + 1);
                }
                kind.ends_with("_item") || matches!(kind, "use_declaration" | "macro_definition")
            }
        };
    }
    has_items
}

/// Rewrites one call, if its contents are plain Rust with items.
fn open_call(parser: &mut Parser, call: Node, bytes: &mut [u8], depth: usize) -> Option<()> {
    let braces = child_of_kind(call, "token_tree")?.byte_range();
    let head = call.start_byte()..braces.start;
    let is_on_one_line = !bytes[head.clone()].contains(&b'\n');
    (bytes.get(braces.start) == Some(&b'{') && head.len() >= KEYWORD.len() && is_on_one_line).then_some(())?;
    let contents = bytes.get_mut(braces.start + 1..braces.end - 1)?;
    let tree = parse_bytes(parser, contents).filter(|tree| !tree.root_node().has_error())?;
    open_calls(parser, tree.root_node(), contents, depth + 1).then_some(())?;
    bytes[head.clone()].fill(b' ');
    bytes[head][..KEYWORD.len()].copy_from_slice(KEYWORD);
    Some(())
}
