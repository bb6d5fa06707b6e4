//! Infers the possible values of an expression. `lookup` resolves the names in it.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use rtk_code::Kind;
use rtk_code::facts::{Binding, Expr, ExprId, ImportId, Reach, ScopeId, ScopeKind};

use super::dialects::Located;
use super::project::{Bound, Project, Sort};
use super::store::namespace_of;
use crate::FastMap;

/// Past this many steps of inference, a value is unknown.
const MAX_DEPTH: usize = 120;
/// The limit on possible values of one expression, beyond which they say little.
const MAX_VALUES: usize = 12;
const MAX_NESTING: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Unknown,
    /// A value that the project does not define.
    Foreign,
    /// A function or a type itself.
    Symbol(Bound),
    Instance(Bound),
    /// The bases of a type.
    Super(Bound),
    /// The top levels of some files, or a module inside one.
    Module(Rc<[(usize, ScopeId)]>),
    /// A Python package with no `__init__.py`: the path that file would have, and any file of the language.
    Folder(Rc<str>, usize),
    /// A namespace: its full name, and any file of its language family.
    Namespace(Rc<str>, usize),
    /// The type of a function, by the file and scope of its parameters.
    Signature(usize, ScopeId),
    Many(Rc<[Value]>),
    /// A tuple that has one of the given values at the given position.
    Slot(u8, Rc<[Value]>),
}

/// What a name resolves to, after following aliases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Bound(Bound),
    Value(Value),
}

/// A memo table. A lookup that recursively needs its own result gets an empty one.
pub struct Memo<Question, Item>(RefCell<FastMap<Question, Rc<[Item]>>>);

impl<Question, Item> Default for Memo<Question, Item> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

pub struct Resolver<'r> {
    pub project: &'r Project<'r>,
    depth: Cell<usize>,
    values: Memo<(usize, ExprId), Value>,
    pub(super) targets: Memo<(usize, ExprId), Target>,
    pub(super) members: Memo<(Value, String), Target>,
    pub(super) lineages: Memo<Value, Value>,
    pub(super) bodies: Memo<Value, (usize, ScopeId)>,
}

impl<'r> Resolver<'r> {
    pub fn new(project: &'r Project<'r>) -> Self {
        Self {
            project,
            depth: Cell::new(0),
            values: Memo::default(),
            targets: Memo::default(),
            members: Memo::default(),
            lineages: Memo::default(),
            bodies: Memo::default(),
        }
    }

    pub(super) fn memoized<Question: Eq + Hash + Clone, Item>(
        &self,
        memo: &Memo<Question, Item>,
        question: Question,
        work: impl FnOnce() -> Vec<Item>,
    ) -> Rc<[Item]> {
        if let Some(known) = memo.0.borrow().get(&question) {
            return known.clone();
        }
        if self.depth.get() == MAX_DEPTH {
            return Rc::new([]);
        }
        memo.0.borrow_mut().insert(question.clone(), Rc::new([]));
        self.depth.update(|depth| depth + 1);
        let answer: Rc<[Item]> = work().into();
        self.depth.update(|depth| depth - 1);
        memo.0.borrow_mut().insert(question, answer.clone());
        answer
    }

    pub fn values(&self, file: usize, expr: ExprId) -> Rc<[Value]> {
        self.memoized(&self.values, (file, expr), || {
            let mut values = distinct(self.evaluate(file, expr));
            values.truncate(MAX_VALUES);
            values
        })
    }

