//! Finds the bindings that a name or a member refers to: through scopes, modules, namespaces and bases.

use std::rc::Rc;

use rtk_code::Kind;
use rtk_code::facts::{Expr, ExprId, Meaning, Reach, Role, ScopeId, ScopeKind, Use};
use rtk_text::paths::folder_of;

use super::dialects::Sharing;
use super::project::{Bound, Sort};
use super::store::{Key, namespace_of};
use super::values::{Resolver, Target, Value, as_type, distinct};

/// The limit on bindings considered for a name that is bound many times in one scope.
const MAX_BINDINGS: usize = 16;
const MAX_LINEAGE: usize = 64;

const UNKNOWN: Target = Target::Value(Value::Unknown);
const FOREIGN: Target = Target::Value(Value::Foreign);

impl Resolver<'_> {
    /// What a use refers to. Any other expression gives its values.
    pub fn targets(&self, file: usize, expr: ExprId) -> Rc<[Target]> {
        let facts = self.project.facts(file);
        self.memoized(&self.targets, (file, expr), || match facts[expr] {
            Expr::Name(used) => self.fitting(self.in_scope(file, used, expr), used.role),
            Expr::Member(of, used) => {
                let member = |of: &Value| match &*self.member(of, &facts[used.name]) {
                    [] => vec![UNKNOWN],
                    found => self.fitting(found.to_vec(), used.role),
                };
                distinct(self.values(file, of).iter().flat_map(member))
            }
            _ => self.values(file, expr).iter().cloned().map(Target::Value).collect(),
        })
    }

    /// Keeps the targets that suit the use's role, if any do. This tells a function from a field or type of its name.
    fn fitting(&self, mut targets: Vec<Target>, role: Role) -> Vec<Target> {
        let fits = |target: &Target| {
            let Target::Bound(bound) = target else { return false };
            match (role, self.project.kind(*bound).map(Sort::of)) {
                (Role::Import | Role::Export | Role::Doc, _) => false,
                (Role::Call | Role::Decorator, sort) => sort == Some(Sort::Callable),
                (Role::Type | Role::Base, sort) => sort == Some(Sort::Type),
                (Role::Read | Role::Write, sort) => sort != Some(Sort::Callable),
            }
        };
        if targets.iter().any(fits) {
            targets.retain(fits);
        }
        targets
    }

    fn in_scope(&self, file: usize, used: Use, at: ExprId) -> Vec<Target> {
        let (facts, dialect) = (self.project.facts(file), self.project.files[file].dialect);
        let name = facts[used.name].as_str();
        let mut in_function = false;
        for scope in facts.outward(used.scope) {
            let kind = facts[scope].kind;
            let is_type = matches!(kind, ScopeKind::Type | ScopeKind::Extension(_));
            let is_visible = |bound: &Bound| {
                let binding = self.project.binding(*bound);
                match (binding.reach, binding.meaning) {
                    (Reach::Outside, _) => false,
                    (Reach::Onward, _) if binding.before > at => false,
                    // A `let` does not shadow a module or a type.
                    (Reach::Onward, Meaning::Local) if used.role == Role::Type => false,
                    (reach, Meaning::Definition(_)) if is_type => {
                        !dialect.has_implicit_this && reach == Reach::Onward && !in_function
                    }
                    _ => true,
                }
            };
            let mut visible: Vec<_> =
                self.project.named(file, Some(scope), name).filter(is_visible).collect();
            // After `mod a; use a::a;`, following the alias from the start of a path would lead in a circle.
            let is_module = |bound: &Bound| self.project.kind(*bound) == Some(Kind::Module);
            if used.role == Role::Type && visible.iter().any(is_module) {
                visible.retain(|bound| self.project.kind(*bound).is_some());
            }
            let mut found = self.followed(self.in_force(visible, at));
            if found.is_empty() && is_type && dialect.has_implicit_this {
                found = self
                    .enclosing_type(file, scope)
                    .iter()
                    .flat_map(|own| self.known_member(own, name))
                    .collect();
                if found.is_empty() {
                    found = self.followed(self.project.named(file, Some(scope), name).collect());
                }
            }
            if found.is_empty() {
                found = self.shared(file, scope, name);
            }
            if found.is_empty() {
                found = self.through_globs(file, scope, name);
            }
            if !found.is_empty() {
                return found;
            }
            in_function |= kind == ScopeKind::Function;
        }
        // In a language where every name must be imported, an unresolved name is built in.
        let may_be_ours =
            dialect.sharing != Sharing::Nobody || facts.scopes.iter().any(|it| !it.globs.is_empty());
        vec![if may_be_ours { UNKNOWN } else { FOREIGN }]
    }

    /// Selects, among one scope's bindings of a name, those that are in effect at `at`.
    fn in_force(&self, mut bindings: Vec<Bound>, at: ExprId) -> Vec<Bound> {
        let binding = |bound: &Bound| self.project.binding(*bound);
        let earlier = bindings.iter().rev().filter(|bound| binding(bound).before <= at);
        let Some(&latest) = earlier.clone().next().filter(|bound| binding(bound).meaning == Meaning::Local)
        else {
            let is_its_own_alias =
                |bound: &Bound| binding(bound).meaning == Meaning::Alias && binding(bound).value == at;
            bindings.retain(|bound| !is_its_own_alias(bound));
            return bindings;
        };
        if binding(&latest).reach == Reach::Onward {
            return vec![latest];
        }
        // A variable that is assigned something unknown is likely to have kept its type.
        let is_known = |bound: &&Bound| {
            self.values(bound.file, binding(bound).value).iter().any(|value| *value != Value::Unknown)
        };
        vec![earlier.take(MAX_BINDINGS).find(is_known).copied().unwrap_or(latest)]
    }

    fn followed(&self, bindings: Vec<Bound>) -> Vec<Target> {
        let follow = |bound: Bound| match self.project.binding(bound) {
            alias if alias.meaning == Meaning::Alias => self.targets(bound.file, alias.value).to_vec(),
            _ => vec![Target::Bound(bound)],
        };
        distinct(bindings.into_iter().take(MAX_BINDINGS).flat_map(follow))
    }

    /// Looks `name` up among what other files define in the namespace or package that `scope` opens.
    fn shared(&self, file: usize, scope: ScopeId, name: &str) -> Vec<Target> {
        let (facts, own) = (self.project.facts(file), &self.project.files[file]);
        match (facts[scope].kind, own.dialect.sharing) {
            (ScopeKind::Namespace(_), _) => {
                let full = namespace_of(facts, scope);
                let outward =
                    std::iter::successors(Some(full.as_str()), |full| Some(full.rsplit_once('.')?.0));
                let mut found =
                    outward.map(|full| self.known_member(&Value::Namespace(full.into(), file), name));
                found.find(|found| !found.is_empty()).unwrap_or_default()
            }
            (ScopeKind::File, Sharing::Project) => {
                self.known_member(&Value::Namespace("".into(), file), name)
            }
            (ScopeKind::File, Sharing::Folder) => {
                let is_beside =
                    |&other: &usize| folder_of(&self.project.files[other].path) == folder_of(&own.path);
                let files = self.project.defining(Key::of(name).at_top(), file).filter(is_beside);
                self.followed(
                    files.flat_map(|other| self.definitions_in(other, ScopeId::FILE, name)).collect(),
                )
            }
            _ => Vec::new(),
        }
    }

    fn definitions_in(&self, file: usize, scope: ScopeId, name: &str) -> Vec<Bound> {
        let is_offered = |bound: &Bound| {
            self.project.kind(*bound).is_some() && self.project.binding(*bound).reach != Reach::Inside
        };
        self.project.named(file, Some(scope), name).filter(is_offered).collect()
    }

    fn through_globs(&self, file: usize, scope: ScopeId, name: &str) -> Vec<Target> {
        let member = |&glob: &ExprId| -> Vec<_> {
            self.values(file, glob).iter().flat_map(|of| self.known_member(of, name)).collect()
        };
        self.project.facts(file)[scope]
            .globs
            .iter()
            .rev()
            .map(member)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// The member `name` of `of`. Empty unless `of` is defined in the project and has that member.
    fn known_member(&self, of: &Value, name: &str) -> Vec<Target> {
        match of {
            Value::Unknown | Value::Foreign | Value::Many(_) | Value::Slot(..) => Vec::new(),
            _ => self.member(of, name).to_vec(),
        }
    }

    pub fn member(&self, of: &Value, name: &str) -> Rc<[Target]> {
        self.memoized(&self.members, (as_type(of), name.to_owned()), || match as_type(of) {
            Value::Foreign | Value::Many(_) | Value::Slot(..) => vec![FOREIGN],
            own @ Value::Symbol(_) => self.inherited(&self.lineage(&own), name),
            Value::Super(own) => {
                self.inherited(self.lineage(&Value::Symbol(own)).get(1..).unwrap_or_default(), name)
            }
            Value::Module(tops) => self.module_member(&tops, name),
            Value::Folder(path, peer) => self.submodule(&path, peer, name),
            Value::Namespace(full, peer) => self.namespace_member(&full, peer, name),
            Value::Unknown | Value::Instance(_) | Value::Signature(..) => Vec::new(),
        })
    }

    fn module_member(&self, tops: &[(usize, ScopeId)], name: &str) -> Vec<Target> {
        let project = self.project;
        let may_have = |&&(file, _): &&(usize, ScopeId)| {
            tops.len() == 1 || project.files[file].defined.has(Key::of(name))
        };
        let bindings =
            tops.iter().filter(may_have).flat_map(|&(file, scope)| project.named(file, Some(scope), name));
        let mut found =
            self.followed(bindings.filter(|bound| project.binding(*bound).reach != Reach::Inside).collect());
        // In a package's `__init__.py`, `from . import a` resolves to itself, and means the submodule `a`.
        if let [(file, scope)] = *tops
            && found.iter().all(|target| *target == UNKNOWN)
        {
            found = self.submodule(&project.files[file].path, file, name);
            if found.is_empty() {
                found = self.through_globs(file, scope, name);
            }
        }
        found
    }

    fn submodule(&self, path: &str, peer: usize, name: &str) -> Vec<Target> {
        let file = (self.project.files[peer].dialect.submodule)(&self.project.layout, path, name);
        file.map(|file| Target::Value(self.module_of(&[file], peer))).into_iter().collect()
    }

    fn namespace_member(&self, full: &str, peer: usize, name: &str) -> Vec<Target> {
        let project = self.project;
        let opens =
            |&file: &usize| full.is_empty() || project.files[file].namespaces.iter().any(|it| it == full);
        let is_in_it = |&bound: &Bound| {
            matches!(project.scope_kind(bound), ScopeKind::File | ScopeKind::Namespace(_))
                && project.kind(bound).is_some()
                && project.binding(bound).reach != Reach::Inside
                && namespace_of(project.facts(bound.file), project.binding(bound).scope) == full
        };
        let files = project.defining(Key::of(name).at_top(), peer).filter(opens);
        let bindings = files.flat_map(|file| project.named(file, None, name)).filter(is_in_it);
        let found = self.followed(bindings.take(MAX_BINDINGS).collect());
        let inner = if full.is_empty() { name.to_owned() } else { format!("{full}.{name}") };
        let is_inner = |opened: &String| {
            opened.strip_prefix(&inner).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        if found.is_empty()
            && project.family_of(peer).any(|file| project.files[file].namespaces.iter().any(is_inner))
        {
            return vec![Target::Value(Value::Namespace(inner.into(), peer))];
        }
        found
    }

    fn inherited(&self, lineage: &[Value], name: &str) -> Vec<Target> {
        // An assignment through `self` writes to the base's member, if there is one, and so does not shadow it.
        let is_assigned = |target: &Target| {
            matches!(*target, Target::Bound(it) if self.project.kind(it) == Some(Kind::Property)
                && self.project.binding(it).reach == Reach::Outside)
        };
        let mut found = Vec::new();
        for of in lineage {
            let mut own = self.own_member(of, name);
            own.retain(|target| found.is_empty() || matches!(target, Target::Bound(_)));
            let is_declared = !own.iter().all(is_assigned);
            found.extend(own);
            if is_declared {
                break;
            }
        }
        found
    }

    /// The member `name` that the type itself declares, ignoring its bases.
    pub fn own_member(&self, of: &Value, name: &str) -> Vec<Target> {
        if !matches!(of, Value::Symbol(_)) {
            return self.known_member(of, name);
        }
        let bodies = self.bodies(of);
        let bindings = bodies.iter().flat_map(|&(file, scope)| self.project.named(file, Some(scope), name));
        let is_member = |bound: &Bound| {
            let binding = self.project.binding(*bound);
            binding.meaning != Meaning::Local || binding.reach == Reach::Outside
        };
        self.followed(bindings.filter(is_member).collect())
    }

    /// A type, then its bases in lookup order. A base reached twice comes after all the types that derive from it.
    pub fn lineage(&self, of: &Value) -> Rc<[Value]> {
        self.memoized(&self.lineages, of.clone(), || {
            let mut all = Vec::new();
            for &(file, scope) in self.bodies(of).iter() {
                for &base in &self.project.facts(file)[scope].bases {
                    all.extend(
                        self.values(file, base).iter().flat_map(|base| self.lineage(&as_type(base)).to_vec()),
                    );
                }
            }
            let bases = distinct(all.into_iter().rev()).into_iter().rev();
            [of.clone()].into_iter().chain(bases).take(MAX_LINEAGE).collect()
        })
    }

    /// The scopes that give a type its members: its body, its other parts, and its extensions.
    fn bodies(&self, of: &Value) -> Rc<[(usize, ScopeId)]> {
        let project = self.project;
        self.memoized(&self.bodies, of.clone(), || {
            let &Value::Symbol(own) = of else { return Vec::new() };
            // An object literal has members too, and a JavaScript function may be given some.
            let has_members = |&(file, body): &(usize, ScopeId)| project.facts(file)[body].kind != ScopeKind::Function;
            if project.kind(own).is_none() {
                return Vec::from_iter(project.binding(own).body.map(|body| (own.file, body)));
            }
            let (name, is_shared) = (project.name(own), project.files[own.file].dialect.sharing == Sharing::Project);
            let files = if is_shared { project.defining(Key::of(name), own.file).collect() } else { vec![own.file] };
            let parts = files.into_iter().flat_map(|file| project.named(file, None, name));
            let mut bodies: Vec<_> = (parts.filter(|&part| project.is_same(part, own)))
                .filter_map(|part| Some((part.file, project.binding(part).body?))).filter(has_members)
                .collect();
            for file in project.defining(Key::of(name).extended(), own.file) {
                let facts = project.facts(file);
                let is_own = |value: &Value| matches!(as_type(value), Value::Symbol(it) if project.is_same(it, own));
                let extends = |&scope: &ScopeId| {
                    matches!(facts[scope].kind, ScopeKind::Extension(named)
                        if super::store::type_name(facts, named) == Some(name) && self.values(file, named).iter().any(is_own))
                };
                bodies.extend((0..facts.scopes.len() as u32).map(ScopeId).filter(extends).map(|scope| (file, scope)));
            }
            bodies
        })
    }
}
