//! The `{@link Type#member}` tags of documentation comments.

use tree_sitter::Node;

use crate::facts::reader::FactReader;
use crate::facts::{Expr, Role, Use};
use crate::site::children;

/// Reads the comments that lie directly in `node`.
pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    for comment in children(node).filter(|child| child.kind() == "comment") {
        for (offset, line) in (0..).zip(reader.text(comment).lines()) {
            for tag in line.split("{@link").skip(1) {
                let target =
                    tag.split_once(' ').and_then(|(_, rest)| rest.split([' ', '|', '}', '(']).next());
                let names = target.filter(|it| !it.contains('/')).unwrap_or_default().split(['.', '#']);
                names.take_while(|name| !name.is_empty()).fold(None, |of, name| {
                    let used = reader.use_of(name, comment);
                    let used = Use { line: used.line + offset, role: Role::Doc, ..used };
                    Some(reader.add(of.map_or(Expr::Name(used), |of| Expr::Member(of, used))))
                });
            }
        }
    }
}
