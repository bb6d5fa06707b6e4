//! What one file declares and uses, in terms that every language shares. Nothing here looks at another file.
//!
//! The facts are four lists that point into each other: [`Scope`]s, the [`Binding`]s of names in them,
//! [`Import`]s, and [`Expr`]essions. A use of a name is an `Expr::Name` or an `Expr::Member`; the other
//! expressions say what is known of a receiver. A language is one file with one `read` function, listed in
//! `read_function`: it describes a node to the `FactReader`, and returns the expression that the node stands for.
//!
//! | Source | Facts |
//! |---|---|
//! | `a.b()`, `a::b()`, `a->b()` | `Call(Member(Name(a), b))`; calling a type gives an instance |
//! | `x: T`, `T x`, `T { .. }` | the value is `Instance(T)` |
//! | `Option<T>`, `Box<T>`, `*T`, `Promise<T>` | just `T`; `await`, `?` and `unwrap()` return their operand |
//! | `list[T]`, `Vec<T>`, `T[]`; a loop over one | `Many(T)`; `Element(..)` |
//! | a parameter, local or type parameter | a `Local` binding |
//! | a function | a `Definition` whose value is what it returns, and whose body is a `Function` scope |
//! | a field or getter | a `Definition` of `Kind::Property` in the type's scope, with its value |
//! | `class A(B)`, `impl B for A`, `include B`, embedding | `B` is among the scope's `bases` |
//! | `type A = B` | a `Definition` of `Kind::Type` without a body, whose value is `B` |
//! | `impl A`, `func (a A) f()`, `void A::f()` | an `Extension(A)` scope around the definitions |
//! | `from m import a as b`, `import m.A`, `use m::a` | an `Alias` for `Member(Module(m), a)` |
//! | `import * as m`, Go's `import "m"` | an `Alias` for `Module(m)` |
//! | `export { a as b }`, `export default a` | an `Alias` named `b` or `default`, with `Reach::Outside` |
//! | `from m import *`, `#include`, `using N`, `use m::*` | `Module(m)`, or any value, among the scope's `globs` |
//! | `mod m;`, `mod m { .. }` | a `Definition` of `Kind::Module`, with the value `Module(m)` or a `Module` scope |
//! | `package a.b`, `namespace a.b` | a `Namespace` scope, shared by every file that opens it |
//!
//! The index decides the rest for each language: which files an import names, whether a file's top level is
//! shared with its folder or the project, and whether members are in scope without `this`.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod php;
mod python;
mod reader;
mod ruby;
mod rust;
mod shape;

use serde::{Deserialize, Serialize};
use tree_sitter::Tree;

use crate::language::Language;
use crate::symbol::Kind;
use reader::{FactReader, Read};

fn read_function(language: Language) -> Option<Read> {
    match language {
        Language::Python => Some(python::read),

        Language::Rust => Some(rust::read),
        Language::JavaScript | Language::TypeScript | Language::Tsx => Some(javascript::read),

        Language::Go => Some(go::read),
        Language::Java => Some(java::read),
        Language::C | Language::Cpp => Some(c::read),
        Language::CSharp => Some(csharp::read),
        Language::Ruby => Some(ruby::read),
        Language::Php => Some(php::read),
    }
}

pub(crate) fn facts(language: Language, tree: &Tree, source: &str) -> Option<Facts> {
    Some(FactReader::read_file(read_function(language)?, tree.root_node(), source))
}

/// Defines a typed index for each list in [`Facts`].
macro_rules! ids {
    ($($id:ident: $list:ident of $item:ty),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $id(pub u32);

        impl std::ops::Index<$id> for Facts {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }
    )*};
}

ids!(
    NameId: names of String,
    ScopeId: scopes of Scope,
    BindingId: bindings of Binding,
    ImportId: imports of Import,
    ExprId: exprs of Expr
);

impl ScopeId {
    pub const FILE: Self = Self(0);
}

