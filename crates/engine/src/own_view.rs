//! Redaction and accounting for the views that rtk's own commands compose, such as an outline or a digest.
//!
//! Their source is a file that can be read again, so they need no log.

use std::cell::RefCell;

use rtk_filters::estimate_tokens;
use rtk_redact::{Origin, Redactor};
use rtk_store::Record;

use crate::redact_text;

/// More than any client takes in, and quick to measure.
const SAMPLE_BYTES: usize = 64 << 10;

pub struct OwnView<'v> {
    pub redactor: &'v Redactor,
    figures: RefCell<Record>,
    input: RefCell<Sample>,
    shown: RefCell<Sample>,
}

/// The start of a text, which tells its tokens per byte.
#[derive(Default)]
struct Sample {
    bytes: usize,
    tokens: usize,
}

impl Sample {
    fn add(&mut self, text: &[u8]) {
        let text = &text[..text.len().min(SAMPLE_BYTES - self.bytes)];
        self.bytes += text.len();
        self.tokens += estimate_tokens(text);
    }

    fn tokens_in(&self, bytes: u64) -> Option<u64> {
        bytes.saturating_mul(self.tokens as u64).checked_div(self.bytes as u64)
    }
}

impl<'v> OwnView<'v> {
    pub fn new(redactor: &'v Redactor) -> Self {
        Self { redactor, figures: RefCell::default(), input: RefCell::default(), shown: RefCell::default() }
    }

    /// Redacts a text, and counts its secrets.
    pub fn redact(&self, text: &str, origin: impl Into<Origin>) -> String {
        let (text, redactions) = redact_text(self.redactor, text.as_bytes(), origin);
        self.count_input(0, redactions);
        text
    }

    /// Counts what the agent would have read without rtk, and the secrets in it.
    pub fn count_input(&self, bytes: usize, redactions: usize) {
        let mut figures = self.figures.borrow_mut();
        figures.raw_bytes += bytes as u64;
        figures.redactions += redactions as u64;
    }

    /// Some or all of the input, from which its tokens are estimated.
    pub fn sample_input(&self, text: &[u8]) {
        self.input.borrow_mut().add(text);
    }

    pub fn count_shown(&self, text: &[u8]) {
        self.figures.borrow_mut().view_bytes += text.len() as u64;
        self.shown.borrow_mut().add(text);
    }

    /// Names a kind of view that was used, once.
    pub fn name_view(&self, name: &str) {
        let filter = &mut self.figures.borrow_mut().filter;
        if !filter.split('+').any(|known| known == name) {
            filter.extend([if filter.is_empty() { "" } else { "+" }, name]);
        }
    }

    /// The figures for [`crate::Engine::record`].
    pub fn figures(&self, status: i32) -> Record {
        let figures = self.figures.borrow().clone();
        let filter = if figures.filter.is_empty() { "verbatim".into() } else { figures.filter };
        let estimated_raw_tokens = self.input.borrow().tokens_in(figures.raw_bytes);
        let estimated_view_tokens = self.shown.borrow().tokens_in(figures.view_bytes);
        Record { filter, status, estimated_raw_tokens, estimated_view_tokens, ..figures }
    }
}
