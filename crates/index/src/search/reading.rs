//! Matches a chunk's text against the query: which of its phrases are there, and which lines show them.

use serde::Serialize;

use super::query::Concept;
use super::words;

/// Longer lines are cut around their first match.
const MAX_LINE_CHARS: usize = 140;
const CHARS_BEFORE_MATCH: usize = 40;
const HEAD_WEIGHT: f32 = 1.5;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Line {
    /// From 1.
    pub number: usize,
    /// Verbatim except for redaction. An ellipsis marks where a long line is cut.
    pub text: String,
}

impl Line {
    /// `wanted` is the offset in `text` that must remain visible if the line is cut.
    pub(super) fn new(number: usize, text: &str, wanted: usize) -> Self {
        let length = text.chars().count();
        let before = text.char_indices().take_while(|&(offset, _)| offset < wanted).count();
        let is_in_view = length <= MAX_LINE_CHARS || before + CHARS_BEFORE_MATCH <= MAX_LINE_CHARS;
        let start = if is_in_view { 0 } else { before - CHARS_BEFORE_MATCH };
        let ellipsis = |is_cut: bool| is_cut.then_some('…').into_iter();
        let kept = text.chars().skip(start).take(MAX_LINE_CHARS);
        Self {
            number,
            text: ellipsis(start > 0).chain(kept).chain(ellipsis(start + MAX_LINE_CHARS < length)).collect(),
        }
    }
}

struct Match {
    concept: usize,
    worth: f32,
    /// The query's own word, and no stand-in for it.
    is_own: bool,
    /// Counted in words.
    position: usize,
    line: usize,
    offset: usize,
}

pub struct Reading<'r> {
    lines: &'r [&'r str],
    matches: Vec<Match>,
    concepts: usize,
}

impl<'r> Reading<'r> {
    pub fn new(lines: &'r [&'r str], concepts: &[Concept], rarities: &[f32]) -> Self {
        let (mut matches, mut position) = (Vec::new(), 0);
        for (line, text) in lines.iter().enumerate() {
            for identifier in words::identifiers(text) {
                let offset = identifier.as_ptr().addr() - text.as_ptr().addr();
                for term in words::terms_of(identifier) {
                    position += 1;
                    for (concept, (wanted, rarity)) in concepts.iter().zip(rarities).enumerate() {
                        let Some(share) = wanted.share_of(&term).filter(|_| *rarity > 0.0) else { continue };
                        let (worth, is_own) = (share * rarity, wanted.terms[0].0 == term);
                        matches.push(Match { concept, worth, is_own, position, line, offset });
                    }
                }
            }
        }
        Self { lines, matches, concepts: concepts.len() }
    }

    /// A score for neighbours in the query that are neighbours here too. Each pair saturates as in BM25.
    pub fn phrases(&self) -> f32 {
        let mut pairs = vec![(0.0_f32, 0.0_f32); self.concepts];
        let own: Vec<&Match> = self.matches.iter().filter(|found| found.is_own).collect();
        for (first, next) in own.iter().zip(own.iter().skip(1)) {
            if (next.concept, next.position) == (first.concept + 1, first.position + 1) {
                pairs[first.concept] = (pairs[first.concept].0 + 1.0, first.worth.min(next.worth));
            }
        }
        pairs.iter().map(|(count, worth)| worth * count / (count + 1.0)).sum()
    }

    /// Greedily picks up to `max_lines` lines, each adding the most to what is already shown, and sorts them. `head` is
    /// the line that names the definition, which is preferred to one that only mentions it.
    pub fn best_lines(&self, first_number: usize, head: Option<usize>, max_lines: usize) -> Vec<Line> {
        let mut shown = vec![0.0_f32; self.concepts];
        let mut chosen: Vec<Line> = Vec::new();
        while chosen.len() < max_lines {
            let with = |line: &[Match]| {
                let mut shown = shown.clone();
                line.iter().for_each(|found| shown[found.concept] = shown[found.concept].max(found.worth));
                shown
            };
            let gain = |line: &[Match]| {
                let added: f32 = with(line).iter().zip(&shown).map(|(after, before)| after - before).sum();
                added * if head == Some(first_number + line[0].line) { HEAD_WEIGHT } else { 1.0 }
            };
            let gains = self.matches.chunk_by(|a, b| a.line == b.line).map(|line| (gain(line), line));
            let Some((_, line)) = gains.filter(|&(gain, _)| gain > 0.0).min_by(|a, b| b.0.total_cmp(&a.0))
            else {
                break;
            };
            shown = with(line);
            chosen.push(Line::new(first_number + line[0].line, self.lines[line[0].line], line[0].offset));
        }
        // The file matched by its path, or in another ranking.
        if chosen.is_empty() {
            let mut numbered = (first_number..).zip(self.lines);
            let first =
                numbered.find(|&(number, text)| head.map_or(!text.trim().is_empty(), |head| head == number));
            chosen.extend(first.map(|(number, text)| Line::new(number, text, 0)));
        }
        chosen.sort_by_key(|line| line.number);
        chosen
    }
}