impl ExprId {
    pub const UNKNOWN: Self = Self(0);
    pub const FOREIGN: Self = Self(1);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// The interned names, without duplicates.
    pub names: Vec<String>,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub imports: Vec<Import>,
    /// In the order of reading, so comparing two ids tells which expression came first.
    pub exprs: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The definition that has this scope as its body.
    pub owner: Option<BindingId>,
    /// The types that it inherits members from, nearest first.
    pub bases: Vec<ExprId>,
    /// Wildcard imports: values whose members are all visible in this scope, and to code that imports from it.
    pub globs: Vec<ExprId>,
    /// The declared types of a function's parameters, used to infer the parameter types of callbacks.
    pub parameters: Vec<ExprId>,
}

impl Scope {
    fn new(kind: ScopeKind, parent: Option<ScopeId>, owner: Option<BindingId>) -> Self {
        Self { kind, parent, owner, bases: Vec::new(), globs: Vec::new(), parameters: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    File,
    /// A module written inside a file.
    Module,
    /// A package or namespace. Its dotted name is relative to any enclosing namespace.
    Namespace(NameId),
    Type,
    /// Adds members and bases to a type that is defined elsewhere.
    Extension(ExprId),
    Function,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub name: NameId,
    pub scope: ScopeId,
    pub line: u32,
    pub meaning: Meaning,
    pub reach: Reach,
    /// The id of the first expression after this binding. A use resolves to the latest binding before it, if any.
    pub before: ExprId,
    /// The bound value, or a function's return value.
    pub value: ExprId,
    pub body: Option<ScopeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Meaning {
    /// A symbol. Definitions with the same name, kind and scope, such as overloads, are the same symbol.
    Definition(Kind),
    /// A local, which is not a symbol but shadows the symbols of its name.
    Local,
    /// Another name for the binding's value. A use of the alias counts as a use of that value.
    Alias,
}

/// Where a binding is visible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// In all of its scope, and as a member.
    Everywhere,
    /// From its position to the end of its scope, like a `let`, and as a member.
    Onward,
    /// In all of its scope, but never from another file: C's `static`.
    Inside,
    /// Only as a member: a re-export, or a field that is assigned through `self`.
    Outside,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// The module path as written, without quotes. Only the language's dialect in the index interprets it.
    pub module: String,
    pub line: u32,
    /// The names imported from the module.
    pub names: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expr {
    /// A value of unknown type. Its members are matched by name alone, as guesses.
    Unknown,
    /// A value that cannot be defined by the project: a literal, or a built-in type.
    Foreign,
    Name(Use),
    Member(ExprId, Use),
    Module(ImportId),
    Call(ExprId),
    Instance(ExprId),
    /// A collection whose items are the given type or value.
    Many(ExprId),
    Element(ExprId),
    /// A tuple that has the given value at the given position. A whole tuple is an `Either` of its slots.
    Slot(u8, ExprId),
    /// The item at the given position of a tuple, or of a record that unpacks like one.
    Nth(u8, ExprId),
    /// A function type, identified by the scope of its parameters.
    Signature(ScopeId),
    /// The parameter at the given position of a function, a signature or a type's constructor.
    Parameter(u8, ExprId),
    Either(ExprId, ExprId),
    /// An instance of the type that encloses the scope, or that an enclosing extension adds to.
    This(ScopeId),
    /// The enclosing type itself: `Self`, `cls`, `static`.
    ThisType(ScopeId),
    /// The bases of the enclosing type.
    Super(ScopeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Use {
    pub name: NameId,
    pub scope: ScopeId,
    pub line: u32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Call,
    Decorator,
    Base,
    Import,
    Export,
    Type,
    Write,
    Read,
    /// A link in a documentation comment.
    Doc,
}

impl Expr {
    pub fn as_use(self) -> Option<Use> {
        match self {
            Self::Name(used) | Self::Member(_, used) => Some(used),
            _ => None,
        }
    }
}

/// The facts of an empty file.
impl Default for Facts {
    fn default() -> Self {
        let file = Scope::new(ScopeKind::File, None, None);
        let exprs = vec![Expr::Unknown, Expr::Foreign];
        Self { names: vec![], scopes: vec![file], bindings: vec![], imports: vec![], exprs }
    }
}

impl Facts {
    /// `scope`, then each enclosing scope, innermost first.
    pub fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }
}
