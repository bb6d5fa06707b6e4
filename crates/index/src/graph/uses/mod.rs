//! Lists where several names or patterns occur, each line with the definition around it.

mod lines;
mod modules;
mod text;

use std::collections::HashSet;

use regex::Regex;
use rtk_code::Kind;
use rtk_code::facts::Role;
use serde::Serialize;

use super::Query;
use super::names::{Named, excerpt_of, resolve};
use super::project::{Bound, Namespaces, Project, Sort};
use super::references::{Hit, Tie, hits};
use super::symbols::{Definition, describe, families, matching, narrowed};
use super::values::Resolver;
use crate::error::Result;
use crate::excerpt::Excerpt;
use crate::index::Index;
use crate::scope::Scope;
use lines::{Lines, UseLine};
pub use text::Page;

/// Each unrelated definition of a name takes a search of its own.
const MAX_FAMILIES: usize = 100;

pub struct UsesQuery<'q> {
    pub names: &'q [String],
    pub patterns: &'q [Regex],
    pub kind: Option<Kind>,
    /// The folder, from the root, against which a path in a name is resolved first.
    pub folder: &'q str,
    /// The files and folders, from the root, whose lines are listed. None stands for all.
    pub places: &'q [String],
    pub may_read: &'q dyn Fn(&str) -> bool,
}

#[derive(Debug, Serialize)]
pub struct Uses {
    pub sections: Vec<Section>,
    /// The query named files or folders.
    #[serde(skip)]
    is_narrowed: bool,
}

#[derive(Debug, Serialize)]
pub struct Section {
    /// The name or pattern that was asked for.
    pub subject: String,
    pub evidence: Evidence,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The symbol, then the rest of its family.
    pub definitions: Vec<Definition>,
    /// Tests come last.
    pub lines: Vec<UseLine>,
    /// How many further lines an earlier section has.
    pub repeated: usize,
    #[serde(skip)]
    bodies: Vec<Excerpt>,
}

/// Why a section's lines are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Resolved,
    /// Code that has the name, on a receiver of unknown type.
    Guess,
    Text,
    /// Text that has the name of a function or type without using it: mostly comments and docs.
    Mention,
}

impl Uses {
    pub fn is_empty(&self) -> bool {
        self.sections.iter().all(|section| section.definitions.is_empty() && section.lines.is_empty())
    }
}

pub fn uses(index: &Index, query: &UsesQuery) -> Result<Uses> {
    let project = Project::open(index)?;
    let is_listed = |file: &str| {
        let allows = |path: &str| Scope { path, may_read: query.may_read }.allows(file);
        if query.places.is_empty() { allows("") } else { query.places.iter().any(|place| allows(place)) }
    };
    let words: Vec<_> = query.names.iter().map(|name| whole_word(name)).collect();
    let lines = Lines::new(index, &is_listed);
    let mut matches = lines.matching(&words.iter().chain(query.patterns).collect::<Vec<_>>())?.into_iter();
    let resolver = Resolver::new(&project);
    let mut listing = Listing { resolver: &resolver, lines, sections: Vec::new(), listed: HashSet::new() };
    let (kind, folder, may_read) = (query.kind, query.folder, query.may_read);
    let mut texts = Vec::new();
    for (name, found) in query.names.iter().zip(&mut matches) {
        let query = Query { name, kind, folder, max: usize::MAX, may_read };
        texts.push((listing.add_name(&query, !found.is_empty())?, found));
    }
    let of_pattern = |pattern: &Regex| Section::new(pattern.as_str(), Evidence::Text);
    texts.extend(query.patterns.iter().map(of_pattern).zip(matches));
    // Text comes last, so that it takes no line from a section that can say more about it.
    for (section, mut found) in texts {
        let is_defined = |line: &UseLine| {
            let mut definitions = listing.sections.iter().flat_map(|section| &section.definitions);
            definitions.any(|it| (&it.path, it.line) == (&line.path, line.line))
        };
        found.retain(|line| !is_defined(line));
        let has_symbol = listing.sections.iter().any(|it| it.subject == section.subject);
        if has_symbol {
            found.retain(|line| kind.is_none() && !listing.listed.contains(&line.place()));
        }
        if !has_symbol || !found.is_empty() {
            listing.add(section, found);
        }
    }
    let is_narrowed = !query.places.is_empty()
        && query.places.iter().all(|place| ![query.folder, ""].contains(&place.as_str()));
    project.finish(Uses { sections: listing.sections, is_narrowed })
}

