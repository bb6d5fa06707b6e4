//! The steps from a function to what it runs.

use rtk_code::Kind;
use rtk_code::facts::{Expr, ExprId, Reach, Role, ScopeKind, Use};
use rtk_text::is_among;
use rtk_text::paths::folder_of;

use super::calls::{Calls, Link, Receiver, Step, Steps};
use crate::graph::family::bounds;
use crate::graph::project::{Bound, Namespaces, Sort};
use crate::graph::store::Key;
use crate::graph::values::{Target, Value, distinct};

/// A method on a receiver of unknown type is followed if its name has no more candidates than this.
pub const MAX_GUESSES: usize = 3;
/// A name that more files define is too common to search for.
const MAX_SEARCHED_FILES: usize = 16;
/// On a receiver of unknown type, these are most likely methods of the language's own library.
const STANDARD_METHODS: &str = "get set add put pop push append extend insert remove delete clear copy clone update \
    keys values items entries has contains includes len size length count index find filter map reduce each forEach \
    iter next sort reverse slice split join strip trim replace format encode decode lower upper match test search \
    read write close flush seek open lock unlock load store take swap call apply bind then catch new from into \
    as_ref as_mut as_ptr cast unwrap expect is_empty is_some is_none is_ok is_err isEmpty toString to_s to_string \
    equals hashCode union difference intersection fmt drop default String Error Len Close Write Read Lock Unlock";

pub fn is_standard(name: &str) -> bool {
    is_among(STANDARD_METHODS, name)
}

