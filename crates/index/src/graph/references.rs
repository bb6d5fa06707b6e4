//! Finds the uses of a symbol.

use std::collections::{HashMap, HashSet};

use rtk_code::Kind;
use rtk_code::facts::{Expr, ExprId, Meaning, Role, ScopeKind, Use};
use serde::Serialize;

use super::dialects::Dialect;
use super::family::bounds;
use super::project::{Bound, Namespaces, Project};
use super::store::Key;
use super::symbols::{Definition, about, describe, enclosing_symbols, excerpt};
use super::values::{Resolver, Target, Value, distinct};
use super::{Answer, Query};
use crate::error::Result;
use crate::index::Index;

/// When not all references fit, guesses get at most one in this many places of the list.
const GUESSES_DIVISOR: usize = 5;

#[derive(Debug, Serialize)]
pub struct References {
    pub definition: Definition,
    /// How many lines certainly use the symbol, and in how many files.
    pub total: usize,
    pub files: usize,
    /// How many further lines may use it.
    pub guesses: usize,
    /// One for each line: certain uses before guesses, and within each group tests last.
    pub references: Vec<Reference>,
}

#[derive(Debug, Serialize)]
pub struct Reference {
    pub path: String,
    pub line: u32,
    pub role: Role,
    /// The use matches by name alone, or names another member of the family in a language that checks no overrides.
    pub guess: bool,
    /// For an indirect use, the other member of the symbol's family that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// The definition that contains the use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    pub text: String,
}

/// How a use relates to the symbol, from most to least certain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tie {
    Direct,
    /// The use names an interface or trait member that the symbol implements.
    Declared(Bound),
    /// The use names a member that the symbol overrides, so it may run the symbol.
    Overridden(Bound),
    /// The use runs another member of the symbol's family.
    Relative(Bound),
    /// Only the name matches.
    Name,
}

impl Tie {
    /// The other member of the symbol's family that the use names.
    pub fn via(self) -> Option<Bound> {
        match self {
            Self::Declared(other) | Self::Overridden(other) | Self::Relative(other) => Some(other),
            Self::Direct | Self::Name => None,
        }
    }

    fn is_guess(self, dialect: &Dialect) -> bool {
        self == Self::Name
            || !dialect.checks_overrides && matches!(self, Self::Overridden(_) | Self::Relative(_))
    }
}

pub(super) struct Hit {
    pub file: usize,
    pub used: Use,
    pub tie: Tie,
}

pub fn references(index: &Index, query: &Query) -> Result<Answer<References>> {
    let project = Project::open(index)?;
    about(&project, query, |family| {
        let (symbol, dialect) = (family[0], project.files[family[0].file].dialect);
        let mut hits = hits(&Resolver::new(&project), symbol);
        hits.retain(|hit| (query.may_read)(&project.files[hit.file].path));
        let rank = |hit: &Hit| {
            (hit.tie.is_guess(dialect), hit.tie == Tie::Name, matches!(hit.tie, Tie::Relative(_)))
        };
        hits.sort_by_key(|hit| (rank(hit), rtk_text::paths::is_test(&project.files[hit.file].path)));
        let (sure, guesses) = hits.split_at(hits.partition_point(|hit| !hit.tie.is_guess(dialect)));
        let room = if hits.len() <= query.max { guesses.len() } else { query.max / GUESSES_DIVISOR };
        let shown = sure.iter().chain(guesses.iter().take(room)).take(query.max);
        let mut texts = HashMap::new();
        let reference = |hit: &Hit| {
            let (path, Use { line, role, .. }) = (&project.files[hit.file].path, hit.used);
            let lines: &Vec<String> = texts
                .entry(hit.file)
                .or_insert_with(|| index.text(path).unwrap_or_default().lines().map(str::to_owned).collect());
            let via = hit.tie.via().filter(|other| (query.may_read)(&project.files[other.file].path));
            let via = via.map(|other| project.qualified(other, Namespaces::LeftOut));
            let enclosing: Vec<_> =
                enclosing_symbols(&project, hit.file, line).iter().map(|it| it.name.as_str()).collect();
            let within = (!enclosing.is_empty()).then(|| enclosing.join("."));
            let text = lines.get(line as usize - 1).map(|text| excerpt(text)).unwrap_or_default();
            Reference { path: path.clone(), line, role, guess: hit.tie.is_guess(dialect), via, within, text }
        };
        References {
            definition: describe(&project, symbol),
            total: sure.len(),
            files: sure.iter().map(|hit| hit.file).collect::<HashSet<_>>().len(),
            guesses: guesses.len(),
            references: shown.map(reference).collect(),
        }
    })
}

