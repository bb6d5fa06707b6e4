//! Redaction and accounting for the views that rtk's own commands compose, such as an outline or a digest.
//!
//! Their source is a file that can be read again, so they need no log.

use std::cell::RefCell;

use rtk_redact::{Origin, Redactor};
use rtk_store::Record;

use crate::redact_text;

pub struct OwnView<'v> {
    pub redactor: &'v Redactor,
    figures: RefCell<Record>,
}

impl<'v> OwnView<'v> {
    pub fn new(redactor: &'v Redactor) -> Self {
        Self { redactor, figures: RefCell::default() }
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

    pub fn count_shown(&self, bytes: usize) {
        self.figures.borrow_mut().view_bytes += bytes as u64;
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
        Record { filter, status, ..figures }
    }
}
