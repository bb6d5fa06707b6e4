//! Reads a query as concepts: each of its words, with the other terms that may stand for it.

use std::collections::BTreeSet;

use rtk_text::is_among;

use super::words::{self, stem};

/// Bounds the work for a pasted page of text.
const MAX_CONCEPTS: usize = 32;

const SYNONYMS: &str = include_str!("synonyms.txt");

/// Stop words, which say nothing about a query's subject.
const STOP_WORDS: &str = "a about after already also an and another any are as at be because been before being between \
    both but by can could did do does doesn don each for from had has have here how i if in instead into is isn it \
    its just like may me must my no nobody not of off on only onto or other our out over several should so some \
    such than that the their them then there these they this those through to too under up us very via was we were \
    what when where whether which while who whoever whose why will with within without would you your";

/// What a term earns, as a share of the word itself.
const SPELLING_SHARE: f32 = 0.9;
const DOER_SHARE: f32 = 0.8;
const SYNONYM_SHARE: f32 = 0.6;
const ABBREVIATION_SHARE: f32 = 0.5;
const MIN_ABBREVIATION_BYTES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A word of an identifier.
    Part,
    /// A whole identifier of several words, each of which is also a concept.
    Identifier,
    /// The names that run two neighbouring words together, as `envvar` does "environment variable".
    RunTogether,
}

pub struct Concept {
    /// Terms with the share of a full match that each earns. A word's own stem comes first.
    pub terms: Vec<(String, f32)>,
    pub kind: Kind,
}

pub fn concepts(query: &str) -> Vec<Concept> {
    let identifiers: Vec<Vec<&str>> =
        words::identifiers(query).take(MAX_CONCEPTS * 4).map(words::split).collect();
    let mut all: Vec<(String, Kind)> = Vec::new();
    for parts in &identifiers {
        let kind = if parts.len() > 1 && parts[0].is_ascii() { Kind::Part } else { Kind::Word };
        all.extend(parts.iter().map(|part| (part.to_lowercase(), kind)));
    }
    let is_filler = |word: &str| word.len() < 2 || is_among(STOP_WORDS, word);
    let has_subject = all.iter().any(|(word, _)| !is_filler(word));
    let groups = synonym_groups();

    let mut concepts: Vec<Concept> = Vec::new();
    for (at, (word, kind)) in all.iter().enumerate().filter(|(_, (word, _))| !has_subject || !is_filler(word))
    {
        if concepts.len() < MAX_CONCEPTS && place_of(&concepts, word).is_none() {
            let mut concept = Concept::of_word(word, *kind, &groups);
            // "time out" may be written `timeout`.
            for pair in all[at.saturating_sub(1)..all.len().min(at + 2)].windows(2) {
                concept.add(stem(&format!("{}{}", pair[0].0, pair[1].0)), SPELLING_SHARE);
            }
            concepts.push(concept);
        }
    }
    for parts in identifiers.iter().filter(|parts| parts.len() > 1) {
        let whole = parts.concat();
        if whole.is_ascii() && concepts.len() < 2 * MAX_CONCEPTS && place_of(&concepts, &whole).is_none() {
            concepts.push(Concept { terms: vec![(stem(&whole), 1.0)], kind: Kind::Identifier });
        }
    }
    for pair in all.windows(2).take(MAX_CONCEPTS) {
        let (first, second) = (&pair[0].0, &pair[1].0);
        let Some((left, right)) = place_of(&concepts, first).zip(place_of(&concepts, second)) else {
            continue;
        };
        if place_of(&concepts, &format!("{first}{second}")).is_some() {
            continue;
        }
        let mut joined = Concept { terms: Vec::new(), kind: Kind::RunTogether };
        let ends = short_forms(second, &groups);
        for start in short_forms(first, &groups) {
            for term in ends.iter().map(|end| stem(&format!("{start}{end}"))) {
                if [left, right].iter().all(|&word| concepts[word].terms[0].0 != term) {
                    concepts[left].add(term.clone(), SPELLING_SHARE);
                    concepts[right].add(term.clone(), SPELLING_SHARE);
                    joined.add(term, 1.0);
                }
            }
        }
        concepts.push(joined);
    }
    concepts
}

