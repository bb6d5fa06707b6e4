//! A method's family: the members that it overrides or implements, and those that override or implement them.

use rtk_code::Kind;
use rtk_code::facts::{BindingId, ScopeKind};

use super::dialects::Conformance;
use super::project::{Bound, Sort};
use super::store::Key;
use super::values::{Resolver, Target, Value, as_type};

impl Resolver<'_> {
    /// `member` first, then each member that shares a base's declaration with it. Overloads are listed one by one.
    pub fn family(&self, member: Bound) -> Vec<Bound> {
        let declarations = self.declarations(member);
        let is_related = |other| self.declarations(other).iter().any(|&it| self.is_among(it, &declarations));
        let others = self.definitions_like(member).filter(|&other| other != member && is_related(other));
        [member].into_iter().chain(others).collect()
    }

    /// `member` first, then the members of bases, traits and interfaces that it overrides or implements.
    pub fn declarations(&self, member: Bound) -> Vec<Bound> {
        let (project, mut all) = (self.project, vec![member]);
        if project.is_member(member) && self.constructed_by(member).is_none() {
            let bases = self.bases_for(member);
            let targets = bases.iter().flat_map(|base| self.own_member(base, project.name(member)));
            let inherited: Vec<_> = bounds(&targets.collect::<Vec<_>>()).collect();
            all.extend(inherited.into_iter().filter(|&it| it != member && project.kind(it).is_some()));
        }
        all
    }

    pub fn is_among(&self, symbol: Bound, all: &[Bound]) -> bool {
        all.iter().any(|&other| self.project.is_same(symbol, other))
    }

    /// The type that `member` belongs to, if the project defines it.
    pub fn owner(&self, member: Bound) -> Option<Bound> {
        self.project.is_member(member).then_some(())?;
        let types = self.enclosing_type(member.file, self.project.binding(member).scope);
        types.into_iter().find_map(|own| if let Value::Symbol(own) = own { Some(own) } else { None })
    }

    /// The type that `member` is a constructor of.
    pub fn constructed_by(&self, member: Bound) -> Option<Bound> {
        let project = self.project;
        let (name, dialect) = (project.name(member), project.files[member.file].dialect);
        (project.kind(member).map(Sort::of) == Some(Sort::Callable)).then_some(())?;
        self.owner(member)
            .filter(|&owner| dialect.constructors.contains(&name) || project.name(owner) == name)
    }

    /// Whether `subclass` is `base`, inherits from it or implements it.
    pub fn derives(&self, subclass: Bound, base: Bound) -> bool {
        let is_base = |it: &Value| matches!(it, Value::Symbol(it) if self.project.is_same(*it, base));
        self.lineage(&Value::Symbol(subclass)).iter().any(is_base) || self.has_methods_of(subclass, base)
    }

    fn definitions_like(&self, member: Bound) -> impl Iterator<Item = Bound> {
        let (project, name) = (self.project, self.project.name(member));
        let files = project.defining(Key::of(name), member.file);
        files
            .flat_map(move |file| project.named(file, None, name))
            .filter(move |&it| project.kind(it).is_some())
    }

    /// The types in which `member` may have been declared first.
    fn bases_for(&self, member: Bound) -> Vec<Value> {
        let project = self.project;
        let conformance = project.files[member.file].dialect.conformance;
        let (owner, scope) = (self.owner(member), &project.facts(member.file)[project.binding(member).scope]);
        let is_in_block = conformance == Conformance::Block && matches!(scope.kind, ScopeKind::Extension(_));
        let Some(owner) = owner.filter(|_| !is_in_block) else {
            let named = scope.bases.iter().flat_map(|&base| self.values(member.file, base).to_vec());
            return named.flat_map(|base| self.lineage(&as_type(&base)).to_vec()).collect();
        };
        let mut bases: Vec<_> = self.lineage(&Value::Symbol(owner)).iter().skip(1).cloned().collect();
        if conformance == Conformance::Methods {
            let others = self.definitions_like(member).filter_map(|other| self.owner(other));
            bases.extend(others.filter(|&other| self.has_methods_of(owner, other)).map(Value::Symbol));
        }
        bases
    }

    /// Whether a type implements an interface just by having all its methods. Only their names are compared.
    fn has_methods_of(&self, own: Bound, interface: Bound) -> bool {
        let project = self.project;
        let declares_only_what_it_has = |part: &Value| {
            let &Value::Symbol(part) = part else { return true };
            let (file, body) = (part.file, project.binding(part).body);
            let all =
                (0..project.facts(file).bindings.len() as u32).map(|id| Bound { file, id: BindingId(id) });
            all.filter(|&it| Some(project.binding(it).scope) == body && project.kind(it).is_some())
                .all(|method| !self.member(&Value::Symbol(own), project.name(method)).is_empty())
        };
        project.files[own.file].dialect.conformance == Conformance::Methods
            && project.kind(interface) == Some(Kind::Interface)
            && project.kind(own) != Some(Kind::Interface)
            && self.lineage(&Value::Symbol(interface)).iter().all(declares_only_what_it_has)
    }
}

pub(super) fn bounds(targets: &[Target]) -> impl Iterator<Item = Bound> {
    targets.iter().filter_map(|target| if let Target::Bound(bound) = target { Some(*bound) } else { None })
}
