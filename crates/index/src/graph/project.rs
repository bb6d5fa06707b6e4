//! The files that have facts, each loaded when a query first needs it, and the symbols that they define.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;

use rtk_code::facts::{Binding, BindingId, ExprId, Facts, Meaning, Reach, ScopeId, ScopeKind};
use rtk_code::{Kind, Outline};

use super::dialects::Sharing;
use super::layout::Layout;
use super::store::{self, Key, Loaded, Summary, scope_name};
use super::values::{Resolver, Value, as_type};
use crate::error::{Error, Result};
use crate::index::Index;

/// Resolving the type of one extension may need that of another. This limits the recursion.
const MAX_OPEN_EXTENSIONS: usize = 4;

pub struct Project<'p> {
    pub index: &'p Index<'p>,
    pub layout: Layout<'p>,
    /// Sorted by path. Elsewhere a file is identified by its index in this list.
    pub files: Vec<Summary>,
    loaded: Vec<OnceCell<Loaded>>,
    outlines: Vec<OnceCell<Outline>>,
    extended: RefCell<HashMap<(usize, ExprId), Option<String>>>,
    open_extensions: Cell<usize>,
    /// A load error. The file is treated as empty, and [`Self::finish`] then fails the query.
    failure: RefCell<Option<Error>>,
}

/// A binding in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bound {
    pub file: usize,
    pub id: BindingId,
}

/// Equal for the definitions that make up one symbol: overloads, a prototype and its body, a class's parts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    Shared(&'static str, String, Sort),
    Own(usize, ScopeId, String, Sort),
}

/// A class of definition kinds. Definitions of different sorts are different symbols, even with one name and scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Callable,
    Type,
    Value,
}

impl Sort {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Function | Kind::Method | Kind::Macro | Kind::Test => Self::Callable,
            Kind::Constant | Kind::Variable | Kind::Property => Self::Value,
            _ => Self::Type,
        }
    }
}

impl<'p> Project<'p> {
    pub fn open(index: &'p Index<'p>) -> Result<Self> {
        let files = store::summaries(&index.db)?;
        let loaded = files.iter().map(|_| OnceCell::new()).collect();
        let outlines = files.iter().map(|_| OnceCell::new()).collect();
        Ok(Self {
            index,
            layout: Layout::of(index)?,
            files,
            loaded,
            outlines,
            extended: RefCell::default(),
            open_extensions: Cell::new(0),
            failure: RefCell::new(None),
        })
    }

    /// Returns the answer, or the error if a file failed to load during the query.
    pub fn finish<T>(&self, answer: T) -> Result<T> {
        self.failure.take().map_or(Ok(answer), Err)
    }

    fn or_empty<T: Default>(&self, loaded: Result<T>) -> T {
        loaded.map_err(|error| self.failure.replace(Some(error))).unwrap_or_default()
    }

    fn load(&self, file: usize) -> &Loaded {
        self.loaded[file].get_or_init(|| self.or_empty(store::facts(&self.index.db, self.files[file].id)))
    }

    pub fn facts(&self, file: usize) -> &Facts {
        &self.load(file).facts
    }

    pub fn outline(&self, file: usize) -> &Outline {
        self.outlines[file].get_or_init(|| self.or_empty(self.index.outline(self.files[file].id)))
    }

    pub fn file_at(&self, path: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    /// The files that may define `key`, among those in the same language family as the file `peer`.
    pub fn defining(&self, key: Key, peer: usize) -> impl Iterator<Item = usize> {
        self.family_of(peer).filter(move |&file| self.files[file].defined.has(key))
    }

    pub fn family_of(&self, peer: usize) -> impl Iterator<Item = usize> {
        let family = self.files[peer].dialect.family;
        (0..self.files.len()).filter(move |&file| self.files[file].dialect.family == family)
    }

    /// The bindings of `name` in `scope`, or in the whole file if that is `None`.
    pub fn named(
        &self,
        file: usize,
        scope: Option<ScopeId>,
        name: &str,
    ) -> impl Iterator<Item = Bound> + use<'_> {
        let Loaded { facts, by_name } = self.load(file);
        let order = |&id: &BindingId| {
            (facts[facts[id].name].as_str(), scope.map(|_| facts[id].scope)).cmp(&(name, scope))
        };
        let range =
            by_name.partition_point(|id| order(id).is_lt())..by_name.partition_point(|id| order(id).is_le());
        by_name[range].iter().map(move |&id| Bound { file, id })
    }

