//! What a function's body is made of, and the steps that lead from one function to another.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use rtk_code::Kind;
use rtk_code::facts::{BindingId, Expr, ExprId, Meaning, Role, ScopeId, ScopeKind, Use};

use super::callees::is_standard;
use crate::FastMap;
use crate::graph::project::{Bound, Project, Sort};
use crate::graph::store::Key;
use crate::graph::values::Resolver;

/// A function that uses no more names than this does little but pass a value on.
const MAX_SMALL_USES: usize = 7;
/// A name that this many files use, for each file that defines it, counts half.
const HALF_WEIGHT_USERS: f32 = 9.0;

/// Why one function follows another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Start,
    Call,
    /// One of several overloads, since arguments are not compared.
    Overload,
    /// The function is handed on as a value, so it may run later or never.
    Passed,
    /// It overrides or implements the one before.
    Override,
    /// The one after overrides or implements it.
    Declared,
    /// The call goes through a field, in which the function is stored.
    Stored,
    /// It is stored beside the function that the call goes to, in one table of functions.
    SameTable,
    /// The receiver's type is unknown, and the name matches.
    ByName,
    /// A method of a new object whose base class is not in the project.
    Hook,
    /// It is defined inside the one before.
    Inside,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub to: Bound,
    pub link: Link,
    /// The line of the call.
    pub line: u32,
    /// How likely the reader is to want it, from 0 to 1.
    pub weight: f32,
    pub receiver: Receiver,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    Unknown,
    /// This type, or one that derives from it.
    Of(Bound),
    /// No override can run in the function's place.
    Exact,
}

impl Step {
    pub fn new(to: Bound, link: Link, line: u32, weight: f32) -> Self {
        Self { to, link, line, weight, receiver: Receiver::Unknown }
    }
}

#[derive(Clone, Default)]
pub struct Steps {
    pub steps: Vec<Step>,
    /// What is not known where the thread was lost, in words.
    pub lost: Vec<String>,
    /// The constants and fields with a declared value that the body reads.
    pub values: Vec<Bound>,
    /// It makes one of the project's errors, so it holds a check.
    pub raises: bool,
}

/// One file's uses, by the function that they are in.
#[derive(Default)]
pub struct Bodies {
    uses: FastMap<BindingId, Vec<(ExprId, Use)>>,
    /// The expressions whose members are taken.
    pub receivers: HashSet<ExprId, foldhash::fast::RandomState>,
}

pub struct Calls<'c> {
    pub project: &'c Project<'c>,
    pub resolver: &'c Resolver<'c>,
    may_read: &'c dyn Fn(&str) -> bool,
    /// The files that are not tests, in order.
    pub sources: Vec<usize>,
    bodies: RefCell<FastMap<usize, Rc<Bodies>>>,
    readable: RefCell<FastMap<usize, bool>>,
    /// The source files that may define a name, in any language.
    homes: RefCell<FastMap<Key, Vec<usize>>>,
}

impl<'c> Calls<'c> {
    pub fn new(resolver: &'c Resolver<'c>, may_read: &'c dyn Fn(&str) -> bool, starts: &[Bound]) -> Self {
        let project = resolver.project;
        let is_source = |&file: &usize| {
            !rtk_text::paths::is_test(&project.files[file].path) || starts.iter().any(|it| it.file == file)
        };
        let sources = (0..project.files.len()).filter(is_source).collect();
        Self {
            project,
            resolver,
            may_read,
            sources,
            bodies: RefCell::default(),
            readable: RefCell::default(),
            homes: RefCell::default(),
        }
    }

    pub fn may_read(&self, file: usize) -> bool {
        *self
            .readable
            .borrow_mut()
            .entry(file)
            .or_insert_with(|| (self.may_read)(&self.project.files[file].path))
    }

    /// Whether a search by name may offer it: it is not part of the tests.
    pub fn is_source(&self, bound: Bound) -> bool {
        let facts = self.project.facts(bound.file);
        let is_tests = |scope: ScopeId| {
            facts[scope].kind == ScopeKind::Module
                && facts[scope]
                    .owner
                    .is_some_and(|it| matches!(facts[facts[it].name].as_str(), "test" | "tests"))
        };
        self.sources.binary_search(&bound.file).is_ok() && !facts.outward(facts[bound.id].scope).any(is_tests)
    }

