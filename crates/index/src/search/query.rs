//! Reads a query as concepts: each of its words, with the other terms that may stand for it.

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
/// Words that count for little in a question such as "where is it defined".
const QUESTION_WORDS: &str =
    "defined implemented handled located declared code logic function used happen happens";

const QUESTION_WORD_WEIGHT: f32 = 0.3;
const SPELLING_SHARE: f32 = 0.9;
const SYNONYM_SHARE: f32 = 0.55;

pub struct Concept {
    /// Terms with the share of a full match that each earns. The word's own stem comes first.
    pub terms: Vec<(String, f32)>,
    pub weight: f32,
    /// The concept is a whole identifier of several words, each of which is also a concept.
    pub is_compound: bool,
}

pub fn concepts(query: &str) -> Vec<Concept> {
    let identifiers: Vec<&str> = words::identifiers(query).take(MAX_CONCEPTS * 4).collect();
    let all: Vec<String> =
        identifiers.iter().flat_map(|identifier| words::split(identifier)).map(str::to_lowercase).collect();
    let is_question = all.first().is_some_and(|first| is_among("where how what which", first));
    let is_filler = |word: &str| word.len() < 2 || is_among(STOP_WORDS, word);
    let has_subject = all.iter().any(|word| !is_filler(word));
    let groups = synonym_groups();

    let mut concepts: Vec<Concept> = Vec::new();
    for (at, word) in all.iter().enumerate().filter(|(_, word)| !has_subject || !is_filler(word)) {
        let own = stem(word);
        if concepts.len() == MAX_CONCEPTS || concepts.iter().any(|concept| concept.terms[0].0 == own) {
            continue;
        }
        let weight = if is_question && is_among(QUESTION_WORDS, word) { QUESTION_WORD_WEIGHT } else { 1.0 };
        let mut concept = Concept { terms: vec![(own.clone(), 1.0)], weight, is_compound: false };
        // "time out" may be written `timeout`.
        for pair in all[at.saturating_sub(1)..all.len().min(at + 2)].windows(2) {
            concept.add(stem(&pair.concat()), 1.0);
        }
        for group in groups.iter().filter(|group| group.iter().flatten().any(|term| *term == own)) {
            for spellings in group {
                let share = if spellings.contains(&own) { SPELLING_SHARE } else { SYNONYM_SHARE };
                spellings.iter().for_each(|term| concept.add(term.clone(), share));
            }
        }
        concepts.push(concept);
    }
    for parts in identifiers.iter().filter(|name| name.is_ascii()).map(|name| words::split(name)) {
        if parts.len() > 1 && concepts.len() < MAX_CONCEPTS {
            concepts.push(Concept {
                terms: vec![(stem(&parts.concat()), 1.0)],
                weight: 1.0,
                is_compound: true,
            });
        }
    }
    concepts
}

impl Concept {
    fn add(&mut self, term: String, share: f32) {
        match self.terms.iter_mut().find(|(known, _)| *known == term) {
            Some((_, known)) => *known = known.max(share),
            None => self.terms.push((term, share)),
        }
    }

    pub fn share_of(&self, term: &str) -> Option<f32> {
        self.terms.iter().find(|(known, _)| known == term).map(|&(_, share)| share)
    }
}

/// Groups of words, each word with its spellings, all as stems.
fn synonym_groups() -> Vec<Vec<Vec<String>>> {
    let group = |line: &str| line.split(' ').map(|word| word.split('=').map(stem).collect()).collect();
    SYNONYMS.lines().filter(|line| !line.starts_with('#')).map(group).collect()
}

/// Keywords for a tool that matches substrings: for each word, the prefix that it shares with its other forms.
pub fn keywords(query: &str) -> Vec<String> {
    let root = |concept: &Concept| {
        let stem = &concept.terms[0].0;
        stem.strip_suffix('i').filter(|root| root.len() > 2).unwrap_or(stem).to_owned()
    };
    concepts(query).iter().filter(|concept| !concept.is_compound).map(root).collect()
}
