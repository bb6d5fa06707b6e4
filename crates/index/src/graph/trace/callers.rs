//! The steps from a function to those that run it.

use rtk_code::facts::Role;

use super::callees::{MAX_GUESSES, is_standard};
use super::calls::{Calls, Link, Step, Steps};
use crate::graph::family::bounds;
use crate::graph::project::Bound;
use crate::graph::references::{Hit, Tie, hits};

impl Calls<'_> {
    pub fn callers(&self, of: Bound, is_start: bool) -> Steps {
        let (project, mut found, mut unsure) = (self.project, Steps::default(), 0);
        let name = project.name(of);
        let is_rare = !is_standard(name) && self.defining(name, of.file).len() <= MAX_GUESSES;
        for hit in self.uses_of(of) {
            let link = match hit.tie {
                Tie::Direct if hit.used.role == Role::Read && self.runs(of) && !self.is_getter(of) => {
                    Link::Passed
                }
                Tie::Direct => Link::Call,
                Tie::Name if is_rare => Link::ByName,
                Tie::Name => {
                    unsure += usize::from(hit.used.role == Role::Call);
                    continue;
                }
                Tie::Declared(_) | Tie::Overridden(_) => Link::Declared,
                _ if self.is_declaration(of) => Link::Call,
                _ => continue,
            };
            let through = if link == Link::Passed { self.calls_of_field(&hit) } else { Vec::new() };
            if !through.is_empty() {
                found.steps.extend(through.iter().filter_map(|hit| self.step_to(hit, Link::Stored)));
            } else if let Some(step) = self.step_to(&hit, link) {
                found.steps.push(step);
            } else if self.may_read(hit.file) {
                let path = &project.files[hit.file].path;
                found.lost.push(format!("used outside any function at {path}:{}", hit.used.line));
            }
        }
        found.steps.retain(|step| self.is_source(step.to));
        if unsure > 0 && (is_start || found.steps.is_empty()) {
            found.lost.push(format!("{} of `{name}` on an unknown type", rtk_text::counted(unsure, "call")));
        }
        found
    }

    fn is_getter(&self, bound: Bound) -> bool {
        self.project.kind(bound) == Some(rtk_code::Kind::Property)
    }

    fn uses_of(&self, symbol: Bound) -> Vec<Hit> {
        let mut all = hits(self.resolver, symbol);
        all.retain(|hit| {
            matches!(hit.used.role, Role::Call | Role::Read | Role::Write | Role::Decorator)
                && self.sources.binary_search(&hit.file).is_ok()
        });
        all
    }

    fn step_to(&self, hit: &Hit, link: Link) -> Option<Step> {
        let weight = if matches!(link, Link::Call | Link::Stored) { 0.85 } else { 0.6 };
        Some(Step::new(self.holder(hit.file, hit.used.scope)?, link, hit.used.line, weight))
    }

    /// The calls of the field that the hit's line stores a function in.
    fn calls_of_field(&self, hit: &Hit) -> Vec<Hit> {
        let written = self.writes(hit.file).filter(|(_, used)| used.line == hit.used.line);
        let fields = written.filter_map(|(expr, _)| bounds(&self.resolver.targets(hit.file, expr)).next());
        let uses = fields.filter(|&it| self.project.kind(it).is_some()).flat_map(|field| self.uses_of(field));
        uses.filter(|hit| hit.used.role == Role::Call && hit.tie == Tie::Direct).collect()
    }
}