    pub fn binding(&self, bound: Bound) -> Binding {
        self.facts(bound.file)[bound.id]
    }

    pub fn name(&self, bound: Bound) -> &str {
        &self.facts(bound.file)[self.binding(bound).name]
    }

    /// `None` for a local or an alias.
    pub fn kind(&self, bound: Bound) -> Option<Kind> {
        match self.binding(bound).meaning {
            Meaning::Definition(kind) => Some(kind),
            Meaning::Local | Meaning::Alias => None,
        }
    }

    pub fn scope_kind(&self, bound: Bound) -> ScopeKind {
        self.facts(bound.file)[self.binding(bound).scope].kind
    }

    pub fn is_member(&self, bound: Bound) -> bool {
        matches!(self.scope_kind(bound), ScopeKind::Type | ScopeKind::Extension(_))
    }

    /// The name qualified by its enclosing types and functions, and optionally its namespaces: `Shape.area`.
    pub fn qualified(&self, bound: Bound, namespaces: Namespaces) -> String {
        let facts = self.facts(bound.file);
        let name = |scope: ScopeId| match facts[scope].kind {
            ScopeKind::Namespace(_) if namespaces == Namespaces::LeftOut => None,
            _ => scope_name(facts, scope),
        };
        let is_shared = self.files[bound.file].dialect.sharing == Sharing::Project;
        let (mut names, mut home) = (vec![self.name(bound)], None);
        for scope in facts.outward(self.binding(bound).scope) {
            if let ScopeKind::Extension(of) = facts[scope].kind
                && is_shared
                && namespaces == Namespaces::Named
            {
                home = self.extended_name(bound.file, of);
            }
            if home.is_some() {
                break;
            }
            names.extend(name(scope));
        }
        names.extend(home.as_deref().filter(|home| !home.is_empty()));
        names.reverse();
        names.join(".")
    }

    /// The full name of what an extension adds to: after `using namespace n`, `void A::f()` defines `n.A.f`.
    fn extended_name(&self, file: usize, of: ExprId) -> Option<String> {
        if let Some(known) = self.extended.borrow().get(&(file, of)) {
            return known.clone();
        }
        if self.open_extensions.get() == MAX_OPEN_EXTENSIONS {
            return None;
        }
        self.extended.borrow_mut().insert((file, of), None);
        self.open_extensions.update(|open| open + 1);
        let name = Resolver::new(self).values(file, of).iter().find_map(|value| match as_type(value) {
            Value::Symbol(own) if self.sort(own) == Sort::Type => {
                Some(self.qualified(own, Namespaces::Named))
            }
            Value::Namespace(full, _) => Some(full.to_string()),
            _ => None,
        });
        self.open_extensions.update(|open| open - 1);
        self.extended.borrow_mut().insert((file, of), name.clone());
        name
    }

    fn sort(&self, bound: Bound) -> Sort {
        self.kind(bound).map_or(Sort::Value, Sort::of)
    }

    pub fn identity(&self, bound: Bound) -> Identity {
        let (binding, dialect) = (self.binding(bound), self.files[bound.file].dialect);
        let (facts, sort) = (self.facts(bound.file), self.sort(bound));
        let is_local = facts.outward(binding.scope).any(|scope| facts[scope].kind == ScopeKind::Function);
        if dialect.sharing == Sharing::Project && binding.reach != Reach::Inside && !is_local {
            Identity::Shared(dialect.family, self.qualified(bound, Namespaces::Named), sort)
        } else {
            Identity::Own(bound.file, binding.scope, self.name(bound).to_owned(), sort)
        }
    }

    pub fn is_same(&self, one: Bound, other: Bound) -> bool {
        let is_alike = || self.name(one) == self.name(other) && self.sort(one) == self.sort(other);
        one == other || is_alike() && self.identity(one) == self.identity(other)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespaces {
    Named,
    LeftOut,
}