    /// Whether it has code of its own: a function, a getter or a macro.
    pub fn runs(&self, bound: Bound) -> bool {
        let is_code = |body: ScopeId| self.project.facts(bound.file)[body].kind == ScopeKind::Function;
        self.project.kind(bound).is_some_and(|kind| {
            Sort::of(kind) == Sort::Callable
                || Sort::of(kind) == Sort::Value && self.project.binding(bound).body.is_some_and(is_code)
        })
    }

    /// The innermost named function around `scope`. Closures count as part of it.
    pub fn holder(&self, file: usize, scope: ScopeId) -> Option<Bound> {
        let facts = self.project.facts(file);
        let functions = facts.outward(scope).filter(|&scope| facts[scope].kind == ScopeKind::Function);
        let mut owners = functions.filter_map(|scope| facts[scope].owner);
        owners.find(|&id| matches!(facts[id].meaning, Meaning::Definition(_))).map(|id| Bound { file, id })
    }

    pub fn bodies(&self, file: usize) -> Rc<Bodies> {
        let read = || {
            let (facts, mut bodies) = (self.project.facts(file), Bodies::default());
            let holders: Vec<_> =
                (0..facts.scopes.len() as u32).map(|id| self.holder(file, ScopeId(id))).collect();
            for (id, &expr) in (0..).map(ExprId).zip(&facts.exprs) {
                if let Expr::Member(receiver, _) = expr
                    && let Expr::Call(callee) = facts[receiver]
                {
                    bodies.receivers.insert(callee);
                }
                if let Some(used) = expr.as_use()
                    && let Some(holder) = holders[used.scope.0 as usize]
                    && matches!(used.role, Role::Call | Role::Read | Role::Write)
                {
                    bodies.uses.entry(holder.id).or_default().push((id, used));
                }
            }
            Rc::new(bodies)
        };
        self.bodies.borrow_mut().entry(file).or_insert_with(read).clone()
    }

    /// The calls, reads and writes in a function's body.
    pub fn uses(&self, function: Bound) -> Vec<(ExprId, Use)> {
        self.bodies(function.file).uses.get(&function.id).cloned().unwrap_or_default()
    }

    pub fn is_small(&self, function: Bound) -> bool {
        self.bodies(function.file).uses.get(&function.id).map_or(0, Vec::len) <= MAX_SMALL_USES
    }

    pub fn calls_nothing(&self, function: Bound) -> bool {
        !self.uses(function).iter().any(|(_, used)| used.role == Role::Call)
    }

    pub fn defined_in(&self, file: usize) -> impl Iterator<Item = Bound> {
        let all = (0..self.project.facts(file).bindings.len() as u32)
            .map(move |id| Bound { file, id: BindingId(id) });
        all.filter(|&bound| self.project.kind(bound).is_some())
    }

    /// The source files in `peer`'s language that may define `name`.
    pub fn defining(&self, name: &str, peer: usize) -> Vec<usize> {
        let (files, key) = (&self.project.files, Key::of(name));
        let search = || self.sources.iter().copied().filter(|&file| files[file].defined.has(key)).collect();
        let is_peer = |&file: &usize| files[file].dialect.family == files[peer].dialect.family;
        self.homes.borrow_mut().entry(key).or_insert_with(search).iter().copied().filter(is_peer).collect()
    }

    /// How much a function says about one flow in particular, from 0 to 1. Helpers used all over say little.
    pub fn interest(&self, function: Bound) -> f32 {
        let project = self.project;
        let named = self.resolver.constructed_by(function).unwrap_or(function);
        let key = Key::of(project.name(named));
        let users = self.sources.iter().filter(|&&file| project.files[file].mentioned.has(key)).count();
        let homes = || self.defining(project.name(named), named.file).len().max(1);
        if is_standard(project.name(function)) && named == function && users > 3 {
            return 0.5;
        }
        // The users of a name that several files define may mean any of them.
        if users > 3 && homes() > 2 && !self.is_small(function) && named == function {
            return 0.9;
        }
        let spread = if users > 3 { users as f32 / homes() as f32 / HALF_WEIGHT_USERS } else { 0.0 };
        let is_macro = project.kind(function) == Some(Kind::Macro);
        (1.0 / (1.0 + spread * spread)).max(0.15) * if is_macro { 0.2 } else { 1.0 }
    }
}
