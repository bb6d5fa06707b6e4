//! The constructs that many grammars share. A language maps its kinds of node to these, and reads the rest itself.

use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::{BindingId, Expr, ExprId, Reach, Role, ScopeId, ScopeKind};
use crate::symbol::Kind;

/// The name of a field in the grammar.
type Field = &'static str;

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// A container: its children are read, and it has no value.
    Plain,
    /// A node whose content is not read.
    Ignored,
    /// A literal or a built-in type.
    Foreign,
    /// A node whose value is that of its last child.
    Wrapper,
    /// A node whose value is that of the given field.
    Just(Field),
    /// Like `Wrapper`, but the given field is a label and is skipped.
    Labelled(Field),
    Name,
    TypeName,
    /// A member access, with the fields of the object and the member's name.
    Member(Field, Field),
    /// A call or construction, with the field of the callee.
    Call(Field),
    /// A method call, with the fields of the object, which may be missing, and the method's name.
    MethodCall(Field, Field),
    /// An instance of the type in this field.
    Cast(Field),
    Many(Field),
    Element(Field),
    Either(Field, Field),
    Assignment,
    Return,
    This,
    Super,
    Block,
    /// A function, possibly anonymous, with the field of its return type.
    Function(Field),
    Constructor,
    /// A type definition, possibly anonymous, with the node kinds that list its bases.
    Type(Kind, &'static [&'static str]),
    /// A declaration. Each `name` is an instance of `type`, or without a type holds `value`.
    Variable,
    /// A member of an enumeration.
    Case,
    /// A loop, with the fields of the variable and the collection.
    Loop(Field, Field),
    TypeParameter,
    Annotation,
}

impl Shape {
    pub fn read<'a>(self, reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
        let field = |name| node.child_by_field_name(name);
        match self {
            Self::Plain => _ = reader.read_children(node),
            Self::Ignored => {}
            Self::Foreign => {
                reader.read_children(node);
                return ExprId::FOREIGN;
            }
            Self::Wrapper => return reader.read_children(node),
            Self::Just(part) => return focus(reader, node, part),
            Self::Labelled(label) => return read_except(reader, node, &[field(label)]),
            Self::Name => return reader.name(node),
            Self::TypeName => {
                let name = reader.name(node);
                return reader.mark(name, Role::Type);
            }
            Self::Member(object, name) | Self::MethodCall(object, name) => {
                let of = field(object).map(|object| reader.read(object));
                let named = field(name).map_or(ExprId::UNKNOWN, |name| select(reader, of, name));
                read_except(reader, node, &[field(object), field(name)]);
                return if matches!(self, Self::Member(..)) { named } else { reader.call(named) };
            }
            Self::Call(part) | Self::Cast(part) | Self::Many(part) | Self::Element(part) => {
                let inner = focus(reader, node, part);
                return match self {
                    Self::Call(_) => reader.call(inner),
                    Self::Cast(_) => reader.instance(inner),
                    Self::Many(_) => reader.add(Expr::Many(inner)),
                    _ => reader.add(Expr::Element(inner)),
                };
            }
            Self::Either(one, other) => {
                read_except(reader, node, &[field(one), field(other)]);
                let (one, other) = (reader.read_field(node, one), reader.read_field(node, other));
                return reader.add(Expr::Either(one, other));
            }
            Self::Assignment => {
                let (value, target) = (reader.read_field(node, "right"), reader.read_field(node, "left"));
                reader.mark(target, Role::Write);
                return value;
            }
            Self::Return => {
                let value = reader.read_children(node);
                reader.returns(value);
            }
            Self::This => return reader.add(Expr::This(reader.scope)),
            Self::Super => return reader.add(Expr::Super(reader.scope)),
            Self::Block => _ = reader.within(ScopeKind::Block, None, |reader| reader.read_children(node)),
            Self::Function(returns) => _ = function(reader, node, field(returns)),
            Self::Constructor => {
                // Inside the type, the bare name must still resolve to the type and not to its constructor.
                if let Some(constructor) = function(reader, node, None) {
                    reader.binding(constructor).reach = Reach::Outside;
                }
            }
            Self::Type(kind, lists) => define_type(reader, node, kind, lists),
            Self::Variable => variables(reader, node, None, Kind::Variable),
            Self::Case => {
                let own = reader.add(Expr::This(reader.scope));
                field("name").map(|name| reader.define(name, Kind::Constant, own));
                read_except(reader, node, &[field("name")]);
            }
            Self::Loop(name, items) => reader.within(ScopeKind::Block, None, |reader| {
                let all = reader.read_field(node, items);
                let item = declared(reader, node).unwrap_or_else(|| reader.add(Expr::Element(all)));
                field(name).into_iter().for_each(|name| declare_each(reader, name, item));
                read_except(reader, node, &[field(name), field(items), field("type")]);
            }),
            Self::TypeParameter => {
                let name = field("name").or_else(|| parts(node).find(|it| it.kind() == "type_identifier"));
                name.map(|name| reader.local(name, ExprId::UNKNOWN));
                read_except(reader, node, &[name]);
            }
            Self::Annotation => {
                let name = parts(node).next();
                let named = name.map_or(ExprId::UNKNOWN, |name| reader.read(name));
                reader.mark(named, Role::Decorator);
                read_except(reader, node, &[name]);
            }
        }
        ExprId::UNKNOWN
    }
}