/// Which concept is a word's own.
pub fn place_of(concepts: &[Concept], word: &str) -> Option<usize> {
    let own = stem(word);
    concepts.iter().position(|concept| concept.kind != Kind::RunTogether && concept.terms[0].0 == own)
}

/// The ways to write a word inside a run-together name.
fn short_forms<'w>(word: &'w str, groups: &'w [Group]) -> BTreeSet<&'w str> {
    let own = stem(word);
    let spellings = groups.iter().flatten().filter(|spellings| spellings.contains(&own)).flatten();
    let starts = [MIN_ABBREVIATION_BYTES, MIN_ABBREVIATION_BYTES + 1, word.len()];
    starts.into_iter().filter_map(|end| word.get(..end)).chain(spellings.map(String::as_str)).collect()
}

impl Concept {
    fn of_word(word: &str, kind: Kind, groups: &[Group]) -> Self {
        let own = stem(word);
        let mut concept = Self { terms: vec![(own.clone(), 1.0)], kind };
        for group in groups.iter().filter(|group| group.iter().flatten().any(|term| *term == own)) {
            for spellings in group {
                let share = if spellings.contains(&own) { SPELLING_SHARE } else { SYNONYM_SHARE };
                spellings.iter().for_each(|term| concept.add(term.clone(), share));
            }
        }
        if word.is_ascii() {
            for end in MIN_ABBREVIATION_BYTES..own.len().min(word.len() - 1) {
                concept.add(word[..end].into(), ABBREVIATION_SHARE);
            }
            // The stemmer keeps `parser` apart from `parse`, and `runner` from `run`.
            for ending in ["er", "or", &format!("{}er", &own[own.len() - 1..])] {
                concept.add(format!("{own}{ending}"), DOER_SHARE);
            }
            if let Some(verb) =
                own.strip_suffix("er").or(own.strip_suffix("or")).filter(|verb| verb.len() > 3)
            {
                concept.add(stem(&format!("{verb}ing")), DOER_SHARE);
            }
        }
        concept
    }

    fn add(&mut self, term: String, share: f32) {
        match self.terms.iter_mut().find(|(known, _)| *known == term) {
            Some((_, known)) => *known = known.max(share),
            None => self.terms.push((term, share)),
        }
    }

    pub fn share_of(&self, term: &str) -> Option<f32> {
        self.terms.iter().find(|(known, _)| known == term).map(|&(_, share)| share)
    }

    /// Parts and run-together names count for less, as they repeat what other concepts say.
    pub fn weight(&self) -> f32 {
        match self.kind {
            Kind::Word | Kind::Identifier => 1.0,
            Kind::Part => 0.7,
            Kind::RunTogether => 0.25,
        }
    }
}

/// Words that are near in meaning, each with its spellings, all as stems.
type Group = Vec<Vec<String>>;

fn synonym_groups() -> Vec<Group> {
    let group = |line: &str| line.split(' ').map(|word| word.split('=').map(stem).collect()).collect();
    SYNONYMS.lines().filter(|line| !line.starts_with('#')).map(group).collect()
}

/// Keywords for a tool that matches substrings: for each word, the prefix that it shares with its other forms.
pub fn keywords(query: &str) -> Vec<String> {
    let root = |concept: &Concept| {
        let stem = &concept.terms[0].0;
        stem.strip_suffix('i').filter(|root| root.len() > 2).unwrap_or(stem).to_owned()
    };
    concepts(query)
        .iter()
        .filter(|concept| matches!(concept.kind, Kind::Word | Kind::Part))
        .map(root)
        .collect()
}
