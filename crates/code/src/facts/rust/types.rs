//! Types and generic parameters.

use rtk_text::is_among;
use tree_sitter::Node;

use super::paths;
use crate::facts::reader::{FactReader, parts};
use crate::facts::{Expr, ExprId, Role};
use crate::site::child_of_kind;

/// Generic types that stand for their first argument.
const WRAPPERS: &str = "Option Result Box Rc Arc Weak Cow Pin Cell RefCell Ref RefMut Mutex MutexGuard RwLock \
    OnceCell OnceLock LazyLock Future Poll AsRef Into";
/// Generic collections whose item type is their last argument.
const COLLECTIONS: &str = "Vec VecDeque HashSet BTreeSet BinaryHeap HashMap BTreeMap IndexMap Iterator IntoIterator DoubleEndedIterator";

/// Reads a type expression, and returns the type of its values: `T` for `Option<T>`, for example.
pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let all = |reader: &mut FactReader<'a>, list: Option<Node<'a>>| -> Vec<_> {
        let listed = list.into_iter().flat_map(parts).filter(|part| part.kind() != "lifetime");
        listed.map(|part| reader.read_with(read, part)).collect()
    };
    match node.kind() {
        "type_identifier" | "scoped_type_identifier" | "identifier" | "scoped_identifier" => {
            let named = paths::read(reader, node);
            reader.mark(named, Role::Type)
        }
        "primitive_type" | "unit_type" | "lifetime" | "lifetime_parameter" => ExprId::FOREIGN,
        "reference_type" | "pointer_type" | "type_binding" | "higher_ranked_trait_bound" => {
            field(reader, node, "type")
        }
        "dynamic_type" | "abstract_type" => field(reader, node, "trait"),
        "array_type" => {
            reader.read_field(node, "length");
            let item = field(reader, node, "element");
            reader.add(Expr::Many(item))
        }
        "bounded_type" | "trait_bounds" | "bracketed_type" | "qualified_type" => {
            let types = all(reader, Some(node));
            types
                .into_iter()
                .reduce(|one, other| reader.add(Expr::Either(one, other)))
                .unwrap_or(ExprId::UNKNOWN)
        }
        "generic_type" | "generic_type_with_turbofish" => {
            let generic = field(reader, node, "type");
            let path = node.child_by_field_name("type").map_or("", |path| reader.text(path));
            let name = path.rsplit(':').next().unwrap_or(path);
            match all(reader, node.child_by_field_name("type_arguments"))[..] {
                [first, ..] if is_among(WRAPPERS, name) => first,
                [.., last] if is_among(COLLECTIONS, name) => reader.add(Expr::Many(last)),
                _ => generic,
            }
        }
        "parameter" => field(reader, node, "type"),
        "block" | "macro_invocation" => reader.read(node),
        _ => {
            all(reader, Some(node));
            ExprId::UNKNOWN
        }
    }
}

pub(super) fn field<'a>(reader: &mut FactReader<'a>, node: Node<'a>, field: &str) -> ExprId {
    node.child_by_field_name(field).map_or(ExprId::UNKNOWN, |of_type| reader.read_with(read, of_type))
}

/// An instance of the type that the given field of `node` names.
pub(super) fn declared<'a>(reader: &mut FactReader<'a>, node: Node<'a>, name: &str) -> ExprId {
    let of_type = field(reader, node, name);
    reader.add(Expr::Instance(of_type))
}

/// Binds each generic parameter of an item to its bounds, those of the `where` clause included.
pub(super) fn parameters<'a>(reader: &mut FactReader<'a>, item: Node<'a>) {
    let mut bound = std::collections::HashMap::new();
    for parameter in item.child_by_field_name("type_parameters").into_iter().flat_map(parts) {
        let Some(name) = parameter.child_by_field_name("name").filter(|name| name.kind() != "lifetime")
        else {
            continue;
        };
        field(reader, parameter, "default_type");
        let bounds = field(reader, parameter, "bounds");
        bound.insert(reader.text(name), reader.local(name, bounds));
    }
    for predicate in child_of_kind(item, "where_clause").into_iter().flat_map(parts) {
        field(reader, predicate, "left");
        let bounds = field(reader, predicate, "bounds");
        if let Some(&parameter) =
            predicate.child_by_field_name("left").and_then(|it| bound.get(reader.text(it)))
        {
            let known = reader.facts[parameter].value;
            reader.binding(parameter).value =
                if known == ExprId::UNKNOWN { bounds } else { reader.add(Expr::Either(known, bounds)) };
        }
    }
}