    fn evaluate(&self, file: usize, expr: ExprId) -> Vec<Value> {
        let each = |of: ExprId, step: &dyn Fn(&Value) -> Vec<Value>| {
            self.values(file, of).iter().flat_map(step).collect()
        };
        match self.project.facts(file)[expr] {
            Expr::Unknown => vec![Value::Unknown],
            Expr::Foreign => vec![Value::Foreign],
            Expr::Name(_) | Expr::Member(..) => {
                self.targets(file, expr).iter().flat_map(|target| self.value_of(target)).collect()
            }
            Expr::Module(import) => vec![self.module(file, import)],
            Expr::Call(callee) => each(callee, &|callee| self.result(callee)),
            Expr::Instance(of_type) => each(of_type, &|of_type| vec![self.instance(of_type)]),
            Expr::Many(item) => vec![Value::Many(self.items(file, item))],
            Expr::Slot(at, item) => vec![Value::Slot(at, self.items(file, item))],
            Expr::Element(whole) => each(whole, &|whole| self.elements(whole)),
            Expr::Nth(at, whole) => each(whole, &|whole| self.nth(at, whole)),
            Expr::Signature(scope) => vec![Value::Signature(file, scope)],
            Expr::Parameter(at, callee) => {
                // Other overloads, and the other members of a union, may take no function there.
                let known: Vec<_> = each(callee, &|callee| self.parameter(at, callee));
                if known.is_empty() { vec![Value::Unknown] } else { known }
            }
            Expr::Either(one, other) => [self.values(file, one), self.values(file, other)].concat(),
            Expr::This(scope) => {
                self.enclosing_type(file, scope).iter().map(|own| self.instance(own)).collect()
            }
            Expr::ThisType(scope) => self.enclosing_type(file, scope),
            Expr::Super(scope) => {
                let bases =
                    |own| if let Value::Symbol(own) = own { Value::Super(own) } else { Value::Unknown };
                self.enclosing_type(file, scope).into_iter().map(bases).collect()
            }
        }
    }

    /// The items of a collection. Nesting is limited, or nested lists would grow deeper with every assignment.
    fn items(&self, file: usize, item: ExprId) -> Rc<[Value]> {
        self.values(file, item).iter().filter(|item| nesting(item) < MAX_NESTING).cloned().collect()
    }

    fn elements(&self, whole: &Value) -> Vec<Value> {
        match whole {
            Value::Many(items) | Value::Slot(_, items) => items.to_vec(),
            Value::Symbol(_) => vec![whole.clone()],
            Value::Instance(own) => {
                let methods = self.project.files[own.file].dialect.element_methods.iter();
                let targets = methods.flat_map(|method| self.member(whole, method).to_vec());
                let results =
                    targets.flat_map(|it| self.value_of(&it)).flat_map(|method| self.result(&method));
                let spread =
                    |given| if let Value::Many(items) = given { items.to_vec() } else { vec![given] };
                results.flat_map(spread).chain([Value::Unknown]).collect()
            }
            _ => vec![Value::Unknown],
        }
    }

    fn nth(&self, at: u8, whole: &Value) -> Vec<Value> {
        match whole {
            Value::Slot(position, _) if *position != at => Vec::new(),
            Value::Instance(record) => {
                let (facts, body) = (self.project.facts(record.file), self.project.binding(*record).body);
                let is_field =
                    |it: &&Binding| Some(it.scope) == body && it.body.is_none() && it.reach != Reach::Outside;
                let field = facts.bindings.iter().filter(is_field).nth(at.into());
                self.values(record.file, field.map_or(ExprId::UNKNOWN, |field| field.value)).to_vec()
            }
            _ => self.elements(whole),
        }
    }

    fn parameter(&self, at: u8, callee: &Value) -> Vec<Value> {
        let declared = |file: usize, scope: ScopeId| {
            let parameter = self.project.facts(file)[scope].parameters.get(usize::from(at));
            parameter.map(|&parameter| self.values(file, parameter).to_vec()).unwrap_or_default()
        };
        let of_function = |function: Bound| {
            self.project.binding(function).body.map(|body| declared(function.file, body)).unwrap_or_default()
        };
        match *callee {
            Value::Signature(file, scope) => declared(file, scope),
            Value::Symbol(own) if self.project.kind(own) == Some(Kind::Class) => {
                let names = self.project.files[own.file].dialect.constructors.iter();
                let taken =
                    |target| if let Target::Bound(it) = target { of_function(it) } else { Vec::new() };
                names.flat_map(|name| self.member(callee, name).to_vec()).flat_map(taken).collect()
            }
            Value::Symbol(function) => of_function(function),
            _ => Vec::new(),
        }
    }

