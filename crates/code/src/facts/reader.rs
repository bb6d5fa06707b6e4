//! Collects a file's facts as a language's `read` function describes them.

use std::borrow::Cow;
use std::collections::HashMap;

use tree_sitter::Node;

use super::{
    Binding, BindingId, Expr, ExprId, Facts, Import, ImportId, Meaning, NameId, Reach, Role, Scope, ScopeId,
    ScopeKind, Use,
};
use crate::site::children;
use crate::symbol::Kind;

/// Nodes nested deeper than this are queued and read later, so that deep trees cannot overflow the stack.
const MAX_DEPTH: usize = 100;
/// Deeper scopes are merged into their parent, so that walking up the scopes stays cheap.
const MAX_SCOPE_DEPTH: usize = 64;
/// How many of the latest bindings a lookup searches. The limit keeps reading linear in the file's size.
const MAX_RECENT_BINDINGS: usize = 128;
/// Only this many of a tuple's items are tracked, since longer tuples are rarely unpacked.
const MAX_SLOTS: u8 = 6;

/// Records the facts of one named node and of all inside it. It must recurse only through the `FactReader`.
pub(super) type Read = for<'a> fn(&mut FactReader<'a>, Node<'a>) -> ExprId;

pub(super) struct FactReader<'a> {
    pub facts: Facts,
    /// The current scope, to which new uses and bindings belong.
    pub scope: ScopeId,
    source: &'a str,
    read: Read,
    names: HashMap<Cow<'a, str>, NameId>,
    depth: usize,
    postponed: Vec<(Read, Node<'a>, ScopeId)>,
}