/// Reads the named children that are not in `done`, and returns the value of the last.
pub(super) fn read_except<'a>(
    reader: &mut FactReader<'a>,
    node: Node<'a>,
    done: &[Option<Node<'a>>],
) -> ExprId {
    parts(node).filter(|part| !done.contains(&Some(*part))).fold(ExprId::UNKNOWN, |_, part| reader.read(part))
}

fn focus<'a>(reader: &mut FactReader<'a>, node: Node<'a>, field: &str) -> ExprId {
    let value = reader.read_field(node, field);
    read_except(reader, node, &[node.child_by_field_name(field)]);
    value
}

/// Reads `node` as a name, or as a member of `of`. It may have type arguments, or be computed.
pub(super) fn select<'a>(reader: &mut FactReader<'a>, of: Option<ExprId>, node: Node<'a>) -> ExprId {
    let name = match node.kind() {
        "generic_name" | "template_method" | "template_function" | "template_type" => node.named_child(0),
        "variable_name" | "dynamic_variable_name" | "destructor_name" => None,
        _ => Some(node).filter(|node| node.named_child_count() == 0),
    };
    read_except(reader, node, &[name]);
    match (of, name) {
        (_, None) => ExprId::UNKNOWN,
        (Some(of), Some(name)) => reader.member(of, name),
        (None, Some(name)) => reader.name(name),
    }
}

/// Reads `names` as a chain of members, starting from `of`, or else from the current scope.
pub(super) fn path<'a>(
    reader: &mut FactReader<'a>,
    of: Option<ExprId>,
    names: impl IntoIterator<Item = Node<'a>>,
) -> ExprId {
    names.into_iter().fold(of, |of, name| Some(select(reader, of, name))).unwrap_or(ExprId::UNKNOWN)
}

/// The names in a dotted path, in order.
pub(super) fn segments(path: Node) -> Vec<Node> {
    let (mut names, mut pending) = (Vec::new(), vec![path]);
    while let Some(node) = pending.pop() {
        if node.named_child_count() == 0 || node.kind() == "generic_name" {
            names.push(node);
        } else {
            pending.extend(parts(node));
        }
    }
    names.reverse();
    names
}

/// Imports the module formed by the first `count` names, and reads the other names as its members.
pub(super) fn import_path<'a>(
    reader: &mut FactReader<'a>,
    names: &[Node<'a>],
    count: usize,
    at: Node,
) -> ExprId {
    let (module, members) = names.split_at(count.min(names.len()));
    let module: Vec<_> = module.iter().map(|name| reader.text(*name)).collect();
    let module = reader.import(&module.join("."), at);
    path(reader, Some(module), members.iter().copied())
}

/// Binds an imported name so that the other files of the package or namespace do not see it.
pub(super) fn private_alias<'a>(reader: &mut FactReader<'a>, name: Node<'a>, value: ExprId) {
    let alias = reader.alias(name, value);
    reader.binding(alias).reach = Reach::Inside;
}

/// Enters each namespace of a path. They last as long as the current scope.
pub(super) fn open_namespaces<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    for name in node.child_by_field_name("name").into_iter().flat_map(segments) {
        let name = reader.intern(reader.text(name));
        reader.open(ScopeKind::Namespace(name), None);
    }
}

/// Reads a namespace, which either has a body or covers the rest of the file.
pub(super) fn namespace<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let outer = reader.scope;
    open_namespaces(reader, node);
    read_except(reader, node, &[node.child_by_field_name("name")]);
    if node.child_by_field_name("body").is_some() {
        reader.scope = outer;
    }
    ExprId::UNKNOWN
}

/// The names of a standard library's generic wrappers and collections, separated by spaces.
pub(super) struct Generics {
    /// Types that are treated as their first argument.
    pub wrappers: &'static str,
    /// Types whose items are their last argument.
    pub collections: &'static str,
}

impl Generics {
    /// Reads a type with arguments, whose own name has been read as `head`.
    pub fn apply<'a>(&self, reader: &mut FactReader<'a>, head: ExprId, list: Option<Node<'a>>) -> ExprId {
        let read = |argument| {
            let argument = reader.read(argument);
            reader.mark(argument, Role::Type)
        };
        let arguments: Vec<_> = list.into_iter().flat_map(parts).map(read).collect();
        let Some(used) = reader.facts[head].as_use() else { return head };
        let is_among = |names: &str| names.split(' ').any(|name| name == reader.facts[used.name]);
        let held = match arguments[..] {
            [first, ..] if is_among(self.wrappers) => first,
            [.., last] if is_among(self.collections) => reader.add(Expr::Many(last)),
            _ => return head,
        };
        // The project may have a type of that name itself.
        reader.mark(head, Role::Type);
        reader.add(Expr::Either(head, held))
    }
}