    fn value_of(&self, target: &Target) -> Vec<Value> {
        let bound = match target {
            Target::Bound(bound) => *bound,
            Target::Value(value) => return vec![value.clone()],
        };
        let (binding, facts) = (self.project.binding(bound), self.project.facts(bound.file));
        let kind = self.project.kind(bound);
        match (kind.map(Sort::of), binding.body.map(|body| (body, facts[body].kind))) {
            (_, Some((body, ScopeKind::Module))) => vec![Value::Module([(bound.file, body)].into())],
            (_, Some((body, ScopeKind::Namespace(_)))) => {
                vec![Value::Namespace(namespace_of(facts, body).into(), bound.file)]
            }
            (Some(Sort::Callable), _) | (Some(Sort::Type), Some(_)) => vec![Value::Symbol(bound)],
            (Some(Sort::Type), None) if kind != Some(Kind::Module) => {
                // An alias for a type, or a forward declaration, may have members of its own as well.
                let named = self.values(bound.file, binding.value);
                let is_known = |value: &&Value| !matches!(value, Value::Unknown);
                named.iter().filter(is_known).cloned().chain([Value::Symbol(bound)]).collect()
            }
            _ => self.values(bound.file, binding.value).to_vec(),
        }
    }

    fn module(&self, file: usize, import: ImportId) -> Value {
        let (project, from) = (self.project, &self.project.files[file]);
        match (from.dialect.locate)(&project.layout, &from.path, &project.facts(file)[import].module) {
            Located::Files(paths) => self.module_of(&paths, file),
            Located::Namespace(name) => Value::Namespace(name.into(), file),
            Located::Outside => Value::Foreign,
        }
    }

    pub(super) fn module_of(&self, paths: &[String], peer: usize) -> Value {
        let top = |path: &String| Some((self.project.file_at(path)?, ScopeId::FILE));
        match (paths.iter().filter_map(top).collect::<Rc<[_]>>(), paths) {
            (tops, [path]) if tops.is_empty() => Value::Folder(path.as_str().into(), peer),
            (tops, _) => Value::Module(tops),
        }
    }

    fn result(&self, callee: &Value) -> Vec<Value> {
        match callee {
            Value::Symbol(bound) if self.project.kind(*bound).map(Sort::of) == Some(Sort::Callable) => {
                self.values(bound.file, self.project.binding(*bound).value).to_vec()
            }
            Value::Symbol(bound) => vec![Value::Instance(*bound)],
            // A library call may return one of the project's own values, as a cache does, so it is not `Foreign`.
            _ => vec![Value::Unknown],
        }
    }

    fn instance(&self, of_type: &Value) -> Value {
        match of_type {
            Value::Symbol(bound) => Value::Instance(*bound),
            Value::Many(items) => Value::Many(items.iter().map(|item| self.instance(item)).collect()),
            Value::Slot(at, items) => {
                Value::Slot(*at, items.iter().map(|item| self.instance(item)).collect())
            }
            other => other.clone(),
        }
    }

    /// The type whose body or extension `scope` is in.
    pub fn enclosing_type(&self, file: usize, scope: ScopeId) -> Vec<Value> {
        let facts = self.project.facts(file);
        let own = |scope: ScopeId| match facts[scope].kind {
            ScopeKind::Type => {
                Some(vec![facts[scope].owner.map_or(Value::Unknown, |id| Value::Symbol(Bound { file, id }))])
            }
            ScopeKind::Extension(of) => Some(self.values(file, of).iter().map(as_type).collect()),
            _ => None,
        };
        facts.outward(scope).find_map(own).unwrap_or_else(|| vec![Value::Unknown])
    }
}

fn nesting(value: &Value) -> usize {
    match value {
        Value::Many(items) | Value::Slot(_, items) => 1 + items.iter().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}

pub fn as_type(value: &Value) -> Value {
    if let Value::Instance(bound) = value { Value::Symbol(*bound) } else { value.clone() }
}

/// Removes duplicates, keeping the first occurrence of each.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