/// Matches `word` where no letter, digit or underscore continues it.
fn whole_word(word: &str) -> Regex {
    let edge = |end: Option<char>| {
        if end.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_') { r"(?-u:\b)" } else { "" }
    };
    let pattern = [edge(word.chars().next()), &regex::escape(word), edge(word.chars().last())].concat();
    Regex::new(&pattern).expect("an argument is far shorter than a pattern may be")
}

impl Section {
    fn new(subject: &str, evidence: Evidence) -> Self {
        let (definitions, lines, bodies) = Default::default();
        Self { subject: subject.to_owned(), evidence, note: None, definitions, lines, repeated: 0, bodies }
    }
}

struct Listing<'l> {
    resolver: &'l Resolver<'l>,
    lines: Lines<'l>,
    sections: Vec<Section>,
    listed: HashSet<(String, u32)>,
}

impl Listing<'_> {
    /// Adds the uses of what a name stands for. Returns the section for its text matches, still empty.
    fn add_name(&mut self, query: &Query, is_in_text: bool) -> Result<Section> {
        let project = self.resolver.project;
        let mut symbols: Vec<_> = matching(project, query).into_iter().map(|parts| parts[0]).collect();
        let is_item = |&symbol: &Bound| {
            project.kind(symbol).is_some_and(|kind| kind != Kind::Module && Sort::of(kind) != Sort::Value)
                && query.name.ends_with(project.name(symbol))
        };
        let has_item = symbols.iter().any(is_item);
        let is_in_tests = |symbol: &Bound| rtk_text::paths::is_test(&project.files[symbol.file].path);
        let hides_modules = symbols.iter().any(|symbol| is_item(symbol) && !is_in_tests(symbol));
        let modules = if hides_modules { Vec::new() } else { modules::named(self.resolver, query, &symbols) };
        let is_module = !modules.is_empty();
        let mut text =
            Section::new(query.name, if has_item || is_module { Evidence::Mention } else { Evidence::Text });
        if is_module {
            let declared =
                symbols.extract_if(.., |it| project.kind(*it) == Some(Kind::Module)).collect::<Vec<_>>();
            self.add_module(query, &declared, &modules)?;
        } else if symbols.is_empty() && (!is_in_text || query.name.contains(['.', ':'])) {
            let Named { symbols: meant, note } = resolve(project, query);
            (symbols, text.note) = (meant.into_iter().map(|parts| parts[0]).collect(), note);
        }
        self.add_symbols(query, narrowed(project, symbols, query), &mut text.note)?;
        Ok(text)
    }

    /// Adds each family's uses, then the symbols that have none, then the guesses. The first takes the note.
    fn add_symbols(&mut self, query: &Query, symbols: Vec<Bound>, note: &mut Option<String>) -> Result<()> {
        let (project, first) = (self.resolver.project, self.sections.len());
        let Some(name) = symbols.first().map(|&symbol| project.name(symbol)) else { return Ok(()) };
        let families = families(self.resolver, symbols);
        let (mut unused, mut guesses) = (Section::new(query.name, Evidence::Resolved), Vec::new());
        for family in families.iter().take(MAX_FAMILIES) {
            let (sure, unsure): (Vec<_>, Vec<_>) =
                hits(self.resolver, family[0]).into_iter().partition(|hit| hit.tie != Tie::Name);
            guesses.extend(unsure);
            self.add_hits(self.section_for(family, query), sure, query)?;
            if let Some(empty) = self.sections.pop_if(|last| last.lines.len() + last.repeated == 0) {
                unused.definitions.extend(empty.definitions);
                unused.bodies.extend(empty.bodies);
            }
        }
        self.sections.extend(Some(unused).filter(|unused| !unused.definitions.is_empty()));
        let further = families.len().checked_sub(MAX_FAMILIES).filter(|&further| further > 0);
        let advice =
            |count| format!("{count} more symbols have this name: ask for one as Type.name or PATH:name");
        self.sections[first].note = note.take().or(further.map(advice));
        guesses.retain(|hit| !self.listed.contains(&(project.files[hit.file].path.clone(), hit.used.line)));
        self.add_hits(Section::new(name, Evidence::Guess), guesses, query)?;
        self.sections.pop_if(|last| last.lines.is_empty() && last.evidence == Evidence::Guess);
        Ok(())
    }

    /// A section with the definitions of the whole family, and the bodies of the members that were asked for.
    fn section_for(&self, asked: &[Bound], query: &Query) -> Section {
        let project = self.resolver.project;
        let mut members = self.resolver.family(asked[0]);
        members.retain(|member| (query.may_read)(&project.files[member.file].path));
        let parts = members.iter().filter(|&&member| self.resolver.is_among(member, asked));
        Section {
            definitions: members.iter().map(|&member| describe(project, member)).collect(),
            bodies: parts.map(|&part| excerpt_of(project, part)).collect(),
            ..Section::new(query.name, Evidence::Resolved)
        }
    }

    /// Adds the uses of a module and of its items. Inside the module, only calls are of interest.
    fn add_module(&mut self, query: &Query, declared: &[Bound], bodies: &[modules::Body]) -> Result<()> {
        let project = self.resolver.project;
        let items = bodies.iter().flat_map(|&body| modules::items(project, body));
        let is_inside = |hit: &Hit| {
            bodies.iter().any(|&(file, scope)| {
                file == hit.file && project.facts(file).outward(hit.used.scope).any(|it| it == scope)
            })
        };
        let found = declared.iter().copied().chain(items).flat_map(|item| hits(self.resolver, item));
        let found =
            found.filter(|hit| hit.tie == Tie::Direct && (hit.used.role == Role::Call || !is_inside(hit)));
        let definitions = bodies.iter().map(|&body| modules::describe(project, query.name, body)).collect();
        self.add_hits(
            Section { definitions, ..Section::new(query.name, Evidence::Resolved) },
            found.collect(),
            query,
        )
    }

    fn add_hits(&mut self, section: Section, mut hits: Vec<Hit>, query: &Query) -> Result<()> {
        let project = self.resolver.project;
        hits.sort_by_key(|hit| (hit.file, hit.used.line));
        hits.dedup_by_key(|hit| (hit.file, hit.used.line));
        let is_indirect = |hits: &[Hit]| hits.iter().all(|hit| matches!(hit.tie, Tie::Relative(_)));
        let mut files: Vec<_> = hits.chunk_by(|one, other| one.file == other.file).collect();
        files.sort_by_key(|hits| is_indirect(hits));
        let mut lines = Vec::new();
        for hits in files {
            let file = &project.files[hits[0].file];
            let Some(source) = self.lines.source(file.id, &file.path)? else { continue };
            lines.extend(hits.iter().map(|hit| {
                let via = hit.tie.via().filter(|other| (query.may_read)(&project.files[other.file].path));
                let mut line = source.line(hit.used.line, 0);
                line.via = via.map(|other| project.qualified(other, Namespaces::LeftOut));
                line.source.take_if(|_| matches!(hit.used.role, Role::Import | Role::Export));
                line
            }));
        }
        self.add(section, lines);
        Ok(())
    }

    fn add(&mut self, mut section: Section, mut lines: Vec<UseLine>) {
        let total = lines.len();
        lines.retain(|line| self.listed.insert(line.place()));
        lines.sort_by_key(|line| line.in_tests);
        (section.repeated, section.lines) = (total - lines.len(), lines);
        self.sections.push(section);
    }
}