/// One hit for each line that uses `symbol`, sorted by file and line.
pub(super) fn hits(resolver: &Resolver, symbol: Bound) -> Vec<Hit> {
    let project = resolver.project;
    let search = Search::new(resolver, symbol);
    let own_names =
        [project.name(symbol)].into_iter().chain(search.constructs.map(|class| project.name(class)));
    let (mut names, mut hits, mut done) = (distinct(own_names), Vec::new(), 0);
    while let Some(&name) = names.get(done) {
        for file in
            project.family_of(symbol.file).filter(|&file| project.files[file].mentioned.has(Key::of(name)))
        {
            let facts = project.facts(file);
            let Some(id) = facts.names.iter().position(|known| known == name) else { continue };
            for (expr, used) in
                (0..).map(ExprId).zip(&facts.exprs).filter_map(|(id, expr)| Some((id, expr.as_use()?)))
            {
                if used.name.0 as usize != id {
                    continue;
                }
                let tie = search.tie(file, expr, used);
                hits.extend(tie.map(|tie| Hit { file, used, tie }));
                if tie == Some(Tie::Direct) || search.names_constructed(file, expr) {
                    let further = other_names(project, file, expr, used, search.constructs.is_some());
                    names
                        .extend(further.into_iter().filter(|name| !names.contains(name)).collect::<Vec<_>>());
                }
            }
        }
        done += 1;
    }
    let home = project.binding(symbol);
    let is_at_home = |hit: &Hit| (hit.file, hit.used.line) == (symbol.file, home.line);
    hits.retain(|hit| !is_at_home(hit) || !matches!(hit.used.role, Role::Write | Role::Export));
    hits.sort_by_key(|hit| (hit.file, hit.used.line, hit.tie, hit.used.role));
    hits.dedup_by_key(|hit| (hit.file, hit.used.line));
    hits
}

/// Further names to search for because of this use: its aliases and, for a constructor, the subclasses.
fn other_names<'n>(
    project: &'n Project,
    file: usize,
    expr: ExprId,
    used: Use,
    with_subclasses: bool,
) -> Vec<&'n str> {
    let facts = project.facts(file);
    match used.role {
        Role::Base if with_subclasses => {
            let subclasses = facts.scopes.iter().filter(|scope| scope.bases.contains(&expr));
            subclasses.filter_map(|scope| Some(facts[facts[scope.owner?].name].as_str())).collect()
        }
        Role::Import | Role::Export => {
            let aliases = facts.bindings.iter().filter(|it| it.meaning == Meaning::Alias && it.value == expr);
            aliases.map(|alias| facts[alias.name].as_str()).collect()
        }
        _ => Vec::new(),
    }
}

struct Search<'s> {
    resolver: &'s Resolver<'s>,
    symbol: Bound,
    /// The type that the symbol is a member of.
    owner: Option<Bound>,
    /// The owner, if the symbol is its constructor.
    constructs: Option<Bound>,
    family: Vec<Bound>,
    declarations: Vec<Bound>,
}

impl<'s> Search<'s> {
    fn new(resolver: &'s Resolver<'s>, symbol: Bound) -> Self {
        let (owner, constructs) = (resolver.owner(symbol), resolver.constructed_by(symbol));
        Self {
            resolver,
            symbol,
            owner,
            constructs,
            family: resolver.family(symbol),
            declarations: resolver.declarations(symbol),
        }
    }

    fn tie(&self, file: usize, expr: ExprId, used: Use) -> Option<Tie> {
        let project = self.resolver.project;
        if used.role == Role::Call && self.names_constructed(file, expr) {
            return Some(Tie::Direct);
        }
        let targets = self.resolver.targets(file, expr);
        if bounds(&targets).next().is_some() {
            return bounds(&targets).filter_map(|bound| self.tie_to(bound, file, expr)).min();
        }
        let facts = project.facts(file);
        let could_be = match facts[expr] {
            Expr::Member(..) => project.is_member(self.symbol) || used.role == Role::Import,
            _ => matches!(project.scope_kind(self.symbol), ScopeKind::File | ScopeKind::Namespace(_)),
        };
        let is_unknown = targets.is_empty() || targets.contains(&Target::Value(Value::Unknown));
        (could_be && is_unknown && facts[used.name] == project.name(self.symbol)).then_some(Tie::Name)
    }

    /// How the use at `expr`, which resolves to `found`, relates to the symbol.
    fn tie_to(&self, found: Bound, file: usize, expr: ExprId) -> Option<Tie> {
        let (resolver, project) = (self.resolver, self.resolver.project);
        project.kind(found)?;
        if project.is_same(found, self.symbol) {
            return Some(Tie::Direct);
        }
        self.family.contains(&found).then_some(())?;
        let kind_of_owner = resolver.owner(found).and_then(|owner| project.kind(owner));
        Some(if !resolver.is_among(found, &self.declarations) {
            Tie::Relative(found)
        } else if matches!(kind_of_owner, Some(Kind::Interface | Kind::Trait)) {
            Tie::Declared(found)
        } else if self.may_dispatch(file, expr) {
            Tie::Overridden(found)
        } else {
            Tie::Relative(found)
        })
    }

    /// Whether a use of a base's member could dispatch to the symbol. It cannot on a sibling type or on `super`.
    fn may_dispatch(&self, file: usize, expr: ExprId) -> bool {
        let Expr::Member(receiver, _) = self.resolver.project.facts(file)[expr] else { return true };
        let could_be = |value: &Value| match (value, self.owner) {
            (Value::Instance(declared), Some(own)) => self.resolver.derives(own, *declared),
            _ => false,
        };
        self.resolver.values(file, receiver).iter().any(could_be)
    }

    /// Whether `expr` names a type that the symbol constructs.
    fn names_constructed(&self, file: usize, expr: ExprId) -> bool {
        let project = self.resolver.project;
        let runs_it = |class: Bound| {
            let constructors = self.resolver.member(&Value::Symbol(class), project.name(self.symbol));
            bounds(&constructors).any(|found| project.is_same(found, self.symbol))
        };
        self.constructs.is_some() && bounds(&self.resolver.targets(file, expr)).any(runs_it)
    }
}