/// A name without its case and underscores, so that a variable's compares with a type's.
fn plain(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Calls<'_> {
    /// What `from` runs. `receiver` is what is known of its own `self`.
    pub fn callees(&self, from: Bound, receiver: Receiver) -> Steps {
        let (project, mut found) = (self.project, Steps::default());
        if !self.runs(from) {
            found.steps = self.parts(from);
            return found;
        }
        for (expr, used) in self.uses(from) {
            if used.role != Role::Write {
                self.follow(from.file, expr, used, receiver, &mut found);
            }
        }
        let is_inside =
            |&it: &Bound| self.runs(it) && self.holder(it.file, project.binding(it).scope) == Some(from);
        // One that the file names is reached from where it is named.
        let is_unnamed = |it: &Bound| {
            let mut uses = project.facts(it.file).exprs.iter();
            !uses.any(|expr| matches!(expr, Expr::Name(used) if used.name == project.binding(*it).name))
        };
        let inner = self.defined_in(from.file).filter(is_inside).filter(is_unnamed);
        found.steps.extend(inner.map(|it| Step::new(it, Link::Inside, project.binding(it).line, 0.45)));
        found.steps.extend(self.overrides(from, receiver));
        found
    }

    /// For a type, its methods. For a variable, the functions that it holds.
    fn parts(&self, of: Bound) -> Vec<Step> {
        let (project, binding) = (self.project, self.project.binding(of));
        let is_method = |&it: &Bound| self.runs(it) && self.resolver.owner(it) == Some(of);
        let methods = self.defined_in(of.file).filter(is_method);
        let mut steps: Vec<_> =
            methods.map(|it| Step::new(it, Link::Inside, project.binding(it).line, 0.9)).collect();
        steps.extend(
            self.symbols(of.file, binding.value)
                .filter(|&it| self.runs(it))
                .map(|it| Step::new(it, Link::Stored, binding.line, 1.0)),
        );
        steps
    }

    fn symbols(&self, file: usize, expr: ExprId) -> impl Iterator<Item = Bound> {
        let symbol = |value| if let Value::Symbol(it) = value { Some(it) } else { None };
        self.resolver.values(file, expr).to_vec().into_iter().filter_map(symbol)
    }

    fn follow(&self, file: usize, expr: ExprId, used: Use, own: Receiver, found: &mut Steps) {
        let (project, facts) = (self.project, self.project.facts(file));
        let (name, is_call) = (facts[used.name].as_str(), used.role == Role::Call);
        let (targets, receiver) = self.targets(file, expr, used, own);
        let known = found.steps.len();
        let mut functions = self.with_bodies(bounds(&targets).filter(|&it| self.runs(it)).collect());
        // A property's getter comes before its setter.
        functions.dedup_by(|later, first| {
            project.kind(*first) == Some(Kind::Property) && project.is_same(*first, *later)
        });
        for &target in &functions {
            let overloads = functions.iter().filter(|&&it| project.is_same(it, target)).count();
            let is_getter = project.kind(target).map(Sort::of) == Some(Sort::Value);
            let is_for_value = self.bodies(file).receivers.contains(&expr);
            let (link, weight) = match overloads {
                _ if !is_call && !is_getter => (Link::Passed, 0.9),
                1 => (Link::Call, 1.0),
                _ => (Link::Overload, (overloads as f32).powf(-0.4)),
            };
            let weight = weight * self.substance(target, is_for_value);
            found.steps.push(Step { to: target, link, line: used.line, weight, receiver });
        }
        if found.steps.len() > known {
            return;
        }
        let is_value = |&it: &Bound| project.kind(it).map(Sort::of) == Some(Sort::Value);
        let is_declared = |&it: &Bound| is_value(&it) && project.binding(it).reach != Reach::Outside;
        found.values.extend(bounds(&targets).find(is_declared));
        if !is_call {
            return;
        }
        for value in self.resolver.values(file, expr).iter() {
            match *value {
                Value::Symbol(it) if self.runs(it) => {
                    found.steps.push(Step::new(it, Link::Stored, used.line, 0.9))
                }
                Value::Symbol(class) => {
                    found.raises |= self.is_error(class);
                    found.steps.extend(self.construction(class, used.line));
                }
                _ => {}
            }
        }
        let is_member = matches!(facts[expr], Expr::Member(..));
        if found.steps.len() > known || !is_member {
            return;
        }
        if let Some(field) = bounds(&targets).find(is_value) {
            found.steps.extend(self.stored_in(field, used.line));
            if found.steps.len() == known && project.kind(field) != Some(Kind::Constant) {
                found.lost.push(format!("what `{name}` holds"));
            }
        } else if targets.is_empty() || targets.contains(&Target::Value(Value::Unknown)) {
            self.guess(file, expr, used, found);
        }
    }

    /// How much a function does, from 0 to 1. `is_for_value`: it is called only to get at a member of its result.
    fn substance(&self, function: Bound, is_for_value: bool) -> f32 {
        let is_own_call = |&(expr, used): &(ExprId, Use)| {
            let targets = self.resolver.targets(function.file, expr);
            let is_unknown = || {
                targets.contains(&Target::Value(Value::Unknown))
                    && self.may_be_ours(function.file, expr, used)
            };
            bounds(&targets).any(|it| self.runs(it))
                || used.role == Role::Call && (bounds(&targets).next().is_some() || is_unknown())
        };
        if !self.is_small(function) || self.is_declaration(function) {
            1.0
        } else if is_for_value {
            0.15
        } else if self.uses(function).iter().any(is_own_call) {
            1.0
        } else if self.calls_nothing(function) {
            0.15
        } else {
            0.3
        }
    }

    /// What a use names. A member of `self` is looked up on the type that the trace came in with.
    fn targets(&self, file: usize, expr: ExprId, used: Use, own: Receiver) -> (Vec<Target>, Receiver) {
        let (facts, resolver) = (self.project.facts(file), self.resolver);
        let targets = resolver.targets(file, expr).to_vec();
        let enclosing = || resolver.enclosing_type(file, used.scope);
        let (values, is_self) = match facts[expr] {
            Expr::Member(of, _) => {
                let is_self = matches!(facts[of], Expr::This(_))
                    || facts[of].as_use().is_some_and(|it| matches!(facts[it.name].as_str(), "self" | "cls"));
                (resolver.values(file, of).to_vec(), is_self)
            }
            _ if self.project.files[file].dialect.has_implicit_this => (enclosing(), true),
            _ => return (targets, Receiver::Exact),
        };
        let declared = match values[..] {
            [Value::Instance(declared) | Value::Symbol(declared)] => declared,
            [Value::Super(_)] => return (targets, Receiver::Exact),
            _ => return (targets, Receiver::Unknown),
        };
        if let Receiver::Of(actual) = own
            && is_self
            && actual != declared
            && resolver.derives(actual, declared)
        {
            let nearer = resolver.member(&Value::Symbol(actual), &facts[used.name]);
            if bounds(&nearer).any(|it| self.runs(it)) {
                return (nearer.to_vec(), own);
            }
        }
        (targets, Receiver::Of(declared))
    }

    /// Drops prototypes and overloads' signatures, where one of the definitions has code.
    pub fn with_bodies(&self, mut definitions: Vec<Bound>) -> Vec<Bound> {
        let has_code = |it: &Bound| !self.uses(*it).is_empty();
        if definitions.len() > 1 && definitions.iter().any(has_code) {
            definitions.retain(has_code);
        }
        definitions
    }

    /// Whether it is a member that only says what others must implement.
    pub fn is_declaration(&self, member: Bound) -> bool {
        let is_abstract = |owner| matches!(self.project.kind(owner), Some(Kind::Interface | Kind::Trait));
        let is_stub = |(_, used): &(ExprId, Use)| {
            self.project.facts(member.file)[used.name].starts_with("NotImplemented")
        };
        let uses = self.uses(member);
        self.project.is_member(member)
            && (uses.iter().all(is_stub) && self.project.kind(member).map(Sort::of) == Some(Sort::Callable)
                || self.calls_nothing(member) && self.resolver.owner(member).is_some_and(is_abstract))
    }

    fn overrides(&self, member: Bound, receiver: Receiver) -> Vec<Step> {
        let (project, resolver) = (self.project, self.resolver);
        let Some(owner) = resolver.owner(member).filter(|_| receiver != Receiver::Exact) else {
            return Vec::new();
        };
        let (name, is_declaration) = (project.name(member), self.is_declaration(member));
        let mut files = self.defining(name, member.file);
        if files.len() > MAX_SEARCHED_FILES && !is_declaration {
            let key = Key::of(project.name(owner));
            files.retain(|&file| project.files[file].mentioned.has(key));
            files.truncate(MAX_SEARCHED_FILES);
        }
        let may_run = |&other: &Bound| match (receiver, resolver.owner(other)) {
            (Receiver::Of(declared), Some(own)) if declared != owner => resolver.derives(own, declared),
            _ => true,
        };
        let others = files.into_iter().flat_map(|file| project.named(file, None, name));
        let others: Vec<_> = others
            .filter(|&it| self.runs(it) && self.is_source(it) && !project.is_same(it, member))
            .filter(|&it| resolver.is_among(member, &resolver.declarations(it)))
            .filter(may_run)
            .collect();
        let weight = if is_declaration { 1.0 } else { 0.5 } / (others.len() as f32).powf(0.3);
        let step = |other| Step {
            receiver: resolver.owner(other).map_or(Receiver::Exact, Receiver::Of),
            ..Step::new(other, Link::Override, u32::MAX, weight)
        };
        self.with_bodies(others).into_iter().map(step).collect()
    }

    fn is_error(&self, class: Bound) -> bool {
        let is_named_so = |it: &Value| matches!(*it, Value::Symbol(it) if ["Error", "Exception"].iter().any(|end| self.project.name(it).ends_with(end)));
        self.resolver.lineage(&Value::Symbol(class)).iter().any(is_named_so)
    }

    /// The constructor of `class` and, if a library's class is among its bases, the methods that the library may call.
    fn construction(&self, class: Bound, line: u32) -> Vec<Step> {
        let (project, resolver, of) = (self.project, self.resolver, Value::Symbol(class));
        let names =
            project.files[class.file].dialect.constructors.iter().copied().chain([project.name(class)]);
        let constructors = names.flat_map(|name| bounds(&resolver.member(&of, name)).collect::<Vec<_>>());
        let constructors = self.with_bodies(constructors.filter(|&it| self.runs(it)).collect());
        let step = |to, link, weight| Step { to, link, line, weight, receiver: Receiver::Of(class) };
        let share = (constructors.len() as f32).powf(-0.4);
        let weight = |it| share * if resolver.owner(it) == Some(class) { 0.65 } else { 0.1 };
        let mut steps: Vec<_> = constructors.iter().map(|&it| step(it, Link::Call, weight(it))).collect();
        let (facts, body) = (project.facts(class.file), project.binding(class).body);
        let is_foreign = |&base: &ExprId| {
            !resolver
                .values(class.file, base)
                .iter()
                .any(|it| matches!(it, Value::Symbol(_) | Value::Instance(_)))
        };
        if project.kind(class) == Some(Kind::Class)
            && !self.is_error(class)
            && body.is_some_and(|it| facts[it].bases.iter().any(is_foreign))
        {
            let is_hook = |&it: &Bound| {
                Some(project.binding(it).scope) == body
                    && self.runs(it)
                    && !project.name(it).starts_with(['_', '#'])
                    && !constructors.contains(&it)
                    && !self.is_small(it)
            };
            let hooks: Vec<_> = self.defined_in(class.file).filter(is_hook).collect();
            let weight = 1.0 / (hooks.len() as f32).max(1.5);
            let is_called = |it: Bound| {
                let mut uses = facts.exprs.iter().filter_map(|expr| expr.as_use());
                uses.any(|used| {
                    used.role == Role::Call
                        && used.name == project.binding(it).name
                        && self.holder(it.file, used.scope) != Some(it)
                })
            };
            steps.extend(
                hooks.into_iter().filter(|&it| !is_called(it)).map(|it| step(it, Link::Hook, weight)),
            );
        }
        steps
    }

    /// The functions that are written to `field` anywhere, and with less weight the rest of their table.
    fn stored_in(&self, field: Bound, line: u32) -> Vec<Step> {
        let (project, mut steps) = (self.project, Vec::new());
        // A field may be declared with a class, as in `parser_class: type[Parser] = Parser`.
        for class in self.symbols_at(field.file, project.binding(field).line).filter(|&it| !self.runs(it)) {
            steps.extend(
                self.construction(class, line).into_iter().map(|it| Step { weight: it.weight * 0.8, ..it }),
            );
        }
        let (name, key) = (project.name(field), Key::of(project.name(field)));
        let owner = self.resolver.owner(field).map(|it| Key::of(project.name(it)));
        let may_write = |&&file: &&usize| {
            let mentioned = &project.files[file].mentioned;
            file == field.file || mentioned.has(key) && owner.is_none_or(|it| mentioned.has(it))
        };
        for &file in self.sources.iter().filter(may_write).take(MAX_SEARCHED_FILES) {
            let facts = project.facts(file);
            for (expr, written) in self.writes(file).filter(|(_, used)| facts[used.name] == name) {
                if !bounds(&self.resolver.targets(file, expr)).any(|it| project.is_same(it, field)) {
                    continue;
                }
                let stored = self.functions_at(file, written.line);
                if stored.is_empty() {
                    continue;
                }
                steps.extend(stored.into_iter().map(|it| Step::new(it, Link::Stored, line, 1.0)));
                let table = |expr| if let Expr::Member(table, _) = facts[expr] { Some(table) } else { None };
                for (_, entry) in self.writes(file).filter(|&(it, _)| it != expr && table(it) == table(expr))
                {
                    let beside = self.functions_at(file, entry.line).into_iter();
                    steps.extend(beside.map(|it| Step::new(it, Link::SameTable, u32::MAX, 0.33)));
                }
            }
        }
        steps
    }

    pub fn writes(&self, file: usize) -> impl Iterator<Item = (ExprId, Use)> {
        (0..).map(ExprId).zip(&self.project.facts(file).exprs).filter_map(|(id, expr)| match *expr {
            Expr::Member(_, used) if used.role == Role::Write => Some((id, used)),
            _ => None,
        })
    }

    fn functions_at(&self, file: usize, line: u32) -> Vec<Bound> {
        distinct(self.symbols_at(file, line).filter(|&it| self.runs(it)))
    }

    /// The functions and types that a line names without calling them.
    fn symbols_at(&self, file: usize, line: u32) -> impl Iterator<Item = Bound> {
        let is_read = move |(_, expr): &(ExprId, &Expr)| {
            expr.as_use().is_some_and(|it| it.line == line && it.role == Role::Read)
        };
        let reads = (0..).map(ExprId).zip(&self.project.facts(file).exprs).filter(is_read);
        reads.flat_map(move |(expr, _)| self.symbols(file, expr))
    }

    /// The plain name of the variable or field whose member `expr` is, unless it is too short to tell a type.
    fn receiver_name(&self, file: usize, expr: ExprId) -> Option<String> {
        let facts = self.project.facts(file);
        let Expr::Member(of, _) = facts[expr] else { return None };
        Some(plain(&facts[facts[of].as_use()?.name])).filter(|it| it.len() > 2)
    }

    /// Whether a method on a receiver of unknown type may be the project's, and not the language's own.
    fn may_be_ours(&self, file: usize, expr: ExprId, used: Use) -> bool {
        let name = &self.project.facts(file)[used.name];
        let is_type = |it: String| !self.defining(&it, file).is_empty();
        !name.starts_with("__") && (!is_standard(name) || self.receiver_name(file, expr).is_some_and(is_type))
    }

    /// Follows a method by its name, and by the name of its receiver: `layer.match()` is likely `Layer.match`.
    fn guess(&self, file: usize, expr: ExprId, used: Use, found: &mut Steps) {
        let (name, line) = (self.project.facts(file)[used.name].as_str(), used.line);
        if !self.may_be_ours(file, expr, used) {
            return;
        }
        let receiver = self.receiver_name(file, expr);
        let (project, files) = (self.project, self.defining(name, file));
        let is_method = |&it: &Bound| self.runs(it) && self.is_source(it) && project.is_member(it);
        let searched = files.iter().filter(|_| files.len() <= MAX_SEARCHED_FILES);
        let mut all: Vec<_> =
            searched.flat_map(|&file| project.named(file, None, name)).filter(is_method).collect();
        all = self.with_bodies_by_type(all);
        let is_of_receiver = |it: &Bound| {
            let qualified = project.qualified(*it, Namespaces::LeftOut);
            let owner = qualified.rsplit('.').nth(1).map(plain);
            owner.zip(receiver.as_ref()).is_some_and(|(owner, receiver)| {
                owner == *receiver
                    || !is_standard(name) && (owner.ends_with(receiver) || receiver.ends_with(&owner))
            })
        };
        if is_standard(name) || all.iter().any(is_of_receiver) {
            all.retain(is_of_receiver);
        }
        let total =
            if files.len() > MAX_SEARCHED_FILES && !is_standard(name) { files.len() } else { all.len() };
        // An override is reached through its base, so the base stands for it.
        let is_override = |it: Bound| self.resolver.declarations(it).len() > 1;
        let is_in_trait = |it: &Bound| {
            let is_abstract = |owner| matches!(project.kind(owner), Some(Kind::Interface | Kind::Trait));
            project.scope_kind(*it) == ScopeKind::Type && self.resolver.owner(*it).is_some_and(is_abstract)
        };
        if all.len() > 1 {
            let bases: Vec<_> = all.iter().copied().filter(|&it| !is_override(it)).collect();
            all = if bases.is_empty() { all } else { bases };
        }
        let folder = |file: usize| folder_of(&project.files[file].path);
        let narrowings: [&dyn Fn(&Bound) -> bool; 3] =
            [&is_in_trait, &|it| folder(it.file) == folder(file), &|it| it.file == file];
        for narrowing in narrowings {
            if all.len() > MAX_GUESSES && all.iter().any(narrowing) {
                all.retain(narrowing);
            }
        }
        let nearness = |it: &Bound| {
            folder(it.file)
                .split('/')
                .zip(folder(file).split('/'))
                .take_while(|(one, other)| one == other)
                .count()
        };
        let nearest = all.iter().map(nearness).max().unwrap_or(0);
        all.retain(|it| nearness(it) + 1 >= nearest);
        if (1..=MAX_GUESSES).contains(&all.len()) {
            let weight = if total == 1 { 0.9 } else { 0.85 / (all.len() as f32).powf(0.7) };
            let weight = |it| weight * self.substance(it, false);
            found.steps.extend(all.into_iter().map(|it| Step::new(it, Link::ByName, line, weight(it))));
        } else if total > 0 {
            found.lost.push(format!("which of {total} `{name}` runs"));
        }
    }

    fn with_bodies_by_type(&self, all: Vec<Bound>) -> Vec<Bound> {
        let overloads = all.chunk_by(|&one, &other| self.project.is_same(one, other));
        overloads.flat_map(|overloads| self.with_bodies(overloads.to_vec())).collect()
    }
}
