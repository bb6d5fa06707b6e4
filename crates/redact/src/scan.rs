//! Runs the rules over each line, and keeps their state from one line to the next.

use std::sync::Arc;

use crate::gutter::{Gutters, Section};
use crate::line::{TextKind, run_start, starts_word};
use crate::marker::Kind;
use crate::names::is_name_byte;
use crate::plain::{self, Plain};
use crate::rules::known::KnownValues;
use crate::rules::{self, RuleState};
use crate::span::{self, Span};
use crate::{Origin, Rules, cues, entropy};

/// A shorter gutter cannot hold a key, so it is not scanned.
const MIN_SECRET_GUTTER_BYTES: usize = 20;
/// Random-looking text that is appended to an unfinished line, to test whether its end could become a secret.
const SAMPLE_REST: &[u8] = b"q7Zx2Kv9Jw4Qz8Xk3Vj6Wq5Zx7Kv2Jw9Qz4Xk8Vj3Wq6Zx5Kv7Jw2Qz9Xk4Vj8Wq";

pub(crate) struct Scanner {
    rules: Arc<Rules>,
    origin: Origin,
    state: RuleState,
    section: Section,
    gutters: Gutters,
    /// Secrets known by value. They are searched for only in output: in a file, a match is usually a sample.
    known: KnownValues,
    plain: Plain,
    spans: Vec<Span>,
}

impl Scanner {
    pub(crate) fn new(rules: Arc<Rules>, origin: Origin) -> Scanner {
        let known = if origin.hints.text_kinds.are_all_source() {
            KnownValues::default()
        } else {
            rules.known.clone()
        };
        let (state, section, gutters, plain, spans) = Default::default();
        Scanner { rules, origin, state, section, gutters, known, plain, spans }
    }

    /// The secrets of a finished line, in order.
    pub(crate) fn line(&mut self, raw: &[u8]) -> &[Span] {
        self.scan(raw);
        if self.origin.hints.text_kinds.contains(TextKind::Output) {
            for span in self.spans.iter().filter(|span| span.kind == Kind::Password) {
                self.plain.load(&raw[span.start..span.end]);
                self.known.learn(&self.plain.text, span.kind);
            }
        }
        &self.spans
    }

    /// The secrets of an unfinished line. The state is left unchanged, since the line will be scanned again.
    pub(crate) fn partial_line(&mut self, raw: &[u8]) -> &[Span] {
        let before = (self.state.clone(), self.section);
        self.scan(raw);
        (self.state, self.section) = before;
        &self.spans
    }

    /// How much of an unfinished line is safe to show, whatever follows it.
    pub(crate) fn settled_len(&mut self, raw: &[u8]) -> usize {
        let mut settled = self.open_word_start(raw).unwrap_or(raw.len());
        // Finish the line in each way that would make its end a secret, and see where that starts.
        for closer in ["", "@host", "</", "\"", "'"] {
            let finished = [raw, SAMPLE_REST, closer.as_bytes()].concat();
            let open = self.partial_line(&finished).iter().find(|span| span.end > raw.len());
            settled = open.map_or(settled, |span| settled.min(span.start));
        }
        settled
    }

    /// The start of the last word, if it may be the beginning of a key.
    fn open_word_start(&mut self, raw: &[u8]) -> Option<usize> {
        self.plain.load(raw);
        let text = &self.plain.text;
        let word = run_start(text, |byte| !byte.is_ascii_whitespace());
        let start = if self.rules.hidden.is_empty() {
            let tail = run_start(text, |byte| is_name_byte(byte) || b"./+=~".contains(&byte));
            let last = run_start(text, is_name_byte);
            let opens_key = |&at: &usize| starts_word(text, at) && cues::may_open_key(&text[at..]);
            (tail..text.len()).find(opens_key).or(entropy::is_jumbled(&text[last..], 4).then_some(last))
        } else {
            // A user's pattern may start with anything, so every last word is held back.
            text[word..].iter().position(u8::is_ascii_alphanumeric).map(|at| word + at)
        };
        start.into_iter().chain(self.known.unfinished(text)).min().map(|start| self.plain.raw_offset(start))
    }

    fn scan(&mut self, raw: &[u8]) {
        let is_plain = plain::is_plain(raw);
        if !is_plain {
            self.plain.load(raw);
        }
        let text = if is_plain { raw } else { &self.plain.text };
        let text = &text[..run_start(text, |byte| matches!(byte, b'\n' | b'\r'))];
        let spans = &mut self.spans;
        spans.clear();

        let gutter = self.gutters.read(text, &self.origin, &mut self.section);
        rules::find(&text[gutter.len..], &gutter.hints, &self.origin, &mut self.state, spans);
        spans
            .iter_mut()
            .for_each(|span| (span.start, span.end) = (span.start + gutter.len, span.end + gutter.len));
        if gutter.len > MIN_SECRET_GUTTER_BYTES {
            rules::find_unmistakable(&text[..gutter.len], spans);
        }
        self.rules.hidden.find(text, spans);
        if !gutter.hints.text_kinds.are_all_source() {
            self.known.find(text, spans);
        }
        if spans.is_empty() {
            return;
        }
        span::merge(spans);
        self.rules.allowed.keep(text, spans);
        for span in spans.iter_mut().filter(|_| !is_plain) {
            span.start = self.plain.raw_offset(span.start);
            span.end = self.plain.raw_offset(span.end - 1) + 1;
        }
    }
}