impl<'a> FactReader<'a> {
    pub fn read_file(read: Read, root: Node<'a>, source: &'a str) -> Facts {
        let facts = Facts::default();
        let (scope, names) = (ScopeId::FILE, HashMap::new());
        let mut reader =
            Self { facts, scope, source, read, names, depth: 0, postponed: vec![(read, root, scope)] };
        while let Some((read, node, scope)) = reader.postponed.pop() {
            reader.scope = scope;
            read(&mut reader, node);
        }
        reader.facts
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn read(&mut self, node: Node<'a>) -> ExprId {
        self.read_with(self.read, node)
    }

    /// Reads with another function of the language, such as one for types.
    pub fn read_with(&mut self, read: Read, node: Node<'a>) -> ExprId {
        self.deeper(|reader| read(reader, node)).unwrap_or_else(|| {
            self.postponed.push((read, node, self.scope));
            ExprId::UNKNOWN
        })
    }

    /// Runs `work` one level deeper, or returns `None` at `MAX_DEPTH`. Use it for any recursion that bypasses `read`.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.depth < MAX_DEPTH).then(|| {
            self.depth += 1;
            let done = work(self);
            self.depth -= 1;
            done
        })
    }

    pub fn read_field(&mut self, node: Node<'a>, field: &str) -> ExprId {
        node.child_by_field_name(field).map_or(ExprId::UNKNOWN, |child| self.read(child))
    }

    /// Reads the named children, and returns what the last one stands for.
    pub fn read_children(&mut self, node: Node<'a>) -> ExprId {
        parts(node).fold(ExprId::UNKNOWN, |_, child| self.read(child))
    }

    pub fn intern(&mut self, name: impl Into<Cow<'a, str>>) -> NameId {
        *self.names.entry(name.into()).or_insert_with_key(|name| {
            self.facts.names.push(name.to_string());
            NameId(self.facts.names.len() as u32 - 1)
        })
    }

    pub fn add(&mut self, expr: Expr) -> ExprId {
        match expr {
            Expr::Call(ExprId::UNKNOWN)
            | Expr::Instance(ExprId::UNKNOWN)
            | Expr::Parameter(_, ExprId::UNKNOWN)
            | Expr::Element(ExprId::UNKNOWN) => ExprId::UNKNOWN,
            Expr::Either(one, other) if one == other => one,
            _ => {
                self.facts.exprs.push(expr);
                ExprId(self.facts.exprs.len() as u32 - 1)
            }
        }
    }

    /// A use of `name` on the line of `at`, for an `Expr::Name` or `Expr::Member`.
    pub fn use_of(&mut self, name: &'a str, at: Node) -> Use {
        Use { name: self.intern(name), scope: self.scope, line: line(at), role: Role::Read }
    }

    pub fn name(&mut self, name: Node) -> ExprId {
        let used = self.use_of(self.text(name), name);
        self.add(Expr::Name(used))
    }

    pub fn member(&mut self, of: ExprId, name: Node) -> ExprId {
        let used = self.use_of(self.text(name), name);
        if let Expr::Module(import) = self.facts[of] {
            let name = self.text(name).to_owned();
            self.facts.imports[import.0 as usize].names.push(name);
        }
        self.add(Expr::Member(of, used))
    }

    /// Sets the role of a name or member expression, and returns the expression.
    pub fn mark(&mut self, expr: ExprId, role: Role) -> ExprId {
        if let Expr::Name(used) | Expr::Member(_, used) = &mut self.facts.exprs[expr.0 as usize] {
            used.role = role;
        }
        expr
    }

    pub fn call(&mut self, callee: ExprId) -> ExprId {
        self.mark(callee, Role::Call);
        self.add(Expr::Call(callee))
    }

    pub fn instance(&mut self, of_type: ExprId) -> ExprId {
        self.mark(of_type, Role::Type);
        self.add(Expr::Instance(of_type))
    }

    pub fn tuple(&mut self, items: &[ExprId]) -> ExprId {
        let slots: Vec<_> =
            (0..MAX_SLOTS).zip(items).map(|(at, &item)| self.add(Expr::Slot(at, item))).collect();
        self.either(&slots)
    }

    pub fn parameter(&mut self, at: usize, of: ExprId) -> ExprId {
        u8::try_from(at).map_or(ExprId::UNKNOWN, |at| self.add(Expr::Parameter(at, of)))
    }

    pub fn either(&mut self, all: &[ExprId]) -> ExprId {
        all.iter().copied().reduce(|one, other| self.add(Expr::Either(one, other))).unwrap_or(ExprId::UNKNOWN)
    }

    pub fn import(&mut self, module: &str, at: Node) -> ExprId {
        self.facts.imports.push(Import { module: module.to_owned(), line: line(at), names: Vec::new() });
        self.add(Expr::Module(ImportId(self.facts.imports.len() as u32 - 1)))
    }

    /// Binds `name` in the current scope, with `Reach::Everywhere`. Read its value first.
    pub fn bind_as(&mut self, name: &'a str, at: Node, meaning: Meaning, value: ExprId) -> BindingId {
        let (name, before) = (self.intern(name), ExprId(self.facts.exprs.len() as u32));
        let (scope, line, reach) = (self.scope, line(at), Reach::Everywhere);
        self.facts.bindings.push(Binding { name, scope, line, meaning, reach, before, value, body: None });
        BindingId(self.facts.bindings.len() as u32 - 1)
    }

    pub fn define(&mut self, name: Node, kind: Kind, value: ExprId) -> BindingId {
        let is_member = matches!(self.scope_kind(), ScopeKind::Type | ScopeKind::Extension(_));
        let kind = if kind == Kind::Function && is_member { Kind::Method } else { kind };
        self.bind_as(self.text(name), name, Meaning::Definition(kind), value)
    }

    pub fn local(&mut self, name: Node, value: ExprId) -> BindingId {
        self.bind_as(self.text(name), name, Meaning::Local, value)
    }

    /// An unnamed binding to own the members of an object literal or an anonymous type.
    pub fn nameless(&mut self, at: Node) -> BindingId {
        self.bind_as("", at, Meaning::Local, ExprId::UNKNOWN)
    }

    pub fn alias(&mut self, name: Node, value: ExprId) -> BindingId {
        self.mark(value, Role::Import);
        self.bind_as(self.text(name), name, Meaning::Alias, value)
    }

    /// The latest binding of `name` in the current scope, if it is among the last few.
    pub fn latest(&self, name: NameId) -> Option<&Binding> {
        let mut recent = self.facts.bindings.iter().rev().take(MAX_RECENT_BINDINGS);
        recent.find(|binding| binding.name == name && binding.scope == self.scope)
    }

    /// Whether one of the last few bindings is a local of this name that is still in scope.
    pub fn is_local(&self, name: &str) -> bool {
        let Some(&name) = self.names.get(name) else { return false };
        self.facts.bindings.iter().rev().take(MAX_RECENT_BINDINGS).any(|binding| {
            (binding.name, binding.meaning) == (name, Meaning::Local)
                && self.facts.outward(self.scope).any(|scope| scope == binding.scope)
        })
    }

    pub fn is_followed_by(&self, node: Node, mark: char) -> bool {
        self.source.get(node.end_byte()..).is_some_and(|rest| rest.starts_with(mark))
    }

    /// A binding, for changing its reach, scope or value after it was made.
    pub fn binding(&mut self, id: BindingId) -> &mut Binding {
        &mut self.facts.bindings[id.0 as usize]
    }

    /// Runs `work` in a new scope, which is the body of `owner` if there is one.
    pub fn within<T>(
        &mut self,
        kind: ScopeKind,
        owner: Option<BindingId>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope;
        self.open(kind, owner);
        let done = work(self);
        self.scope = outer;
        done
    }

    /// Runs `work` with the type parameters of `node` in scope. `bind` reads and binds them.
    pub fn with_parameters<T>(
        &mut self,
        node: Node<'a>,
        bind: fn(&mut Self, Node<'a>),
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if node.child_by_field_name("type_parameters").is_none() {
            return work(self);
        }
        self.within(ScopeKind::Block, None, |reader| {
            bind(reader, node);
            work(reader)
        })
    }

    /// Enters a new scope that lasts to the end of the enclosing one, as after `package a;`.
    pub fn open(&mut self, kind: ScopeKind, owner: Option<BindingId>) {
        if self.facts.outward(self.scope).nth(MAX_SCOPE_DEPTH).is_some() {
            return;
        }
        let parent = Some(self.scope);
        self.scope = ScopeId(self.facts.scopes.len() as u32);
        self.facts.scopes.push(Scope::new(kind, parent, owner));
        if let Some(owner) = owner {
            self.binding(owner).body = Some(self.scope);
        }
    }

    pub fn scope_kind(&self) -> ScopeKind {
        self.facts[self.scope].kind
    }

    /// Adds a base to the current scope.
    pub fn inherit(&mut self, base: ExprId) {
        self.mark(base, Role::Base);
        self.facts.scopes[self.scope.0 as usize].bases.push(base);
    }

    pub fn glob(&mut self, of: ExprId) {
        self.facts.scopes[self.scope.0 as usize].globs.push(of);
    }

    /// Records a return value of the enclosing function, unless its return type is declared.
    pub fn returns(&mut self, value: ExprId) {
        let function =
            self.facts.outward(self.scope).find(|&scope| self.facts[scope].kind == ScopeKind::Function);
        let Some(owner) = function.and_then(|scope| self.facts[scope].owner) else { return };
        let known = self.facts[owner].value;
        if known == ExprId::UNKNOWN {
            self.binding(owner).value = value;
        } else if !matches!(self.facts[known], Expr::Instance(_)) {
            self.binding(owner).value = self.add(Expr::Either(known, value));
        }
    }
}

/// The named children, without comments.
pub(super) fn parts(node: Node) -> impl Iterator<Item = Node> {
    children(node).filter(|child| child.is_named() && (!child.is_extra() || child.is_error()))
}

fn line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}