/// An instance of the node's declared `type`. `None` if there is none, or it is `var` or `auto`.
pub(super) fn declared<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Option<ExprId> {
    let of_type =
        node.child_by_field_name("type").filter(|it| !matches!(reader.text(*it), "var" | "auto"))?;
    let of_type = reader.read(of_type);
    Some(reader.instance(of_type))
}

/// Declares a local, a field or a global, depending on the current scope.
pub(super) fn declare<'a>(
    reader: &mut FactReader<'a>,
    name: Node<'a>,
    kind: Kind,
    value: ExprId,
) -> BindingId {
    match reader.scope_kind() {
        ScopeKind::Function | ScopeKind::Block => {
            let local = reader.local(name, value);
            reader.binding(local).reach = Reach::Onward;
            local
        }
        ScopeKind::Type if kind == Kind::Variable => reader.define(name, Kind::Property, value),
        _ => reader.define(name, kind, value),
    }
}

/// Declares the variables of a pattern. A single one holds `value`; with several, their values are unknown.
pub(super) fn declare_each<'a>(reader: &mut FactReader<'a>, pattern: Node<'a>, value: ExprId) {
    let names = segments(pattern);
    let value = if names.len() == 1 { value } else { ExprId::UNKNOWN };
    names.into_iter().for_each(|name| _ = declare(reader, name, Kind::Variable, value));
}

/// Declares the node's `name`s. Their value comes from its `type`, or else `typed`, or else the initialiser.
pub(super) fn variables<'a>(reader: &mut FactReader<'a>, node: Node<'a>, typed: Option<ExprId>, kind: Kind) {
    let typed = declared(reader, node).or(typed);
    let mut cursor = node.walk();
    let names: Vec<_> = node.children_by_field_name("name", &mut cursor).filter(Node::is_named).collect();
    let is_done = |part: &Node| {
        names.binary_search_by_key(&part.start_byte(), Node::start_byte).is_ok()
            || Some(*part) == node.child_by_field_name("type")
    };
    let mut value = ExprId::UNKNOWN;
    for part in parts(node).filter(|part| !is_done(part)) {
        value = reader.read(part);
    }
    for name in names {
        declare(reader, name, kind, typed.unwrap_or(value));
        value = ExprId::UNKNOWN;
    }
}

/// A type followed by several `variable_declarator`s.
pub(super) fn declarators<'a>(reader: &mut FactReader<'a>, node: Node<'a>, kind: Kind) -> ExprId {
    let typed = declared(reader, node);
    for part in parts(node).filter(|part| Some(*part) != node.child_by_field_name("type")) {
        match part.kind() {
            "variable_declarator" => variables(reader, part, typed, kind),
            _ => _ = reader.read(part),
        }
    }
    ExprId::UNKNOWN
}

/// Reads a function, and returns its binding: `None` if it is anonymous.
pub(super) fn function<'a>(
    reader: &mut FactReader<'a>,
    node: Node<'a>,
    returns: Option<Node<'a>>,
) -> Option<BindingId> {
    let name = node.child_by_field_name("name");
    let owner = name.map(|name| reader.define(name, Kind::Function, ExprId::UNKNOWN));
    reader.within(ScopeKind::Function, owner, |reader| {
        let returned = returns.map_or(ExprId::UNKNOWN, |of_type| reader.read(of_type));
        let returned = reader.instance(returned);
        owner.into_iter().for_each(|owner| reader.binding(owner).value = returned);
        read_except(reader, node, &[name, returns]);
    });
    owner
}

fn define_type<'a>(reader: &mut FactReader<'a>, node: Node<'a>, kind: Kind, lists: &[&str]) {
    let name = node.child_by_field_name("name");
    let mut done = vec![name];
    let mut bases = Vec::new();
    for list in parts(node).filter(|part| lists.contains(&part.kind())) {
        done.push(Some(list));
        let list = list.named_child(0).filter(|inner| inner.kind() == "type_list").unwrap_or(list);
        for base in parts(list) {
            let read = reader.read(base);
            bases.extend((!matches!(base.kind(), "access_specifier" | "argument_list")).then_some(read));
        }
    }
    let owner = name.map(|name| reader.define(name, kind, ExprId::UNKNOWN));
    reader.within(ScopeKind::Type, owner, |reader| {
        bases.into_iter().for_each(|base| reader.inherit(base));
        read_except(reader, node, &done);
    });
}

/// Defines a field of the nearest type from inside one of its methods.
pub(super) fn define_field<'a>(reader: &mut FactReader<'a>, name: Node<'a>, value: ExprId) {
    let is_type =
        |scope: &ScopeId| matches!(reader.facts[*scope].kind, ScopeKind::Type | ScopeKind::Extension(_));
    let Some(class) = reader.facts.outward(reader.scope).find(is_type) else { return };
    let field = reader.define(name, Kind::Property, value);
    (reader.binding(field).scope, reader.binding(field).reach) = (class, Reach::Outside);
}

/// A use of the member `name` of `of`, for a name that has no node of its own.
pub(super) fn member_named<'a>(reader: &mut FactReader<'a>, of: ExprId, name: &'a str, at: Node) -> ExprId {
    let used = reader.use_of(name, at);
    reader.add(Expr::Member(of, used))
}
